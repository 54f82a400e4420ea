import { clipMiddle, oneLine, unique } from '../../base/text.ts';
import { fold } from '../../base/tokens.ts';
import type { Project } from '../../project/project.ts';
import { agentOf, isAmong } from '../../sessions/agent.ts';
import { cleanedHint } from '../../sessions/find.ts';
import type { Role } from '../../sessions/session-file.ts';
import { findSessionFile, readSessions } from '../../sessions/store.ts';
import { proseOf } from '../../sessions/turn-body.ts';
import type { Standing } from '../standing.ts';
import type { MemoryEvent } from './timeline.ts';

/** Where a lesson or a line of a context file came from. */
export interface Provenance {
  id: string | null;
  text: string;
  /** The event that brought it into the memory. */
  origin: MemoryEvent;
  /** Oldest first. */
  events: MemoryEvent[];
  /** The turn in which it was said and its neighbours, if the session is at hand. */
  turns: { role: Role; at: string; text: string }[];
  sessionPath: string | null;
  /** How to read the session, if `clean` has removed its file. */
  cleaned?: string;
  /** Of the version that is in force. */
  standing?: Standing;
}

const MAX_MATCHES = 5;
const MAX_TURN = 600;

/** The lessons whose id starts with `typed`. An exact id stands alone. */
export function traceId(project: Project, history: MemoryEvent[], typed: string, agents?: readonly string[]): Provenance[] {
  const ids = unique(history.flatMap(({ id }) => (id?.startsWith(typed) ? id : [])));
  const makers = (ids.includes(typed) ? [typed] : ids).map((id) => () => traceLesson(project, history, id));
  return firstMatches(makers, agents);
}

/** The lessons, and the lines ever added to a context file, that hold `typed`. */
export function traceText(project: Project, history: MemoryEvent[], typed: string, agents?: readonly string[]): Provenance[] {
  const wanted = comparable(typed);
  const holds = (text: string | null): boolean => wanted !== '' && comparable(text ?? '').includes(wanted);
  const found = new Map<string, () => Provenance>();
  for (const event of history) {
    const { id } = event;
    if (id && (holds(event.text) || holds(event.quote))) found.set(id, () => traceLesson(project, history, id));
    for (const line of id ? [] : event.added.filter(holds)) {
      const events = history
        .filter(({ file, added, removed }) => file === event.file && [...added, ...removed].includes(line))
        .reverse();
      if (!found.has(line)) found.set(line, () => trace(project, null, oneLine(line), event, events));
    }
  }
  return firstMatches(found.values(), agents);
}

/** Each trace reads a session, so no more are made than it takes. */
function firstMatches(makers: Iterable<() => Provenance>, agents: readonly string[] | undefined): Provenance[] {
  const matches: Provenance[] = [];
  for (const make of makers) {
    const traced = make();
    if (isAmong(traced.origin.agent, agents) && matches.push(traced) === MAX_MATCHES) break;
  }
  return matches;
}

function traceLesson(project: Project, history: MemoryEvent[], id: string): Provenance {
  const events = history.filter((event) => event.id === id).reverse();
  const origin = events.find(({ event }) => event === 'accepted') ?? (events[0] as MemoryEvent);
  const proposal = events.find(({ quote }) => quote);
  const whole = { ...origin, quote: origin.quote ?? proposal?.quote ?? null, teacher: proposal?.teacher ?? origin.teacher };
  return trace(project, id, events.at(-1)?.text ?? '', whole, events);
}

function trace(project: Project, id: string | null, text: string, origin: MemoryEvent, events: MemoryEvent[]): Provenance {
  const file = origin.session && /^\w[\w.-]*$/.test(origin.session) ? findSessionFile(project, origin.session) : undefined;
  const [session] = file ? readSessions(project, [file]) : [];
  const all = session?.turns ?? [];
  const quote = comparable(origin.quote ?? '').replace(/…$/, '');
  const holdsQuote = (role: Role): number =>
    quote ? all.findIndex((turn) => turn.role === role && comparable(proseOf(turn)).includes(quote)) : -1;
  // A lesson made with `remember` has no quote, and the last prompt before it is what asked for it.
  const lastPrompt = all.findLastIndex(({ role, at }) => role === 'user' && at <= origin.at);
  const place = [holdsQuote('user'), holdsQuote('assistant'), lastPrompt].find((index) => index !== -1);
  const around = place === undefined ? [] : all.slice(Math.max(0, place - 1), place + 2);
  const turns = around.map((turn) => ({ role: turn.role, at: turn.at, text: clipMiddle(proseOf(turn) || turn.body, MAX_TURN) }));
  const cleaned = origin.session && !file ? cleanedHint(project, origin.session) : undefined;
  // A line of a context file names its session, and no agent.
  const agent = session ? agentOf(session.fields) : (origin.agent ?? events.find((event) => event.agent)?.agent ?? null);
  return { id, text, origin: { ...origin, agent }, events, turns, sessionPath: file?.path ?? null, cleaned };
}

const comparable = (text: string): string => fold(oneLine(text)).replace(/^[-*] |[`"'‘’“”]|[.!]$/g, '');
