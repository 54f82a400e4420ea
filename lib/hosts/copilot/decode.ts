import { recordOf, stringOf } from '../../base/json.ts';
import { NO_PROCESS } from '../../recording/open-sessions.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { findClientProcess, isAtTerminal } from '../common/client-process.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import { type Entry, findLatest } from '../common/transcript-file.ts';
import type { Circumstances, EventFacts, EventType, HostEvent } from '../host.ts';
import { shellFailure } from './read.ts';
import { usesOf } from './tools.ts';
import { lastCompaction, transcriptPath } from './transcripts.ts';

// The wiring uses Claude Code's names for events, which get payloads in its style. Only SubagentStart's stays in Copilot's own.

const HEADLESS_FLAG = /^(?:-[a-z]*p|--(?:prompt|acp|server|headless)(?:=.*)?)$/s;

const FACTS: { [Type in EventType]?: (payload: Entry, transcript: string) => EventFacts[Type] | undefined } = {
  // On resume the talk is back, and the earlier envelope is not.
  'session-start': ({ source }) => ({ start: source === 'resume' ? 'continued' : 'new' }),
  'subagent-start': () => ({}),
  prompt: ({ prompt, agent_id }, transcript) => ({
    text: agent_id || isFromHook(stringOf(prompt), transcript) ? '' : stringOf(prompt).trim(),
  }),
  'tool-use': ({ tool_name, tool_input, cwd }) =>
    stringOf(tool_name) ? { uses: usesOf(stringOf(tool_name), tool_input, stringOf(cwd)) } : undefined,
  'tool-failure': ({ tool_name, tool_input, tool_result, error, cwd }) => {
    const name = stringOf(tool_name);
    if (stringOf(error)) return { tool: usesOf(name, tool_input, stringOf(cwd))[0]?.name ?? name, error: stringOf(error) };
    const failure = /bash$/i.test(name) ? shellFailure(stringOf(recordOf(tool_result).text_result_for_llm)) : undefined;
    return failure === undefined ? undefined : { tool: SHELL_TOOL, error: failure };
  },
  'turn-end': ({ agent_id, stop_hook_active }) => (agent_id ? undefined : { continued: stop_hook_active === true }),
  'session-end': () => ({}),
};

/** A Stop hook's reason comes back as a prompt. */
function isFromHook(prompt: string, transcript: string): boolean {
  const reasonAt = ({ type, data }: Entry): string | undefined => {
    const { hookType, output } = recordOf(data);
    return type === 'user.message'
      ? ''
      : type === 'hook.end' && hookType === 'agentStop'
        ? stringOf(recordOf(output).reason)
        : undefined;
  };
  return prompt.startsWith(OWN_PROMPT) || findLatest(transcript, reasonAt) === prompt;
}

export function decode<Type extends EventType>(type: Type, input: unknown): HostEvent<Type> | undefined {
  const payload = recordOf(input);
  const agent = stringOf(payload.agent_id) || undefined;
  const typed = stringOf(payload.parent_agent_id) || stringOf(payload.session_id) || stringOf(payload.sessionId);
  if (!typed) return undefined;
  const id = safeSessionId(typed);
  const transcript = stringOf(payload.transcript_path) || transcriptPath(id);
  const facts = FACTS[type]?.(payload, transcript);
  if (!facts) return undefined;
  const client =
    type === 'tool-use' || type === 'tool-failure' ? undefined : findClientProcess(/(?:^|\/)copilot$|\/@github\/copilot[^/]*\//);
  const isAttended = isAtTerminal(client, HEADLESS_FLAG);
  const compaction = !agent && (type === 'prompt' || type === 'tool-use') ? lastCompaction(transcript) : undefined;
  const circumstances: Circumstances = {
    session: { host: 'copilot', id, transcript },
    attendance: client ? (isAttended ? 'attended' : 'headless') : 'unknown',
    cwd: stringOf(payload.cwd) || undefined,
    // One process can hold several sessions at a time.
    pid: NO_PROCESS,
    agent,
    time: Date.parse(stringOf(payload.timestamp)) || undefined,
    bareContext: compaction === undefined ? undefined : { name: compaction, start: 'continued' },
  };
  return { type, ...circumstances, ...facts } as HostEvent<Type>;
}
