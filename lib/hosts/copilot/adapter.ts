import { safeSessionId } from '../../sessions/session-ref.ts';
import { IN_ONE_PART } from '../common/capacity.ts';
import { printed, signed } from '../common/output.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import type { Host } from '../host.ts';
import { decode } from './decode.ts';
import { transcripts } from './transcripts.ts';

/** Context counts only at the top level. A line of progress is the one thing that the user is shown. */
const encode: Host['encode'] = (_event, { context, notices = [], continueWith, stop }) => {
  const answer = {
    ...(continueWith && { decision: 'block', reason: OWN_PROMPT + continueWith }),
    additionalContext: context,
    permissionDecision: stop?.action,
    permissionDecisionReason: stop?.reason,
  };
  return printed(...notices.map((line) => ({ type: 'progress', message: signed(line) })), answer);
};

export const copilotHost: Host = {
  // Another turn is counted as a request of the user's, which is too much to spend on a candidate.
  abilities: {
    asks: true,
    continuesTurns: true,
    raisesAt: 'prompt',
    showsNotices: true,
    lendsCommand: false,
    capacity: IN_ONE_PART,
  },
  caller: ({ COPILOT_AGENT_SESSION_ID: id }) => ({
    isAgent: Boolean(id),
    session: id ? { host: 'copilot', id: safeSessionId(id) } : undefined,
    inCloud: false,
  }),
  decode,
  encode,
  transcripts,
};
