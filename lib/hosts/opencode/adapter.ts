import { numberOf, recordOf, stringOf } from '../../base/json.ts';
import { NO_PROCESS } from '../../recording/open-sessions.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { IN_ONE_PART } from '../common/capacity.ts';
import { exitError } from '../common/events.ts';
import { printed } from '../common/output.ts';
import type { Entry } from '../common/transcript-file.ts';
import type { Circumstances, EventFacts, EventType, Host, HostEvent } from '../host.ts';
import { SESSION_VARIABLE } from './protocol.ts';
import { readCall } from './tools.ts';
import { transcripts } from './transcripts.ts';

// OpenCode has no command hooks, so the payloads are those of plugin.ts, which is given each reply as it is.

const callOf = ({ tool_name, tool_input, cwd }: Entry): ReturnType<typeof readCall> =>
  readCall(stringOf(tool_name), tool_input, stringOf(cwd));

const FACTS: { [Type in EventType]: (payload: Entry) => EventFacts[Type] } = {
  'session-start': ({ start }) => ({ start: start === 'new' || start === 'resumed' ? start : 'continued' }),
  'subagent-start': () => ({}),
  prompt: ({ prompt }) => ({ text: stringOf(prompt).trim() }),
  'tool-use': (payload) => ({ uses: callOf(payload).uses }),
  'tool-failure': (payload) => ({
    tool: callOf(payload).uses[0]?.name ?? 'Edit',
    error: payload.exit_code ? exitError(payload.exit_code, stringOf(payload.error)) : stringOf(payload.error),
  }),
  'turn-end': ({ continued }) => ({ continued: continued === true }),
  'session-end': () => ({}),
  permission: () => ({}),
};

function decode<Type extends EventType>(type: Type, input: unknown): HostEvent<Type> | undefined {
  const payload = recordOf(input);
  const id = stringOf(payload.session_id);
  if (!id) return undefined;
  const circumstances: Circumstances = {
    session: { host: 'opencode', id: safeSessionId(id), transcript: stringOf(payload.transcript_path) || undefined },
    attendance: payload.headless ? 'headless' : 'attended',
    cwd: stringOf(payload.cwd) || undefined,
    // One process holds many sessions, and none ends before it does.
    pid: NO_PROCESS,
    agent: stringOf(payload.agent_id) || undefined,
    window: numberOf(payload.window),
  };
  return { type, ...circumstances, ...FACTS[type](payload) } as HostEvent<Type>;
}

export const opencodeHost: Host = {
  // A plugin cannot ask about the call in hand.
  abilities: {
    asks: false,
    continuesTurns: true,
    raisesAt: 'turn-end',
    showsNotices: true,
    lendsCommand: false,
    capacity: IN_ONE_PART,
  },
  caller({ OPENCODE, [SESSION_VARIABLE]: id }) {
    const session = id ? ({ host: 'opencode', id: safeSessionId(id) } as const) : undefined;
    return { isAgent: OPENCODE === '1', session, inCloud: false };
  },
  decode,
  encode: (_event, reply) => printed(reply),
  transcripts,
};
