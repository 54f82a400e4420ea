import { isRecord } from '../base/errors.ts';
import { timestamp } from '../base/text.ts';
import { readJsonLines } from './json-lines.ts';
import { applyAttachment, applyOperation, applyPrompt, emptyQueue, type QueueState } from './prompt-queue.ts';
import { subjectOf, typedAnswers } from './tools.ts';
import { rejectionReason, splitPlan, typedText, withoutMachineTags } from './typed-text.ts';
import { isAtLeast } from './version.ts';

/** A conversation, free of any one host's format. Only the text of a prompt has been through `clean`. */
export type TranscriptEvent = { at: string } & (
  | { type: 'prompt'; text: string; message?: string }
  | { type: 'reply'; text: string }
  | { type: 'call'; id: string; tool: string; subject: string }
  | { type: 'result'; id: string; outcome: 'ok' | 'failed' | 'rejected'; text: string }
  | { type: 'gap' }
);

/** Everything needed to go on reading from `offset`. It survives JSON. */
export interface ReaderState {
  offset: number;
  at: string;
  /** Ids of the entries read so far: some clients write the history again on resume. */
  seen: string[];
  /** Open calls to MCP tools, whose errors are a stranger's words. */
  foreignCalls: string[];
  queue: QueueState;
  chain: 'none' | 'warmup' | 'main';
  branch?: string;
  version?: string;
}

type Entry = Record<string, unknown>;
type Clean = (text: string) => string;

export function startReading(offset: number = 0): ReaderState {
  return { offset, at: '', seen: [], foreignCalls: [], queue: emptyQueue(), chain: 'none' };
}

/** Reads in file order, since following `parentUuid` loses parallel calls and all before a compaction. Advances `state`. */
export function* readTranscript(path: string, state: ReaderState, clean: Clean): Generator<TranscriptEvent> {
  const seen = new Set(state.seen);
  for (const line of readJsonLines(path, state.offset)) {
    state.offset = line.end;
    if (line.lost) yield { type: 'gap', at: state.at };
    for (const entry of line.values) {
      const read = typeof entry.type === 'string' && Object.hasOwn(READERS, entry.type) ? READERS[entry.type] : undefined;
      const id = stringOf(entry.uuid);
      if (!read || seen.has(id)) continue;
      noteEntry(state, entry);
      const events = entry.isSidechain === true ? readSidechain(entry, state, clean) : read(entry, state, clean);
      if (events.length === 0) continue;
      if (entry.isSidechain !== true) state.chain = 'main';
      if (id !== '') {
        seen.add(id);
        state.seen.push(id);
      }
      yield* events;
    }
  }
}

const READERS: Record<string, (entry: Entry, state: ReaderState, clean: Clean) => TranscriptEvent[]> = {
  user: readUser,
  assistant: readAssistant,
  attachment: readAttachment,
  'queue-operation': readQueueOperation,
  system: (entry, state, clean) =>
    entry.subtype === 'local_command' && stringOf(entry.content).startsWith('<command-')
      ? prompt(entry, state, clean(typedText(stringOf(entry.content))))
      : [],
};

function noteEntry(state: ReaderState, entry: Entry): void {
  const time = Date.parse(stringOf(entry.timestamp));
  if (!Number.isNaN(time)) state.at = timestamp(time);
  state.version = stringOf(entry.version) || state.version;
  state.branch = stringOf(entry.gitBranch) || state.branch;
}

function readUser(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const blocks = blocksOf(isRecord(entry.message) ? entry.message.content : undefined);
  const events = blocks.flatMap((block) => (block.type === 'tool_result' ? readResult(block, entry, state, clean) : []));
  if (!isFromPerson(entry) || entry.isCompactSummary || entry.isVisibleInTranscriptOnly || entry.sourceToolUseID) return events;
  const approved = splitPlan(textOf(blocks));
  if (approved) events.push({ type: 'reply', at: state.at, text: `The plan that the user approved:\n\n${approved.plan}` });
  const text = clean(approved ? approved.feedback : entry.planContent ? '' : typedIn(blocks)).trim();
  if (text === '') return events;
  const stranded = applyPrompt(state.queue, text).map((queued): TranscriptEvent => ({ type: 'prompt', ...queued }));
  return [...events, ...stranded, ...prompt(entry, state, text)];
}

