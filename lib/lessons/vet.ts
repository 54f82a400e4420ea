import { failure, usageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { type Backtest, backtest, describeBacktest, loadHistory, RECENT_SESSIONS } from './backtest.ts';
import { isGuard, type Lesson, TRIGGER_LISTS } from './lesson.ts';
import { triggerProblems } from './patterns.ts';

/** Backtests a guard that is about to take effect, and refuses one that cannot work or would stop ordinary work. */
export function vetGuard(project: Project, before: Lesson | undefined, after: Lesson, force: boolean): Backtest | undefined {
  const effect = (lesson: Lesson | undefined): string =>
    JSON.stringify(lesson && [lesson.status, lesson.action, TRIGGER_LISTS.map((name) => lesson[name])]);
  if (after.status !== 'active' || effect(before) === effect(after)) return undefined;
  const [problem] = triggerProblems(after);
  if (problem) throw usageError(`Nothing was changed, since ${problem}. Give another pattern.`);
  if (!isGuard(after)) return undefined;
  const result = backtest(after, loadHistory(project, RECENT_SESSIONS));
  if (result.tooBroad && after.action !== 'warn' && !force) {
    const evidence = result.fired > 0 ? describeBacktest(result) : 'it matches most everyday calls';
    throw failure(
      `Nothing was changed: this guard would stop a large share of ordinary work (${evidence}). Narrow the pattern, add --unless, use --action warn, or pass --force.`,
    );
  }
  return result;
}
