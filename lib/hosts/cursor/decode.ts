import { parseObject, recordOf, stringOf } from '../../base/json.ts';
import { NO_PROCESS } from '../../recording/open-sessions.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { exitError } from '../common/events.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import type { Entry } from '../common/transcript-file.ts';
import type { Circumstances, Environment, EventFacts, EventType, Host, HostEvent } from '../host.ts';
import { addNote } from './notes.ts';
import { callKey, readCall } from './tools.ts';
import { transcriptPath } from './transcripts.ts';

// The payloads are Cursor's own, also where it runs Claude Code's hooks.

const usesOf = ({ tool_name, tool_input }: Entry): ReturnType<typeof readCall>['uses'] =>
  stringOf(tool_name) ? readCall(stringOf(tool_name), tool_input).uses : [];

function failureOf({ tool_name, tool_output, error_message }: Entry): string {
  const { exitCode, output, stdout, stderr } = (tool_name === 'Shell' && parseObject(stringOf(tool_output))) || {};
  const printed = stringOf(output) || stringOf(stdout) + stringOf(stderr);
  return stringOf(error_message) || (Number(exitCode) ? exitError(exitCode, printed) : '');
}

const FACTS: { [Type in EventType]?: (payload: Entry) => EventFacts[Type] | undefined } = {
  'session-start': () => ({ start: 'new' }),
  prompt: ({ prompt }) => ({ text: stringOf(prompt).startsWith(OWN_PROMPT) ? '' : stringOf(prompt).trim() }),
  'tool-use': (payload) => (stringOf(payload.tool_name) ? { uses: usesOf(payload) } : undefined),
  // A denial is reported as a failure too, and holds a lesson's own words.
  'tool-failure': (payload) => ({
    tool: usesOf(payload)[0]?.name ?? '',
    error: payload.failure_type === 'permission_denied' || payload.is_interrupt ? '' : failureOf(payload),
  }),
  // A turn that has failed, or that the user has stopped, is not taken up again.
  'turn-end': ({ status, loop_count }) => ({ continued: status !== 'completed' || loop_count !== 0 }),
  'session-end': () => ({}),
};

export function decode<Type extends EventType>(type: Type, input: unknown, env: Environment): HostEvent<Type> | undefined {
  const payload = recordOf(input);
  const id = stringOf(payload.conversation_id) && safeSessionId(stringOf(payload.conversation_id));
  const facts = id ? FACTS[type]?.(payload) : undefined;
  if (!facts) return undefined;
  const folder = env.CURSOR_PROJECT_DIR || stringOf([payload.workspace_roots].flat()[0]) || undefined;
  const circumstances: Circumstances = {
    session: { host: 'cursor', id, transcript: stringOf(payload.transcript_path) || (folder && transcriptPath(folder, id)) },
    // Under -p no hook runs at a prompt or at the end of a turn.
    attendance: 'unknown',
    cwd: stringOf(payload.cwd) || folder,
    sessionFolder: folder,
    pid: NO_PROCESS,
  };
  return { type, ...circumstances, ...facts } as HostEvent<Type>;
}

export const supplement: Host['supplement'] = ({ type, session }, input) => {
  const payload = recordOf(input);
  if (type === 'prompt') addNote(session, stringOf(payload.prompt).trim());
  const failure = type === 'tool-failure' ? failureOf(payload) : '';
  for (const use of failure ? usesOf(payload) : []) addNote(session, callKey(use), failure);
};
