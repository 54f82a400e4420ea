import { basename } from 'node:path';
import { listFolder, readState, writeState } from '../base/files.ts';
import { count, unique } from '../base/text.ts';
import { DEFAULT_TARGET } from '../curation/curator.ts';
import { overlap } from '../curation/meaning.ts';
import { guardsFor } from '../guards/compile/compile.ts';
import { latestFirst } from '../guards/history/backtest.ts';
import { type LessonContent, newLesson, withChanges } from '../lessons/lesson.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { agentOf } from '../sessions/agent.ts';
import type { Session } from '../sessions/session-file.ts';
import { withSource } from './evidence.ts';
import { gistOf, type Request } from './extract/requests.ts';

// Weak evidence adds up: what a person asks for in session after session is a rule that they have not stated.

/** A file for each session. */
interface Asked {
  agent: string;
  /** `settled`: it has been the evidence of a candidate. */
  requests: { text: string; at: string; settled?: true }[];
}

const SESSIONS_NEEDED = 3;
const SAME_GIST = 0.6;
const [MAX_SESSIONS, MAX_IN_A_SESSION, MAX_SHOWN] = [300, 60, 30];

const pathOf = (project: Project, session: string): string => storePath(project, 'requests', `${session}.json`);

function read(project: Project, session: string): Asked {
  const { agent = '', requests } = readState<Partial<Asked>>(pathOf(project, session)) ?? {};
  return { agent, requests: Array.isArray(requests) ? requests.filter((one) => typeof one?.text === 'string') : [] };
}

/** The latest first. */
function readOthers(project: Project, own: string): (Asked & { session: string })[] {
  const sessions = listFolder(storePath(project, 'requests'), '.json').map((name) => basename(name, '.json'));
  return latestFirst(sessions.flatMap((session) => (session === own ? [] : { session, path: pathOf(project, session) })))
    .slice(0, MAX_SESSIONS)
    .map(({ session }) => ({ session, ...read(project, session) }));
}

/** For a digest to word the same request in the same way. Another agent's sessions may not go to this one's model. */
export function recentRequests(project: Project, { id, fields }: Session): string[] {
  const own = readOthers(project, id).filter(({ agent }) => agent === agentOf(fields));
  return unique(own.flatMap(({ requests }) => requests.flatMap(({ text, settled }) => (settled ? [] : text)))).slice(
    0,
    MAX_SHOWN,
  );
}

/** Records a session's requests, and returns a proposal for each that has now been made in enough sessions. */
export function noteRequests(project: Project, session: Session, requests: Request[]): LessonContent[] {
  const own = read(project, session.id).requests;
  const fresh = requests.filter(({ text }) => !own.some((known) => known.text === text));
  if (fresh.length === 0) return [];
  const earlier = readOthers(project, session.id).flatMap(({ session: id, requests: theirs }) =>
    theirs.map((request) => ({ ...request, id, gist: gistOf(request.text) })),
  );

  const proposals = fresh.flatMap(({ text, quote, turn }): LessonContent[] => {
    const gist = gistOf(text);
    // A fork repeats the very message.
    const alike = earlier.filter((other) => isSame(gist, other.gist) && !(other.at === turn.at && other.text === text));
    const occasions = [
      ...new Map([...new Map(alike.map((other) => [`${other.at} ${other.text}`, other])).values()].map(({ id, at }) => [id, at])),
      [session.id, turn.at],
    ];
    const isNew =
      !alike.some(({ settled }) => settled) && !own.some((other) => other.settled && isSame(gist, gistOf(other.text)));
    const recurs = isNew && occasions.length >= SESSIONS_NEEDED;
    own.push({ text, at: turn.at, ...(recurs && { settled: true }) });
    if (!recurs) return [];
    const named = occasions.map(([id = '', at = '']) => `${at.slice(0, 10)} in ${id.slice(0, 8)}`).sort();
    const reason = `asked for in ${count(occasions.length, 'session')}: ${named.slice(-5).join(', ')}`;
    const source = { quote, occasions: occasions.map(([id = '']) => id) };
    // Nobody has called it a rule, so its guard stops nothing.
    return [
      withSource(
        project,
        session,
        turn,
        withChanges(newLesson({ text, target: DEFAULT_TARGET.rule, reason, source, ...guardsFor(text) }), { action: 'warn' }),
      ),
    ];
  });
  writeState(pathOf(project, session.id), { agent: agentOf(session.fields), requests: own.slice(-MAX_IN_A_SESSION) });
  return proposals;
}

const isSame = (one: Set<string>, other: Set<string>): boolean => overlap([...one], [...other]) >= SAME_GIST;
