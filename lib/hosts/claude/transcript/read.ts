import { isRecord, recordOf, recordsOf, stringOf } from '../../../base/json.ts';
import { fingerprint, timestamp } from '../../../base/text.ts';
import type { TranscriptEvent } from '../../../recording/transcripts.ts';
import type { Relayed } from '../../../sessions/turn-body.ts';
import type { Clean } from '../../common/events.ts';
import { readJsonLines } from '../../common/json-lines.ts';
import { subjectOf } from '../../common/tool-input.ts';
import type { Entry } from '../../common/transcript-file.ts';
import { isAtLeast } from '../version.ts';
import { typedAnswers } from './answers.ts';
import { relayedInText, reportInResult, runsSubagent } from './other-agents.ts';
import { applyAttachment, applyOperation, applyPrompt, emptyQueue, type QueueState } from './prompt-queue.ts';
import { refusalReason } from './refusal.ts';
import { followChain, noRewinds, type RewindState, type Step } from './rewinds.ts';
import { splitPlan, typedText, withoutMachineTags } from './typed-text.ts';

/** Everything needed to go on reading from `offset`. It survives JSON. */
export interface ReaderState {
  offset: number;
  at: string;
  /** A fingerprint of each entry read so far, between line ends: some clients write the history again on resume. */
  seen: string;
  /** Each call that has no result yet, with the description that names a subagent's task. */
  openCalls: [id: string, tool: string, description: string][];
  queue: QueueState;
  rewinds: RewindState;
  /** How the client that wrote the last entry was started. */
  entrypoint?: string;
  chain: 'none' | 'warmup' | 'main';
  branch?: string;
  version?: string;
}

const MAX_OPEN_CALLS = 200;
const FEW_ENTRIES = 100;
/** `claude -p`, the Python SDK and the GitHub action. Editors and other apps with a person in front of them use the TypeScript one. */
const SCRIPTS = ['sdk-cli', 'sdk-py', 'claude-code-github-action'];

export function startReading(offset: number = 0): ReaderState {
  return { offset, at: '', seen: '\n', openCalls: [], queue: emptyQueue(), rewinds: noRewinds(), chain: 'none' };
}

/** Reads in file order, since following `parentUuid` loses parallel calls and all before a compaction. Advances `state`. */
export function* readTranscript(
  path: string,
  state: ReaderState,
  clean: Clean,
  until: number = Infinity,
): Generator<TranscriptEvent> {
  const [wasSeen, seen] = [memberTest(state.seen), new Set<string>()];
  for (const line of readJsonLines(path, state.offset)) {
    if (state.offset >= until) break;
    state.offset = line.end;
    if (line.lost) yield { type: 'gap', at: state.at };
    for (const entry of line.values) {
      const read = typeof entry.type === 'string' && Object.hasOwn(READERS, entry.type) ? READERS[entry.type] : undefined;
      const id = read && stringOf(entry.uuid) ? fingerprint(stringOf(entry.uuid)) : '';
      if (seen.has(id) || (id !== '' && wasSeen(id))) continue;
      if (read) trackEntry(state, entry);
      const isMain = entry.isSidechain !== true;
      const events = !read ? [] : isMain ? read(entry, state, clean) : readSidechain(entry, state, clean);
      // A result that comes again finds no open call, so it need not be remembered.
      if (id !== '' && (events.some(({ type }) => type !== 'result') || isQueuedPrompt(entry.attachment))) {
        seen.add(id);
      }
      const abandoned = isMain && followChain(state.rewinds, entry, stepOf(entry, events));
      if (abandoned) yield { type: 'rewind', at: state.at, message: abandoned };
      if (events.length === 0) continue;
      if (isMain) state.chain = 'main';
      if (events.some(({ type }) => type !== 'relayed'))
        state.queue.justTaken = entry.operation === 'remove' ? state.queue.absorbed.at(-1) : undefined;
      for (const event of events) {
        // Another agent's words are recorded as they are queued, and again as they are delivered or fetched.
        const print = event.type === 'relayed' && fingerprint(`${event.from}\n${event.text}`);
        if (print && (seen.has(print) || wasSeen(print))) continue;
        if (print) seen.add(print);
        yield event.type === 'prompt' && isScripted(entry, state) ? { ...event, scripted: true } : event;
      }
    }
  }
  // Appended one by one, the ids of a long transcript would take several times the memory.
  if (seen.size > 0) state.seen += `${[...seen].join('\n')}\n`;
}

