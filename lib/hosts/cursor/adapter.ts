import { clip } from '../../base/text.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { printed } from '../common/output.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import type { Host } from '../host.ts';
import { decode, supplement } from './decode.ts';
import { transcripts } from './transcripts.ts';

// Written from Cursor's documents. It has not been tried in the client.

/** A longer context is dropped whole. */
const MAX_CONTEXT = 10_000;
/** For the line that says where the command is. */
const SPARE = 400;

/** It is `user_message` that reaches the model, although `agent_message` is documented to. */
const encode: Host['encode'] = (_event, { context, continueWith, stop }) =>
  printed({
    ...(stop && { permission: 'deny', user_message: stop.reason, agent_message: stop.reason }),
    additional_context: context && clip(context, MAX_CONTEXT),
    followup_message: continueWith && OWN_PROMPT + continueWith,
  });

export const cursorHost: Host = {
  // preToolUse lets a call run that it asks about.
  abilities: {
    asks: false,
    defersContext: true,
    hidesProgress: true,
    continuesTurns: true,
    raisesAt: 'turn-end',
    showsNotices: false,
    lendsCommand: false,
    capacity: { partLength: MAX_CONTEXT - SPARE, slots: { session: 1, subagent: 1 } },
  },
  caller: ({ CURSOR_AGENT, CURSOR_CONVERSATION_ID: id }) => ({
    isAgent: Boolean(CURSOR_AGENT),
    session: CURSOR_AGENT && id ? { host: 'cursor', id: safeSessionId(id) } : undefined,
    inCloud: false,
  }),
  decode,
  supplement,
  encode,
  transcripts,
};
