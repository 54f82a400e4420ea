import { findKnownErrors } from '../guards/find-guards.ts';
import { findStaleInHook } from '../lessons/stale.ts';
import { AT_A_TIME, knownErrorText } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { mutesIn } from '../recall/mutes.ts';
import type { Handler } from './handle.ts';

export const onToolFailure: Handler<'tool-failure'> = async ({ session, tool, error }, { project, injected }) => {
  if (error === '') return {};
  const muted = mutesIn(project, session.id);
  const matches = findKnownErrors(loadIndex(project, 'quick'), tool, error)
    .filter(({ lesson }) => !muted.has(lesson.id))
    .slice(0, AT_A_TIME);
  if (matches.length === 0) return {};
  return { context: injected('error', matches, knownErrorText(matches, await findStaleInHook(project, matches))) };
};
