import { addContext } from '../host/output.ts';
import { AT_A_TIME, knownErrorText } from '../lessons/for-model.ts';
import { findKnownErrors } from '../lessons/guards.ts';
import { loadIndex } from '../lessons/load-index.ts';
import { findStale, HOOK_TIME_MS } from '../lessons/stale.ts';
import { runHook } from './run.ts';

runHook('PostToolUseFailure', async ({ payload, project, attempt, injected }) => {
  if (!payload.error || payload.is_interrupt) return {};
  const hits = findKnownErrors(loadIndex(project, 'quick'), payload.tool_name ?? '', payload.error).slice(0, AT_A_TIME);
  if (hits.length === 0) return {};
  const stale = await attempt(() =>
    findStale(
      project,
      hits.map(({ lesson }) => lesson),
      HOOK_TIME_MS,
    ),
  );
  return addContext('PostToolUseFailure', injected('error', hits, knownErrorText(hits, stale ?? {})));
});
