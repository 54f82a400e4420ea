import { EVENT_NAMES, encodeReply } from '../common/claude-style.ts';
import type { Host } from '../host.ts';
import { clientVersion } from './transcript/latest.ts';
import { isAtLeast } from './version.ts';

/** The first client that takes context at Stop as a reason to go on. */
const CONTINUES_ON_CONTEXT = '2.1.163';

export const encode: Host['encode'] = ({ type, session }, reply) => {
  const { context, continueWith } = reply;
  // A block is shown to the user as a problem, so it is for older clients only.
  const blocks = continueWith !== undefined && !isAtLeast(clientVersion(session?.transcript ?? ''), CONTINUES_ON_CONTEXT);
  return encodeReply(EVENT_NAMES[type], blocks ? reply : { ...reply, context: context ?? continueWith, continueWith: undefined });
};