function stepOf(entry: Entry, events: TranscriptEvent[]): Step {
  if (entry.type === 'assistant') return 'reply';
  if (entry.type !== 'user') return 'other';
  const prompt = events.findLast((event) => event.type === 'prompt' && !event.midTurn);
  // Some clients hang every shell command off the first one's caveat.
  if (prompt?.type === 'prompt')
    return prompt.text.startsWith('!') && !isAtLeast(stringOf(entry.version), '2.0.0') ? 'aside' : 'prompt';
  return events.some(({ type }) => type === 'result') ? 'aside' : 'other';
}

function isScripted(entry: Entry, { entrypoint }: ReaderState): boolean {
  if (isVouchedFor(isQueuedPrompt(entry.attachment) ? entry.attachment : entry)) return false;
  return entrypoint === undefined ? entry.promptSource === 'sdk' : SCRIPTS.includes(entrypoint);
}

/** A turn adds a few entries to thousands, and for so few, searching the text is quicker than making a set of it. */
function memberTest(lines: string): (id: string) => boolean {
  let asked = 0;
  let all: Set<string> | undefined;
  return (id) => {
    if (++asked > FEW_ENTRIES) all ??= new Set(lines.split('\n'));
    return all ? all.has(id) : lines.includes(`\n${id}\n`);
  };
}

const READERS: Record<string, (entry: Entry, state: ReaderState, clean: Clean) => TranscriptEvent[]> = {
  user: readUser,
  assistant: readAssistant,
  attachment: readAttachment,
  'queue-operation': readQueueOperation,
  system: (entry, state, clean) =>
    entry.subtype === 'local_command' && stringOf(entry.content).startsWith('<command-')
      ? midTurnPrompt(entry, state, clean(typedText(stringOf(entry.content))))
      : [],
};

function trackEntry(state: ReaderState, entry: Entry): void {
  const written = stringOf(entry.timestamp);
  // Cutting the usual form is many times quicker than parsing it.
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z$/.test(written)) state.at = `${written.slice(0, 19)}Z`;
  else if (!Number.isNaN(Date.parse(written))) state.at = timestamp(Date.parse(written));
  state.version = stringOf(entry.version) || state.version;
  state.entrypoint = stringOf(entry.entrypoint) || state.entrypoint;
  state.branch = stringOf(entry.gitBranch) || state.branch;
}

function readUser(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const blocks = blocksOf(recordOf(entry.message).content);
  const events = blocks.flatMap((block) => (block.type === 'tool_result' ? readResult(block, entry, state, clean) : []));
  const approved = splitPlan(textOf(blocks), entry.planContent !== undefined);
  if (approved) events.push({ type: 'reply', at: state.at, text: `The plan that the user approved:\n\n${approved.plan}` });
  const typed = approved?.feedback ?? (isFromPerson(entry) && !entry.planContent ? typedIn(blocks, entry) : '');
  const text = typed && clean(typed).trim();
  if (typed === '') return [...events, ...relayedBy(entry, blocks, state)];
  if (text === '' || text === state.queue.justTaken) return events;
  // Words beside a result were typed while allowing the call.
  if (blocks.some(({ type }) => type === 'tool_result')) return [...events, ...midTurnPrompt(entry, state, text)];
  const stranded = applyPrompt(state.queue, text).map(
    (queued): TranscriptEvent => ({ type: 'prompt', midTurn: true, ...queued }),
  );
  return [...events, ...stranded, { type: 'prompt', at: state.at, text, message: stringOf(entry.uuid) || undefined }];
}

function readResult(block: Entry, entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const [id, at] = [stringOf(block.tool_use_id), state.at];
  const text = textOf(blocksOf(block.content));
  const place = state.openCalls.findLastIndex(([other]) => other === id);
  const [, tool = '', description = ''] = (place === -1 ? undefined : state.openCalls.splice(place, 1)[0]) ?? [];
  if (block.is_error !== true) {
    const answers = tool === 'AskUserQuestion' ? clean(typedAnswers(entry.toolUseResult).join('\n\n')) : '';
    const reports = asEvents(reportInResult(tool, description, text, entry.toolUseResult), state);
    return [{ type: 'result', at, id, outcome: 'ok', text }, ...reports, ...midTurnPrompt(entry, state, answers)];
  }
  // An MCP server can word its error like a refusal. Newer clients mark the real ones.
  const forged = tool.startsWith('mcp__') && isAtLeast(state.version, '2.1.358') && entry.toolDenialKind === undefined;
  const reason = forged ? undefined : refusalReason(text, tool, state.version);
  if (reason !== undefined)
    return [{ type: 'result', at, id, outcome: 'rejected', text: '' }, ...midTurnPrompt(entry, state, clean(reason))];
  return [{ type: 'result', at, id, outcome: 'failed', text: withoutMachineTags(text).replace(/<\/?tool_use_error>/g, '') }];
}

