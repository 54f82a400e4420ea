import { clip } from '../base/text.ts';
import { GLOB_LISTS, GUARD_LISTS, type Guard, shapeProblem } from './guard.ts';
import { type LessonContent, TRIGGER_LISTS } from './lesson.ts';
import { globProblem, patternProblem, regexSize } from './patterns.ts';

const MAX_PATTERNS = 500;
const MAX_REGEX_STEPS = 10_000;

const patternsOf = (lesson: LessonContent): string[] => [
  ...TRIGGER_LISTS.flatMap((name) => lesson[name]),
  ...lesson.guards.flatMap((guard) => GUARD_LISTS.flatMap((name) => guard[name] ?? [])),
];

/** What it costs to try a lesson on one character of text. */
export const regexSteps = (lesson: LessonContent): number => patternsOf(lesson).reduce((sum, one) => sum + regexSize(one), 0);

/** What compiling and trying it costs. One that is past its own limits costs nothing. */
export const costOf = (lesson: LessonContent): { patterns: number; steps: number } =>
  sizeProblem(lesson) ? { patterns: 0, steps: 0 } : { patterns: patternsOf(lesson).length, steps: regexSteps(lesson) };

/** A lesson past these limits has none of its patterns compiled or tried. */
export function sizeProblem(lesson: LessonContent): string | undefined {
  if (patternsOf(lesson).length > MAX_PATTERNS) return `it has over ${MAX_PATTERNS} patterns, so none is used; split it`;
  if (regexSteps(lesson) <= MAX_REGEX_STEPS) return undefined;
  return `its regular expressions take over ${MAX_REGEX_STEPS} steps with their repeats written out, so none of its patterns is used; shorten them`;
}

function problemsOf(patterns: string[], globs: string[]): string[] {
  return [
    ...patterns.map((pattern) => [pattern, patternProblem(pattern)]),
    ...globs.map((glob) => [glob, globProblem(glob)]),
  ].flatMap(([pattern = '', problem]) => (problem ? `the pattern "${clip(pattern, 60)}" never matches: ${problem}` : []));
}

/** Why an entry of `guards` does not fire. A broken `unless` or `message` would otherwise make it fire on everything. */
export function guardProblem(guard: Guard): string | undefined {
  const under = (isGlob: boolean): string[] =>
    GUARD_LISTS.flatMap((name) => (GLOB_LISTS.includes(name) === isGlob && guard[name]) || []);
  return shapeProblem(guard) ?? problemsOf(under(false), under(true))[0];
}

/** Each trigger that can never match, with the reason. */
export function triggerProblems(lesson: LessonContent): string[] {
  const tooLarge = sizeProblem(lesson);
  if (tooLarge) return [tooLarge];
  const entries = lesson.guards.flatMap((guard, index) => {
    const problem = guardProblem(guard);
    return problem ? `guard ${index + 1} is not used: ${problem}` : [];
  });
  return [
    ...problemsOf([...lesson.commands, ...lesson.unless, ...lesson.tools, ...lesson.content, ...lesson.errors], lesson.paths),
    ...entries,
  ];
}
