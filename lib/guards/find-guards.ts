import { type LessonIndex, lessonsWithin } from '../lessons/index-file.ts';
import { ACTIONS, type Lesson, SCOPES } from '../lessons/lesson.ts';
import { isShellTool } from '../sessions/tool-use.ts';
import { type Call, firingTrigger, matchingError, plainError } from './match.ts';

export interface GuardMatch {
  lesson: Lesson;
  /** The pattern that matched. */
  trigger: string;
}

/** Enough to hold the failure, which tools print at one end or the other. */
const ERROR_ENDS = 20_000;

/** The guards that fire on any of the calls, strictest first. */
export function findGuards(index: LessonIndex, ...calls: Call[]): GuardMatch[] {
  const candidates = new Map(calls.flatMap((call) => mayFireOn(index, call)).map((lesson) => [lesson.id, lesson]));
  return matchesAmong([...candidates.values()], (lesson) => calls.map((call) => firingTrigger(lesson, call)).find(Boolean));
}

function mayFireOn(index: LessonIndex, call: Call): Lesson[] {
  const isShell = isShellTool(call.tool);
  const subjects = isShell ? call.shell.commands.map((words) => words.join(' ')) : [call.folder, ...call.paths()];
  return lessonsWithin(index, isShell ? 'bash' : 'other', [call.tool, call.content, ...subjects].join('\n'));
}

/** The lessons that know a failure. */
export function findKnownErrors(index: LessonIndex, tool: string, error: string): GuardMatch[] {
  const text = error.length > 2 * ERROR_ENDS ? `${error.slice(0, ERROR_ENDS)}\n${error.slice(-ERROR_ENDS)}` : error;
  return matchesAmong(lessonsWithin(index, 'errors', plainError(text)), (lesson) => matchingError(lesson, tool, text));
}

function matchesAmong(lessons: Lesson[], match: (lesson: Lesson) => string | undefined): GuardMatch[] {
  const hits = lessons
    .map((lesson) => ({ lesson, trigger: match(lesson) }))
    .filter((hit): hit is GuardMatch => hit.trigger !== undefined);
  const rank = ({ lesson }: GuardMatch): number => SCOPES.indexOf(lesson.scope) - SCOPES.length * ACTIONS.indexOf(lesson.action);
  return hits.sort((a, b) => rank(a) - rank(b) || b.trigger.length - a.trigger.length);
}
