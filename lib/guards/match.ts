import { join } from 'node:path';
import type { Action } from '../lessons/guard.ts';
import { ACTIONS } from '../lessons/guard.ts';
import type { Lesson, LessonContent } from '../lessons/lesson.ts';
import { matchesRegex, matchesText, regexOf } from '../lessons/patterns.ts';
import { withinBudget } from '../lessons/work.ts';
import { isShellTool } from '../sessions/tool-use.ts';
import type { Call } from './call.ts';
import { changedFiles, type Occasion, whatHolds } from './conditions.ts';
import { type Entry, entriesOf, matchingTool } from './entries.ts';
import { fileOccasions, toolOccasions } from './match-files.ts';
import { runOccasions } from './match-run.ts';
import { NOTHING_KNOWN, type Situation } from './situation.ts';

// The one matcher, for hooks, `check`, backtests, examples and diffs.

export type Guarding = LessonContent & Partial<Pick<Lesson, 'base' | 'scope' | 'isChecked'>>;

export interface Firing {
  action: Action;
  /** The pattern that matched. */
  trigger: string;
  /** What is missing or wrong, in sentences for the agent. */
  details: string[];
  entry: Entry;
}

/** The end of a turn, in the project that has these folders. */
export interface TurnEnd {
  roots: string[];
}

const isCall = (event: Call | TurnEnd): event is Call => 'shell' in event;

/** How a lesson fires, by the strictest of its entries that does. One that runs out of time has the user asked. */
export function firing(
  lesson: Guarding,
  event: Call | TurnEnd,
  situation: Situation = NOTHING_KNOWN,
  until: number = Number.POSITIVE_INFINITY,
): Firing | undefined {
  const roots = event.roots.map((root) => join(root, lesson.base ?? '.'));
  const seen = lesson.scope === 'global' ? { ...situation, isHere: () => true } : situation;
  const at: Occasion = { situation: seen, roots, call: isCall(event) ? event : undefined };
  let undecided: Firing | undefined;
  for (const entry of entriesOf(lesson).sort((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action))) {
    const found = withinBudget(until, () => firingOf(entry, at));
    if (found !== 'undecided' && found) return entry.action === 'warn' ? (undecided ?? found) : found;
    if (found && entry.action !== 'warn' && at.call)
      undecided ??= { action: 'ask', trigger: 'a call that is too large to check', details: [], entry };
  }
  return undecided;
}

export function firingOf(entry: Entry, at: Occasion): Firing | undefined {
  for (const [trigger, occasion] of occasionsOf(entry, at)) {
    const details = whatHolds(entry, occasion);
    if (details) return { action: entry.action, trigger, details, entry };
  }
  return undefined;
}

function occasionsOf(entry: Entry, at: Occasion): Iterable<[string, Occasion]> {
  const { call } = at;
  if (!call) return entry.finish && changedFiles(entry.changed ?? ['**'], at).length > 0 ? [['the end of the turn', at]] : [];
  const find = entry.run ? runOccasions : entry.tool ? toolOccasions : entry.finish ? undefined : fileOccasions;
  return find?.(entry, { ...at, call }) ?? [];
}

/** The `errors` pattern that a failure matches, whatever its case and line breaks. */
export function matchingError(lesson: LessonContent, tool: string, error: string): string | undefined {
  if (lesson.tools.length > 0 && !matchingTool(lesson.tools, tool, isShellTool(tool))) return undefined;
  const found = withinBudget(Number.POSITIVE_INFINITY, () =>
    lesson.errors.filter((pattern) =>
      regexOf(pattern) ? matchesRegex(pattern, error) : matchesText(plainError(pattern), plainError(error)),
    ),
  );
  return found === 'undecided' ? undefined : found[0];
}

export const plainError = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
