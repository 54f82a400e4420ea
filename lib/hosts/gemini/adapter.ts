import { IN_ONE_PART } from '../common/capacity.ts';
import { messageOfNotices, printed } from '../common/output.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import type { Host } from '../host.ts';
import { decode, EVENT_NAMES } from './decode.ts';
import { transcripts } from './transcripts.ts';

/** A question's reason is shown only as a message. */
const encode: Host['encode'] = ({ type }, { context, notices, continueWith, stop }) =>
  printed({
    ...(continueWith && { decision: 'block', reason: OWN_PROMPT + continueWith }),
    ...(stop && { decision: stop.action, reason: stop.reason }),
    ...(context && { hookSpecificOutput: { hookEventName: EVENT_NAMES[type], additionalContext: context } }),
    systemMessage: stop?.action === 'ask' ? stop.reason : messageOfNotices(notices),
  });

export const geminiHost: Host = {
  // Another turn is shown as a request that has failed, which is too much for a candidate. Under -p a question hangs.
  abilities: {
    asks: true,
    waitsForAnswer: true,
    defersContext: true,
    continuesTurns: true,
    raisesAt: 'prompt',
    showsNotices: true,
    lendsCommand: false,
    capacity: IN_ONE_PART,
  },
  caller: ({ GEMINI_CLI }) => ({ isAgent: GEMINI_CLI === '1', inCloud: false }),
  decode,
  encode,
  transcripts,
};
