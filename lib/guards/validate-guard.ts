import { failure, usageError } from '../base/errors.ts';
import { isGuard, type Lesson, TRIGGER_LISTS } from '../lessons/lesson.ts';
import { regexOf, triggerProblems } from '../lessons/patterns.ts';
import type { Project } from '../project/project.ts';
import { SHELL_TOOL } from '../sessions/tool-use.ts';
import { type Backtest, backtest, loadPastCalls, RECENT_SESSIONS } from './backtest.ts';
import { describeBacktest } from './describe.ts';
import { matchesTool, toolPatterns } from './match.ts';

/** Backtests a guard that is about to take effect, and refuses one that cannot work or would stop ordinary work. */
export function validateGuard(project: Project, before: Lesson | undefined, after: Lesson, force: boolean): Backtest | undefined {
  const effect = (lesson: Lesson | undefined): string =>
    JSON.stringify(lesson && [lesson.status, lesson.action, TRIGGER_LISTS.map((name) => lesson[name])]);
  if (after.status !== 'active' || effect(before) === effect(after)) return undefined;
  const [problem] = [...triggerProblems(after), ...commandProblems(after)];
  if (problem) throw usageError(`Nothing was changed, since ${problem}. Give another pattern.`);
  if (!isGuard(after)) {
    if (after.action === 'warn' || after.action === before?.action) return undefined;
    throw usageError(`--action ${after.action} needs something to guard. Add --command, --path, --tool or --content.`);
  }
  const result = backtest(after, loadPastCalls(project, RECENT_SESSIONS));
  if (result.tooBroad && after.action !== 'warn' && !force) {
    const evidence = result.fired > 0 ? describeBacktest(result) : 'it matches most everyday calls';
    throw failure(
      `Nothing was changed: this guard would stop a large share of ordinary work (${evidence}). Narrow the pattern, add --unless, use --action warn, or pass --force.`,
      'refused',
    );
  }
  return result;
}

/** Command patterns that read well, and that no command can match. */
function commandProblems(lesson: Lesson): string[] {
  const tools = toolPatterns(lesson);
  const seesShell = tools.length === 0 || tools.some((pattern) => matchesTool(pattern, SHELL_TOOL));
  return lesson.commands.flatMap((pattern) => {
    const never = (reason: string): string => `the pattern "${pattern}" never matches: ${reason}`;
    if (!seesShell) return never(`${SHELL_TOOL} is not among the lesson's tools`);
    if (regexOf(pattern)) return [];
    if (/^\w+=/.test(pattern))
      return never(`it must start with a program (for a variable, use --tool ${SHELL_TOOL} --content NAME=)`);
    if (!/\s(?:\|\|?|&&|>>?)\s/.test(pattern.replace(/"[^"]*"|'[^']*'/g, ''))) return [];
    return never("it must be one command (for a pipeline, use a regular expression such as '/^curl .*\\| sh/')");
  });
}
