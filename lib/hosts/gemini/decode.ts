import { recordOf, stringOf } from '../../base/json.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { findClientProcess, isAtTerminal } from '../common/client-process.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import { type Entry, findLatest } from '../common/transcript-file.ts';
import type { Circumstances, Environment, EventFacts, EventType, HostEvent } from '../host.ts';
import { findBareContext } from './bare-context.ts';
import { textsOf } from './chats.ts';
import { ownWords } from './prompts.ts';
import { readShellResult, translate, useOf } from './tools.ts';

export const EVENT_NAMES: Partial<Record<EventType, string>> = {
  prompt: 'BeforeAgent',
  'tool-use': 'BeforeTool',
  'tool-failure': 'AfterTool',
  'turn-end': 'AfterAgent',
  'session-end': 'SessionEnd',
};

const PROGRAM = /(?:^|\/)gemini(?:\.js)?$|\/@google\/gemini-cli\//;
const HEADLESS_FLAG = /^(?:-[a-z]*p|--(?:prompt|acp|experimental-acp))(?:=.*)?$/s;

const callOf = ({ tool_name, tool_input, mcp_context }: Entry): ReturnType<typeof translate> =>
  translate(stringOf(tool_name), tool_input, mcp_context);

const FACTS: { [Type in EventType]?: (payload: Entry) => EventFacts[Type] | undefined } = {
  prompt: ({ prompt }) => ({ text: ownWords(stringOf(prompt)) }),
  'tool-use': (payload) => (stringOf(payload.tool_name) ? { uses: [useOf(callOf(payload), stringOf(payload.cwd))] } : undefined),
  'tool-failure': (payload) => {
    const { llmContent, error } = recordOf(payload.tool_response);
    // The client drops what is added to such a result, so whatever waits is kept for the next.
    if (error) return undefined;
    const { name } = callOf(payload);
    const { hasFailed, text } = readShellResult(name === 'Bash' ? stringOf(llmContent) : '');
    return { tool: name, error: hasFailed ? text : '' };
  },
  'turn-end': ({ stop_hook_active, transcript_path }) => ({
    continued: stop_hook_active === true || wasContinued(stringOf(transcript_path)),
  }),
  'session-end': () => ({}),
};

/** `stop_hook_active` is false again once the continued turn has called a tool. */
function wasContinued(chat: string): boolean {
  const opening = ({ type, content }: Entry): string | undefined =>
    type === 'user' ? textsOf(content).find((text) => text.startsWith(OWN_PROMPT) || ownWords(text)) : undefined;
  return findLatest(chat, opening)?.startsWith(OWN_PROMPT) ?? false;
}

function bareContextAt(type: EventType, chat: string): Circumstances['bareContext'] {
  const bare = type === 'prompt' || type === 'tool-use' ? findBareContext(chat) : undefined;
  if (type === 'prompt') return bare;
  // The client shortens tools' results, so an envelope that came with one only bridges the time until the next prompt.
  return bare?.start === 'continued' ? { ...bare, name: `${bare.name} in a turn` } : undefined;
}

export function decode<Type extends EventType>(type: Type, input: unknown, env: Environment): HostEvent<Type> | undefined {
  const payload = recordOf(input);
  const [id, transcript] = [stringOf(payload.session_id), stringOf(payload.transcript_path)];
  const facts = id && payload.hook_event_name === EVENT_NAMES[type] ? FACTS[type]?.(payload) : undefined;
  if (!facts) return undefined;
  const client = findClientProcess(PROGRAM);
  const isInCi = env.CI === 'true' || env.GITHUB_ACTIONS === 'true';
  const isAttended = !isInCi && isAtTerminal(client, HEADLESS_FLAG);
  const circumstances: Circumstances = {
    session: { host: 'gemini', id: safeSessionId(id), transcript: transcript || undefined },
    attendance: isAttended ? 'attended' : 'headless',
    cwd: stringOf(payload.cwd) || undefined,
    pid: client?.pid,
    bareContext: bareContextAt(type, transcript),
  };
  return { type, ...circumstances, ...facts } as HostEvent<Type>;
}
