import type * as z from 'zod/mini';
import type { RecalledLine } from '../../recall/recall-for-prompt.ts';
import type { CheckedGuard } from '../guards.ts';
import type { Decided } from '../lessons/decide.ts';
import type { CheckJson, DecisionJson, RecallJson } from './lessons.ts';

// The service's results in the shapes of lessons.ts, for the command line and the MCP server alike.

export function decisionJson(decided: Decided): z.input<typeof DecisionJson> {
  const { lesson, unchanged, dryRun, inline, superseded, backtest, commit, journal } = decided;
  return {
    ...lesson,
    changed: !unchanged && !dryRun,
    inline,
    superseded: superseded.map(({ id }) => id),
    backtest,
    commit,
    journal,
  };
}

export function checkJson(matches: CheckedGuard[]): z.input<typeof CheckJson> {
  return matches
    .filter(({ muted }) => !muted)
    .map(({ lesson, action, trigger, details, stale }) => ({ ...lesson, action, trigger, details, stale }));
}

export function recallJson(hits: RecalledLine[]): z.input<typeof RecallJson> {
  return hits.map(({ lesson, score, because, stale }) => ({ ...lesson, score: Number(score.toFixed(2)), because, stale }));
}
