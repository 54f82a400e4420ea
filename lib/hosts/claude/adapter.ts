import type { Host } from '../host.ts';
import { decode } from './decode.ts';
import { encode } from './encode.ts';
import { callerIn } from './environment.ts';
import { transcripts } from './transcript/transcripts.ts';

export const claudeHost: Host = {
  abilities: {
    asks: true,
    continuesTurns: true,
    raisesAt: 'turn-end',
    showsNotices: true,
    lendsCommand: true,
    // The host hands the model a file path in place of a longer text. The slots are the commands in hooks/hooks.json.
    capacity: { partLength: 10_000, slots: { session: 14, subagent: 4 } },
  },
  caller: callerIn,
  decode,
  encode,
  transcripts,
};
