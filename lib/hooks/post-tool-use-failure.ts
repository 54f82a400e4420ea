import { findKnownErrors } from '../guards/find-guards.ts';
import { addContext } from '../hosts/claude/output.ts';
import { findStaleInHook } from '../lessons/stale.ts';
import { AT_A_TIME, knownErrorText } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { runHook } from './run.ts';

runHook('PostToolUseFailure', async ({ payload, project, injected }) => {
  if (!payload.error || payload.is_interrupt) return {};
  const hits = findKnownErrors(loadIndex(project, 'quick'), payload.tool_name ?? '', payload.error).slice(0, AT_A_TIME);
  if (hits.length === 0) return {};
  const stale = await findStaleInHook(project, hits);
  return addContext('PostToolUseFailure', injected('error', hits, knownErrorText(hits, stale)));
});
