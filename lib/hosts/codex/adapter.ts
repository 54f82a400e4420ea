import { safeSessionId } from '../../sessions/session-ref.ts';
import { IN_ONE_PART } from '../common/capacity.ts';
import type { Host } from '../host.ts';
import { decode, EVENT_NAMES } from './decode.ts';
import { transcripts } from './transcripts.ts';

const SANDBOX_ADVICE =
  "Codex's sandbox keeps a command out of .git. Run clawlike by itself, with no cd, pipe or redirection, or ask for escalated permissions.";

/** Any key that Codex does not know voids the whole output, a denial included. */
const encode: Host['encode'] = ({ type }, { context, notices, continueWith, stop }) => {
  const output = JSON.stringify({
    ...(continueWith && { decision: 'block', reason: continueWith }),
    ...((context || stop) && {
      hookSpecificOutput: {
        hookEventName: EVENT_NAMES[type],
        permissionDecision: stop?.action,
        permissionDecisionReason: stop?.reason,
        additionalContext: stop ? undefined : context,
      },
    }),
    systemMessage: notices?.map((line) => `clawlike: ${line}`).join('\n'),
  });
  return { stdout: output === '{}' ? '' : `${output}\n`, exitCode: 0 };
};

export const codexHost: Host = {
  // On `ask` the hook counts as failed, and the call runs.
  abilities: {
    asks: false,
    continuesTurns: true,
    raisesAt: 'turn-end',
    showsNotices: true,
    lendsCommand: false,
    capacity: IN_ONE_PART,
  },
  caller({ CODEX_THREAD_ID: thread, CODEX_SESSION_ID: session }) {
    if (!thread) return { isAgent: false, inCloud: false };
    return {
      isAgent: true,
      inCloud: false,
      session: { host: 'codex', id: safeSessionId(session || thread) },
      sandboxAdvice: SANDBOX_ADVICE,
    };
  },
  decode,
  encode,
  transcripts: () => transcripts,
};
