import { unique } from '../base/text.ts';
import { uptime } from '../base/wait.ts';
import { keysOf, type LessonIndex, lessonsWithin } from '../lessons/index-file.ts';
import { ACTIONS, type Lesson, SCOPES } from '../lessons/lesson.ts';
import { regexSteps } from '../lessons/trigger-problems.ts';
import { type Call, namedPaths, readsOf, writesOf } from './call.ts';
import { namesOf } from './globs.ts';
import { type Firing, firing, matchingError, plainError, type TurnEnd } from './match.ts';
import type { Situation } from './situation.ts';

export interface GuardMatch extends Omit<Firing, 'entry'> {
  lesson: Lesson;
  entry?: Firing['entry'];
}

/** Enough to hold the failure, which tools print at one end or the other. */
const ERROR_ENDS = 20_000;
/** For all the guards on one call. Once one has denied it, the rest are hardly worth a wait. */
const [BUDGET_MS, AFTER_DENIAL_MS] = [5_000, 100];

/** The guards that fire on any of the calls, strictest first. */
export function findGuards(index: LessonIndex, calls: Call[], situation: Situation): GuardMatch[] {
  return matchesAmong(
    calls.flatMap((call) => mayFireOn(index, call, situation)),
    calls,
    situation,
  );
}

export function findAtTurnEnd(index: LessonIndex, turnEnd: TurnEnd, situation: Situation): GuardMatch[] {
  return matchesAmong(lessonsWithin(index, 'finish', keysOf(index, 'finish').join(' ')), [turnEnd], situation);
}

export function mayFireOn(index: LessonIndex, call: Call, { disk }: Situation): Lesson[] {
  const names = (paths: string[]): string[] => paths.flatMap((path) => [path, ...namesOf(path, call.roots)]);
  if (call.kind !== 'shell')
    return lessonsWithin(index, 'other', [call.name, call.content, ...names(namedPaths(call))].join('\n').toLowerCase());
  const words = call.shell.steps.map((step) => [...step.variables, ...step.words].join(' '));
  const text = [call.content, ...words, ...names(readsOf(call, disk).map(({ path }) => path))].join('\n');
  const writes = writesOf(call, disk);
  const written = [...names(writes.map(({ path }) => path)), ...unique(writes.map((write) => write.text))].join('\n');
  return [
    ...lessonsWithin(index, 'bash', text.toLowerCase()),
    ...(writes.length > 0 ? lessonsWithin(index, 'writes', written.toLowerCase()) : []),
  ];
}

/** The cheapest are tried first, so that a costly lesson cannot use up the time of the others. */
function matchesAmong(lessons: Lesson[], events: (Call | TurnEnd)[], situation: Situation): GuardMatch[] {
  const byCost = [...new Map(lessons.map((lesson) => [lesson.id, { lesson, cost: regexSteps(lesson) }])).values()].sort(
    (a, b) => a.cost - b.cost,
  );
  const matches: GuardMatch[] = [];
  const end = uptime() + BUDGET_MS;
  let soon = end;
  for (const { lesson, cost } of byCost) {
    const until = cost > 0 ? soon : end;
    const [found] = strictestFirst(
      events.flatMap((event) => firing(lesson, event, situation, until) ?? []).map((one) => ({ ...one, lesson })),
    );
    if (found) matches.push(found);
    if (found?.action === 'deny') soon = Math.min(soon, uptime() + AFTER_DENIAL_MS);
  }
  return strictestFirst(matches);
}

/** The lessons that know a failure. */
export function findKnownErrors(index: LessonIndex, tool: string, error: string): GuardMatch[] {
  const text = error.length > 2 * ERROR_ENDS ? `${error.slice(0, ERROR_ENDS)}\n${error.slice(-ERROR_ENDS)}` : error;
  const until = uptime() + BUDGET_MS;
  const matches = lessonsWithin(index, 'errors', plainError(text)).flatMap((lesson) => {
    const trigger = uptime() < until ? matchingError(lesson, tool, text) : undefined;
    return trigger === undefined ? [] : { lesson, trigger, action: lesson.action, details: [] };
  });
  return strictestFirst(matches);
}

export function strictestFirst<T extends GuardMatch>(matches: T[]): T[] {
  const rank = ({ lesson, action }: GuardMatch): number => SCOPES.indexOf(lesson.scope) - SCOPES.length * ACTIONS.indexOf(action);
  return matches.toSorted((a, b) => rank(a) - rank(b) || b.trigger.length - a.trigger.length);
}