function readAssistant(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  if (!isRecord(entry.message) || entry.isApiErrorMessage || entry.message.model === '<synthetic>') return [];
  return blocksOf(entry.message.content).flatMap((block): TranscriptEvent[] => {
    if (block.type === 'text') return [{ type: 'reply', at: state.at, text: stringOf(block.text) }];
    if (block.type !== 'tool_use') return [];
    const [id, tool] = [stringOf(block.id), stringOf(block.name)];
    const subject = subjectOf(block.input);
    if (state.openCalls.push([id, tool, runsSubagent(tool) ? clean(subject) : '']) > MAX_OPEN_CALLS) state.openCalls.shift();
    const background = tool === 'Monitor' || recordOf(block.input).run_in_background === true;
    const details = { ...(typeof entry.cwd === 'string' && { cwd: entry.cwd }), ...(background && { background }) };
    return [{ type: 'call', at: state.at, id, tool, subject, ...details }];
  });
}

function readAttachment(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const { attachment } = entry;
  if (!isQueuedPrompt(attachment)) return [];
  const blocks = blocksOf(attachment.prompt);
  const typed = isFromPerson(attachment) ? typedIn(blocks, attachment) : '';
  if (typed === '') return relayedBy(attachment, blocks, state);
  const text = clean(typed).trim();
  return text !== '' && applyAttachment(state.queue, text) ? midTurnPrompt(entry, state, text) : [];
}

function readQueueOperation(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  const typed = entry.content === undefined ? undefined : clean(typedIn(blocksOf(entry.content), entry)).trim();
  // Background tasks of some clients queue a line of JSON.
  const text = typed?.startsWith('{"task_id":') || (typed && !isFromPerson(entry)) ? '' : typed;
  const taken = midTurnPrompt(entry, state, applyOperation(state.queue, entry.operation, state.at, text) ?? '');
  // Older clients keep no other record of what arrives mid-turn.
  return entry.operation === 'enqueue' && text === '' ? relayedBy(entry, blocksOf(entry.content), state) : taken;
}

/** A subagent's work is left out of its parent's session. In a file of its own, the brief is an agent's words too. */
function readSidechain(entry: Entry, state: ReaderState, clean: Clean): TranscriptEvent[] {
  if (state.chain !== 'none') return [];
  if (entry.type === 'assistant') return readAssistant(entry, state, clean);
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
  if (entry.isMeta || entry.isCompactSummary || entry.isVisibleInTranscriptOnly || entry.sourceToolUseID) return false;
  if (isRecord(entry.origin)) return entry.origin.kind === 'human';
  return entry.promptSource !== 'system' && entry.commandMode !== 'task-notification' && entry.rowSource !== 'hook';
}

const isVouchedFor = ({ origin }: Entry): boolean => recordOf(origin).kind === 'human';

function relayedBy({ origin }: Entry, blocks: Entry[], state: ReaderState): TranscriptEvent[] {
  return asEvents(
    textsOf(blocks).flatMap((text) => relayedInText(text, origin)),
    state,
  );
}

const asEvents = (all: Relayed[], { at }: ReaderState): TranscriptEvent[] => all.map((one) => ({ type: 'relayed', at, ...one }));

function isQueuedPrompt(attachment: unknown): attachment is Entry {
  return isRecord(attachment) && attachment.type === 'queued_command';
}

function midTurnPrompt(entry: Entry, state: ReaderState, text: string): TranscriptEvent[] {
  if (text.trim() === '') return [];
  return [{ type: 'prompt', at: state.at, text, message: stringOf(entry.uuid) || undefined, midTurn: true }];
}

function typedIn(blocks: Entry[], entry: Entry): string {
  return textsOf(blocks)
    .map((text) => typedText(text, isVouchedFor(entry)))
    .filter(Boolean)
    .join('\n\n');
}

function blocksOf(content: unknown): Entry[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return recordsOf(content);
}

function textsOf(blocks: Entry[]): string[] {
  return blocks.flatMap((block) => (block.type === 'text' ? [stringOf(block.text)] : []));
}

const textOf = (blocks: Entry[]): string => textsOf(blocks).join('\n');
