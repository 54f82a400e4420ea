import type * as z from 'zod/mini';
import { usageError } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { listField, textField } from '../../markdown/frontmatter.ts';
import { pathFromHere } from '../../project/display-path.ts';
import { agentOf } from '../../sessions/agent.ts';
import type { Session, Turn } from '../../sessions/session-file.ts';
import { unescapeProse } from '../../sessions/turn-body.ts';
import type { Memory } from '../open.ts';
import type { ShowJson } from './sessions.ts';

export interface TurnChoice {
  /** Such as `7`, `7-9` or `7-`. */
  turns?: string;
  all?: boolean;
}

interface Numbered extends Turn {
  number: number;
}

/** What stands in for a summary until the session has one. */
const OPENING_TURNS = 2;

export function sessionJson(
  { project }: Memory,
  session: Session & { path: string },
  choice: TurnChoice,
): z.output<typeof ShowJson> {
  const { fields } = session;
  return {
    session: session.id,
    path: pathFromHere(project, session.path),
    started: textField(fields.started) ?? session.turns[0]?.at,
    agent: agentOf(fields),
    author: textField(fields.author),
    branch: textField(fields.branch),
    files: listField(fields.files),
    commits: listField(fields.commits),
    preamble: session.preamble || undefined,
    summary: unescapeProse(session.summary),
    turnCount: session.turns.length,
    turns: chosenTurns(session, choice).map(turnJson),
  };
}

export function chosenTurns({ turns, summary }: Session, choice: TurnChoice): Numbered[] {
  const numbered = turns.map((turn, index) => ({ ...turn, number: index + 1 }));
  if (choice.turns === undefined) return choice.all ? numbered : numbered.slice(0, summary ? 0 : OPENING_TURNS);
  const [, first, dash, last] = /^(\d+)(?:(-|\.\.|:)(\d+)?)?$/.exec(choice.turns.trim()) ?? [];
  const from = Number(first);
  const to = dash ? Number(last ?? Number.POSITIVE_INFINITY) : from;
  if (!(from >= 1 && to >= from)) throw usageError('--turns takes a turn or a range, counted from 1: 7, 7-9 or 7-.');
  if (from > turns.length) throw usageError(`The session has only ${count(turns.length, 'turn')}.`);
  return numbered.slice(from - 1, to);
}

function turnJson({ number, role, at, body, rewound, scripted }: Numbered): z.output<typeof ShowJson>['turns'][number] {
  return { turn: number, role, at, text: unescapeProse(body), rewound, scripted };
}
