import { safeSessionId } from '../../sessions/session-ref.ts';
import { IN_ONE_PART } from '../common/capacity.ts';
import { encodeReply } from '../common/claude-style.ts';
import type { Host } from '../host.ts';
import { decode, EVENT_NAMES } from './decode.ts';
import { transcripts } from './transcripts.ts';

const SANDBOX_ADVICE =
  "Codex's sandbox keeps a command out of .git. Run clawlike by itself, with no cd, pipe or redirection, or ask for escalated permissions.";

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
  encode: ({ type }, reply) => encodeReply(EVENT_NAMES[type], reply.stop ? { ...reply, context: undefined } : reply),
  transcripts,
};