function readResult(block: Entry, entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const id = stringOf(block.tool_use_id);
  const text = textOf(blocksOf(block.content));
  const result = { type: 'result', at: state.at, id } as const;
  const foreign = state.foreignCalls.includes(id);
  if (foreign) state.foreignCalls = state.foreignCalls.filter((other) => other !== id);
  if (block.is_error !== true) {
    const answers = foreign ? '' : clean(typedAnswers(entry.toolUseResult).join('\n\n'));
    return [{ ...result, outcome: 'ok', text }, ...prompt(entry, state, answers)];
  }
  // An MCP server can word its error like a refusal. Newer clients mark the real ones.
  const forged = foreign && isAtLeast(state.version, '2.1.358') && entry.toolDenialKind === undefined;
  const reason = forged ? undefined : rejectionReason(text);
  if (reason !== undefined) return [{ ...result, outcome: 'rejected', text: '' }, ...prompt(entry, state, clean(reason))];
  return [{ ...result, outcome: 'failed', text: withoutMachineTags(text).replace(/<\/?tool_use_error>/g, '') }];
}

function readAssistant(entry: Entry, state: ReaderState): TranscriptEvent[] {
  if (!isRecord(entry.message) || entry.isApiErrorMessage || entry.message.model === '<synthetic>') return [];
  return blocksOf(entry.message.content).flatMap((block): TranscriptEvent[] => {
    if (block.type === 'text') return [{ type: 'reply', at: state.at, text: stringOf(block.text) }];
    if (block.type !== 'tool_use') return [];
    const [id, tool] = [stringOf(block.id), stringOf(block.name)];
    if (tool.startsWith('mcp__')) state.foreignCalls.push(id);
    return [{ type: 'call', at: state.at, id, tool, subject: subjectOf(block.input) }];
  });
}

function readAttachment(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const { attachment } = entry;
  if (!isRecord(attachment) || attachment.type !== 'queued_command' || !isFromPerson(attachment)) return [];
  const text = clean(typedIn(blocksOf(attachment.prompt))).trim();
  return text !== '' && applyAttachment(state.queue, text) ? prompt(entry, state, text) : [];
}

function readQueueOperation(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const typed = entry.content === undefined ? undefined : clean(typedIn(blocksOf(entry.content))).trim();
  // Background tasks of some clients queue a line of JSON.
  const text = typed?.startsWith('{"task_id":') ? '' : typed;
  return prompt(entry, state, applyOperation(state.queue, entry.operation, state.at, text) ?? '');
}

/** A subagent's work is left out of its parent's session. In a file of its own, the brief is an agent's words too. */
function readSidechain(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  if (state.chain !== 'none') return [];
  if (entry.type === 'assistant') return readAssistant(entry, state);
  if (entry.type !== 'user') return [];
  return readUser(entry, state, clean).flatMap((event): TranscriptEvent[] => {
    if (event.type !== 'prompt') return [event];
    if (event.text === 'Warmup') state.chain = 'warmup';
    return state.chain === 'warmup'
      ? []
      : [{ type: 'reply', at: event.at, text: `The brief for this subagent:\n\n${event.text}` }];
  });
}

function isFromPerson(entry: Entry): boolean {
  const machineOrigin = isRecord(entry.origin) && entry.origin.kind !== 'human';
  return !entry.isMeta && !machineOrigin && entry.promptSource !== 'system' && entry.commandMode !== 'task-notification';
}

function prompt(entry: Entry, state: ReaderState, text: string): TranscriptEvent[] {
  return text.trim() === '' ? [] : [{ type: 'prompt', at: state.at, text, message: stringOf(entry.uuid) || undefined }];
}

function blocksOf(content: unknown): Entry[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

function textsOf(blocks: Entry[]): string[] {
  return blocks.flatMap((block) => (block.type === 'text' ? [stringOf(block.text)] : []));
}

const textOf = (blocks: Entry[]): string => textsOf(blocks).join('\n');
const typedIn = (blocks: Entry[]): string => textsOf(blocks).map(typedText).filter(Boolean).join('\n\n');
const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');
