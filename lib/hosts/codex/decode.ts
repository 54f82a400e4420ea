import { recordOf, stringOf } from '../../base/json.ts';
import { NO_PROCESS } from '../../recording/open-sessions.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { EVENT_NAMES as CLAUDES_NAMES, startOf } from '../common/claude-style.ts';
import { exitError } from '../common/events.ts';
import { type Entry, findLatest } from '../common/transcript-file.ts';
import type { Attendance, Circumstances, Environment, EventFacts, EventType, HostEvent } from '../host.ts';
import { findRollout, isScriptedTurn, readHead } from './rollouts.ts';
import { usesOf } from './tools.ts';

const { permission: _unwired, ...SHARED_NAMES } = CLAUDES_NAMES;
/** No event tells of a failure. */
export const EVENT_NAMES: Partial<Record<EventType, string>> = { ...SHARED_NAMES, 'tool-failure': 'PostToolUse' };

const FACTS: { [Type in EventType]?: (payload: Entry) => EventFacts[Type] | undefined } = {
  'session-start': ({ source }) => startOf(stringOf(source) || undefined),
  'subagent-start': () => ({}),
  prompt: ({ prompt, agent_id }) => ({ text: agent_id ? '' : stringOf(prompt).trim() }),
  'tool-use': ({ tool_name, tool_input }) =>
    stringOf(tool_name) ? { uses: usesOf(stringOf(tool_name), tool_input) } : undefined,
  'tool-failure': (payload) => {
    const code = payload.tool_name === SHELL_TOOL ? exitCodeOf(payload) : undefined;
    return code ? { tool: SHELL_TOOL, error: exitError(code, stringOf(payload.tool_response)) } : undefined;
  },
  'turn-end': ({ transcript_path, last_assistant_message, stop_hook_active }) =>
    stringOf(transcript_path)
      ? { reply: stringOf(last_assistant_message) || undefined, continued: stop_hook_active === true }
      : undefined,
  'session-end': () => ({}),
};

/** The payload does not say, but the transcript has the call by now. */
function exitCodeOf({ transcript_path, tool_use_id }: Entry): number | undefined {
  return findLatest(stringOf(transcript_path), ({ payload }) => {
    const { id, exit_code } = recordOf(recordOf(payload).item);
    return id === tool_use_id && typeof exit_code === 'number' ? exit_code : undefined;
  });
}

/** With no transcript the run is `exec --ephemeral`. */
function attendanceOf(transcript: string): Attendance {
  const isScripted =
    findLatest(transcript, ({ payload }) => isScriptedTurn(recordOf(payload))) ?? readHead(transcript)?.isHeadless;
  return isScripted === false ? 'attended' : 'headless';
}

export function decode<Type extends EventType>(type: Type, input: unknown, env: Environment): HostEvent<Type> | undefined {
  const payload = recordOf(input);
  const id = stringOf(payload.session_id);
  const facts = id && payload.hook_event_name === EVENT_NAMES[type] ? FACTS[type]?.(payload) : undefined;
  if (!facts) return undefined;
  const agent = stringOf(payload.agent_id) || undefined;
  // A subagent's events have the session's id, and the subagent's own file.
  const transcript = agent ? findRollout(id) : stringOf(payload.transcript_path) || undefined;
  const circumstances: Circumstances = {
    session: { host: 'codex', id: safeSessionId(id), transcript },
    attendance: type === 'tool-use' || type === 'tool-failure' ? 'unknown' : attendanceOf(transcript ?? ''),
    cwd: stringOf(payload.cwd) || undefined,
    sessionFolder: env.CLAWLIKE_SESSION_FOLDER || undefined,
    // The terminal's sessions share a server, which outlives them.
    pid: NO_PROCESS,
    agent,
  };
  return { type, ...circumstances, ...facts } as HostEvent<Type>;
}
