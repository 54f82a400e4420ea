import { failure, usageError } from '../base/errors.ts';
import { isGuard, type Lesson, type LessonContent, TRIGGER_LISTS } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { triggerProblems } from '../lessons/trigger-problems.ts';
import type { Project } from '../project/project.ts';
import { SHELL_TOOL } from '../sessions/tool-use.ts';
import { whyTooBroad } from './describe.ts';
import { matchingTool, stopsCalls } from './entries.ts';
import { describeFailures, examplesOf, failingExamples, tryExample } from './examples.ts';
import { type Backtest, backtest, loadPastCalls, type PastCalls, RECENT_SESSIONS } from './history/backtest.ts';

/** Backtests a guard that is about to take effect, and refuses one that cannot work or would stop ordinary work. */
export function validateGuard(
  project: Project,
  before: Lesson | undefined,
  after: Lesson,
  { force, history }: { force?: boolean; history?: PastCalls },
): Backtest | undefined {
  const effect = (lesson: Lesson | undefined): string =>
    JSON.stringify(
      lesson && [lesson.status, lesson.action, TRIGGER_LISTS.map((name) => lesson[name]), lesson.guards, lesson.examples],
    );
  if (after.status !== 'active' || effect(before) === effect(after)) return undefined;
  const [problem] = guardFaults(after);
  if (problem) throw usageError(`Nothing was changed, since ${problem}. Give another pattern.`);
  if (!isGuard(after)) {
    if (after.action === 'warn' || after.action === before?.action) return undefined;
    throw usageError(`--action ${after.action} needs something to guard. Add --guard, or a flag such as --run or --write.`);
  }
  const result = backtest(after, history ?? loadPastCalls(project, RECENT_SESSIONS));
  if (result.tooBroad && stopsCalls(after) && !force) {
    throw failure(
      `Nothing was changed: this guard would stop a large share of ordinary work (${whyTooBroad(result)}). Narrow the pattern, add --unless, use --action warn, or pass --force.`,
      'refused',
    );
  }
  return result;
}

/** Why a lesson's guards cannot work as they are meant to: they never fire, stop their own remedy, or fail their examples. */
export function guardFaults(lesson: LessonContent): string[] {
  const problems = [...triggerProblems(lesson), ...commandProblems(lesson)];
  if (problems.length > 0) return problems;
  const ofEntries = lesson.guards.flatMap((guard) => {
    const alone = { ...lesson, commands: [], paths: [], tools: [], content: [], guards: [guard] };
    const { stop } = examplesOf({ ...guard, action: 'deny' });
    // A form may be so wide that the example has it.
    const neverFires = !guard.message && !guard.name && stop.length > 0 && !stop.some((line) => tryExample(alone, line));
    const remedy = guard.needs?.find((need) => !regexOf(need) && tryExample(lesson, need));
    return neverFires
      ? `the guard never fires, not even on \`${stop[0]}\``
      : remedy
        ? `the guard stops \`${remedy}\`, which it asks for`
        : [];
  });
  return [...ofEntries, ...describeFailures(failingExamples(lesson)).map((failed) => `the guard fails an example: ${failed}`)];
}

/** Command patterns that read well, and that no command can match. */
function commandProblems({ commands, tools, guards }: LessonContent): string[] {
  const never = (pattern: string, reason: string): string => `the pattern "${pattern}" never matches: ${reason}`;
  const seesShell = tools.length === 0 || matchingTool(tools, SHELL_TOOL) !== undefined;
  const released = commands.flatMap((pattern) => {
    if (!seesShell) return never(pattern, `${SHELL_TOOL} is not among the lesson's tools`);
    return /^\w+=/.test(pattern) ? never(pattern, 'it must start with a program (--run takes a variable)') : [];
  });
  const compound = [...commands, ...guards.flatMap(({ run = [], needs = [] }) => [...run, ...needs])].filter(
    (pattern) => !regexOf(pattern) && /\s(?:\|\|?|&&|>>?)\s/.test(pattern.replace(/"[^"]*"|'[^']*'/g, '')),
  );
  const advice = "it must be one command (for a pipeline, use a regular expression such as '/^curl .*\\| sh/')";
  return [...released, ...compound.map((pattern) => never(pattern, advice))];
}
