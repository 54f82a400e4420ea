import { recordOf, stringOf } from '../../base/json.ts';
import { fingerprint } from '../../base/text.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import { type Clean, callsOf, exitError, resultsOf } from '../common/events.ts';
import type { LineFormat, Reading } from '../common/line-transcripts.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import { subjectOf } from '../common/tool-input.ts';
import type { Entry } from '../common/transcript-file.ts';
import { usesOf } from './tools.ts';

/** Subagents write in their session's file. An id with this ending reads their lines in place of the session's own. */
export const SUBAGENTS = '_subagents';

interface OpenCall {
  id: string;
  /** How many calls it stands for in the session. */
  parts: number;
  isShell: boolean;
  /** A command that is still running there. */
  shell?: string;
}

interface EventsState {
  ofSubagents: boolean;
  cwd: string;
  open: OpenCall[];
  /** The fingerprint of the reason with which a Stop hook has just asked for another turn. */
  stopReason?: string;
}

type State = Reading & EventsState;

const MAX_OPEN = 200;
const EXITED = /\n?<(?:shellId: (\S+) completed|exited) with exit code (-?\d+)>\s*$/;
const STILL_RUNNING = /<[^<>]*\bshellId: ([\w.-]+)[^<>]*>\s*$/;
const FEEDBACK = /\b(?:User feedback|following feedback):\s*(.+)$/is;

/** A command's output in the form in which lessons know errors. Nothing unless it has failed. */
export function shellFailure(text: string): string | undefined {
  const code = Number(EXITED.exec(text.slice(-300))?.[2]);
  return code ? exitError(code, text.replace(EXITED, '')) : undefined;
}

const READERS: Record<string, (data: Entry, state: State, clean: Clean) => TranscriptEvent[]> = {
  'session.start': readContext,
  'session.resume': readContext,
  'session.context_changed': (data, state) => readContext({ context: data }, state),
  'session.usage_record': ({ usage }, state) => {
    const { isByok, model, interactionType } = recordOf(usage);
    if (interactionType === 'conversation-agent')
      state.ranOn = { service: isByok ? 'own-endpoint' : 'github', model: stringOf(model) };
    return [];
  },
  'hook.end': ({ hookType, output }, state) => {
    const reason = hookType === 'agentStop' ? stringOf(recordOf(output).reason) : '';
    if (reason) state.stopReason = fingerprint(reason.trim());
    return [];
  },
  'user.message': readPrompt,
  'assistant.message': ({ content }, { at }) => (stringOf(content) ? [{ type: 'reply', at, text: stringOf(content) }] : []),
  'tool.execution_start': readCall,
  'tool.execution_complete': readResult,
  'system.notification': ({ kind }, state) => {
    const { shellId, exitCode } = recordOf(kind);
    return typeof exitCode === 'number'
      ? endShell(state, stringOf(shellId), exitCode ? exitError(exitCode, '') : undefined, '')
      : [];
  },
};

export const eventsFormat: LineFormat<EventsState> = {
  start: ({ id }) => ({ ofSubagents: id.endsWith(SUBAGENTS), cwd: '', open: [] }),
  read({ type, data, agentId }, state, clean) {
    const name = stringOf(type);
    if (!Object.hasOwn(READERS, name) || (Boolean(agentId) !== state.ofSubagents && !name.startsWith('session.'))) return [];
    return READERS[name]?.(recordOf(data), state, clean) ?? [];
  },
};

function readContext({ context }: Entry, state: State): TranscriptEvent[] {
  state.cwd = stringOf(recordOf(context).cwd) || state.cwd;
  state.branch = stringOf(recordOf(context).branch) || state.branch;
  return [];
}

function readPrompt(
  { content, source, delivery, messageId, isAutopilotContinuation }: Entry,
  state: State,
  clean: Clean,
): TranscriptEvent[] {
  const written = stringOf(content).trim();
  if (state.stopReason === fingerprint(written)) {
    state.stopReason = undefined;
    return [];
  }
  // A skill's text and another agent's message have a source.
  if (written.startsWith(OWN_PROMPT) || (source && source !== 'user') || isAutopilotContinuation || state.ofSubagents) return [];
  const text = clean(written).trim();
  const midTurn = delivery === 'steering' || undefined;
  return text ? [{ type: 'prompt', at: state.at, text, message: stringOf(messageId) || undefined, midTurn }] : [];
}

function readCall(
  { toolCallId, toolName, arguments: input, mcpServerName, mcpToolName }: Entry,
  state: State,
): TranscriptEvent[] {
  const [id, own] = [stringOf(toolCallId), stringOf(toolName)];
  // Looking at a running command is no call of its own.
  if (own === 'read_bash' || own === 'report_intent') return [];
  const name = mcpServerName && mcpToolName ? `mcp__${stringOf(mcpServerName)}__${stringOf(mcpToolName)}` : undefined;
  const uses = name ? [{ name, kind: 'other', paths: [] }] : usesOf(own, input, state.cwd);
  if (state.open.push({ id, parts: uses.length, isShell: uses[0]?.kind === 'shell' }) > MAX_OPEN) state.open.shift();
  const located = uses.map((use) => ({ ...use, cwd: state.cwd || undefined }));
  return callsOf(state.at, id, located, uses[0]?.kind === 'edit' ? '' : subjectOf(input));
}

function readResult(
  { toolCallId, success, result, error, shellExecution }: Entry,
  state: State,
  clean: Clean,
): TranscriptEvent[] {
  const text = stringOf(recordOf(result).content);
  const { exitCode } = recordOf(shellExecution);
  const exited = EXITED.exec(text.slice(-300));
  const known = state.open.find(({ id }) => id === toolCallId);
  const ended = !known && exited?.[1] ? endShell(state, exited[1], shellFailure(text), text) : [];
  if (ended.length > 0) return ended;
  // A reading may begin between a call and its result.
  const call = known ?? { id: stringOf(toolCallId), parts: 1, isShell: exited !== null || STILL_RUNNING.test(text.slice(-1000)) };
  if (success === true && call.isShell && !exited && exitCode === undefined) {
    // Its result comes when the command ends, if anything tells of that.
    call.shell = STILL_RUNNING.exec(text.slice(-1000))?.[1];
    return [];
  }
  if (success === true)
    return end(
      state,
      call,
      call.isShell ? (shellFailure(text) ?? (exitCode ? exitError(exitCode, text) : undefined)) : undefined,
      text,
    );
  const { message, code } = recordOf(error);
  if (code !== 'rejected') return end(state, call, stringOf(message), '');
  state.open = state.open.filter((other) => other !== call);
  const said = clean(FEEDBACK.exec(stringOf(message))?.[1] ?? '').trim();
  const feedback: TranscriptEvent[] = said ? [{ type: 'prompt', at: state.at, text: said, midTurn: true }] : [];
  return [...resultsOf(state.at, call.id, call.parts, 'rejected', ''), ...feedback];
}

function endShell(state: State, shell: string, failure: string | undefined, text: string): TranscriptEvent[] {
  const call = state.open.findLast((open) => open.shell === shell);
  return call ? end(state, call, failure, text) : [];
}

function end(state: State, call: OpenCall, failure: string | undefined, text: string): TranscriptEvent[] {
  state.open = state.open.filter((other) => other !== call);
  return resultsOf(state.at, call.id, call.parts, failure === undefined ? 'ok' : 'failed', failure ?? text);
}
