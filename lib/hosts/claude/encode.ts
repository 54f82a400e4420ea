import type { Host } from '../host.ts';
import { EVENT_NAMES } from './decode.ts';
import { clientVersion } from './transcript/latest.ts';
import { isAtLeast } from './version.ts';

/** The first client that takes context at Stop as a reason to go on. */
const CONTINUES_ON_CONTEXT = '2.1.163';

export const encode: Host['encode'] = ({ type, session }, { context, notices, continueWith, stop }) => {
  // A block is shown to the user as a problem, so it is for older clients only.
  const blocks = continueWith !== undefined && !isAtLeast(clientVersion(session?.transcript ?? ''), CONTINUES_ON_CONTEXT);
  const additionalContext = context ?? (blocks ? undefined : continueWith);
  const output = JSON.stringify({
    ...(blocks && { decision: 'block', reason: continueWith }),
    ...((additionalContext || stop) && {
      hookSpecificOutput: {
        hookEventName: EVENT_NAMES[type],
        // Never `allow`: that would grant a permission which the user has not.
        permissionDecision: stop?.action,
        permissionDecisionReason: stop?.reason,
        additionalContext,
      },
    }),
    systemMessage: notices?.map((line) => `clawlike: ${line}`).join('\n'),
  });
  return { stdout: output === '{}' ? '' : `${output}\n`, exitCode: 0 };
};
