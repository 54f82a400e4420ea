import { recordOf } from '../../base/json.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { EVENT_NAMES, startOf } from '../common/claude-style.ts';
import { useOfInput } from '../common/tool-input.ts';
import type { Circumstances, Environment, EventFacts, EventType, HostEvent } from '../host.ts';
import { attendanceIn } from './environment.ts';
import { typedText } from './transcript/typed-text.ts';

// Checked by hand, unlike other input: setting zod up would be a quarter of what a hook adds to Node's own start.
// Only the session id is required, and a field of the wrong type counts as absent: clients differ.

type Payload = Record<string, unknown>;

const text = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

const FACTS: { [Type in EventType]: (payload: Payload) => EventFacts[Type] | undefined } = {
  'session-start': (payload) => startOf(text(payload.source)),
  'subagent-start': () => ({}),
  prompt: (payload) => ({ text: typedText(text(payload.prompt) ?? '') }),
  'tool-use': (payload) => {
    const name = text(payload.tool_name);
    return name === undefined ? undefined : { uses: [useOfInput(name, payload.tool_input)], call: text(payload.tool_use_id) };
  },
  permission: () => ({}),
  'tool-failure': (payload) => {
    const error = payload.is_interrupt === true ? undefined : text(payload.error);
    return error === undefined ? undefined : { tool: text(payload.tool_name) ?? '', error };
  },
  'turn-end': (payload) =>
    text(payload.transcript_path) === undefined
      ? undefined
      : { reply: text(payload.last_assistant_message), continued: payload.stop_hook_active === true },
  'session-end': () => ({}),
};

export function decode<Type extends EventType>(type: Type, input: unknown, env: Environment): HostEvent<Type> | undefined {
  const payload = recordOf(input);
  const id = text(payload.session_id);
  const facts = id && (payload.hook_event_name ?? EVENT_NAMES[type]) === EVENT_NAMES[type] ? FACTS[type](payload) : undefined;
  if (!id || !facts) return undefined;
  const circumstances: Circumstances = {
    session: { host: 'claude', id: safeSessionId(id), transcript: text(payload.transcript_path) },
    attendance: attendanceIn(env),
    cwd: text(payload.cwd),
    sessionFolder: text(env.CLAUDE_PROJECT_DIR),
    pid: Number(env.CLAUDE_PID) || undefined,
    agent: text(payload.agent_id),
    window: Number(recordOf(payload.context_window).context_window_size) || undefined,
  };
  return { type, ...circumstances, ...facts } as HostEvent<Type>;
}
