import { isAbsolute, join, normalize, sep } from 'node:path';
import { fingerprint, head, shellWord } from '../base/text.ts';
import { redactMessage } from '../redact/redact.ts';
import type { Turn } from '../sessions/session-file.ts';
import { isEditTool, isShellTool } from '../sessions/tool-use.ts';
import { endsWithCall, escapeProse, GAP, renderCall, renderRelayed, withError } from '../sessions/turn-body.ts';
import { afterReply, beforePrompt, type ExpectedReply, type Expecting } from './expected-reply.ts';
import type { TranscriptEvent } from './transcripts.ts';

export interface OpenCall<TurnReference = Turn> {
  turn: TurnReference;
  ordinal: number;
  /** The file that the call changes if it succeeds. */
  edits?: string;
  commits?: boolean;
}

/** A session's turns while a transcript is being read into them. */
export interface Draft extends Expecting {
  calls: Map<string, OpenCall>;
  /** How many calls the last turn holds. */
  callCount: number;
  /** Whether a call was added last. Looking at the turn instead would copy all of its text each time. */
  isAfterCall?: boolean;
  files: Set<string>;
  commits: Set<string>;
  /** The host's id for each recent prompt, by `messageKey`. */
  messages: [key: string, id: string][];
  /** When other agents' messages came, in this reading. */
  messageTimes: Set<string>;
}

/** Enough to redact whole secrets before a call or an error is shortened. */
const REDACTED_SPAN = 20_000;
const RECENT_MESSAGES = 200;

export function emptyDraft(): Draft {
  return {
    turns: [],
    calls: new Map(),
    callCount: 0,
    files: new Set(),
    commits: new Set(),
    messages: [],
    messageTimes: new Set(),
    expected: [],
    overtaken: [],
  };
}

export const messageKey = (turn: Turn): string => fingerprint(turn.at + turn.body);

/** Adds one event. Paths inside one of `folders` are written relative to it, so that they mean the same in every clone. */
export function applyEvent(draft: Draft, event: TranscriptEvent, folders: string[], reported?: ExpectedReply): void {
  if (event.type === 'prompt') {
    if (!event.midTurn) beforePrompt(draft);
    compact(draft.turns.at(-1));
    const turn: Turn = { role: 'user', at: event.at, body: escapeProse(event.text) };
    if (event.scripted) turn.scripted = true;
    draft.turns.push(turn);
    if (event.message) draft.messages.push([messageKey(turn), event.message]);
    if (draft.messages.length > RECENT_MESSAGES) draft.messages.shift();
  } else if (event.type === 'reply') {
    const body = escapeProse(redactMessage(event.text));
    if (body === '') return;
    append(draft, event.at, body, false);
    afterReply(draft, reported);
  } else if (event.type === 'call') {
    const subject = redactMessage(head(subjectOf(event, folders), REDACTED_SPAN));
    const turn = append(draft, event.at, renderCall(event.tool, subject), true);
    const edits = isEditTool(event.tool) ? subject : undefined;
    draft.calls.set(event.id, { turn, ordinal: draft.callCount++, edits, commits: /\bgit\b/.test(subject) || undefined });
  } else if (event.type === 'relayed') {
    const [from, text] = [redactMessage(event.from), redactMessage(event.text).trim()];
    if (text !== '') append(draft, event.at, renderRelayed({ kind: event.kind, from, text }), false);
    if (event.kind === 'message') draft.messageTimes.add(event.at);
  } else if (event.type === 'result') applyResult(draft, event);
  else if (event.type === 'rewind') rewind(draft, event.message);
  else if (draft.turns.length > 0 && !draft.turns.at(-1)?.body.endsWith(GAP)) append(draft, event.at, GAP, false);
}

function rewind({ turns, messages }: Draft, message: string): void {
  const key = messages.findLast(([, id]) => id === message)?.[0];
  const first = key === undefined ? -1 : turns.findLastIndex((turn) => turn.role === 'user' && messageKey(turn) === key);
  for (const turn of first === -1 ? [] : turns.slice(first)) turn.rewound = true;
}

/** V8 keeps a string that was built by appending as a tree of its pieces, which doubles a long session's memory. A copy is flat. */
function compact(turn: Turn | undefined): void {
  if (turn?.role === 'assistant') turn.body = Buffer.from(turn.body, 'utf16le').toString('utf16le');
}

function applyResult(draft: Draft, { id, outcome, text }: TranscriptEvent & { type: 'result' }): void {
  const call = draft.calls.get(id);
  if (!call) return;
  draft.calls.delete(id);
  // `git commit` prints "[branch 1a2b3c4] subject", and a later command in the same call may still fail.
  for (const [, commit = ''] of call.commits ? text.matchAll(/^\[[^\]\n]{1,300} ([\da-f]{7,40})\] /gm) : [])
    draft.commits.add(commit);
  if (outcome !== 'ok') {
    call.turn.body = withError(
      call.turn.body,
      call.ordinal,
      outcome === 'failed' ? redactMessage(head(text, REDACTED_SPAN)) : undefined,
    );
  } else if (call.edits) draft.files.add(call.edits);
}

function append(draft: Draft, at: string, markdown: string, isCall: boolean): Turn {
  const last = draft.turns.at(-1);
  const { isAfterCall } = draft;
  draft.isAfterCall = isCall;
  if (last?.role === 'assistant') {
    last.body += (isCall && (isAfterCall ?? endsWithCall(last)) ? '\n' : '\n\n') + markdown;
    return last;
  }
  const turn: Turn = { role: 'assistant', at, body: markdown };
  draft.turns.push(turn);
  draft.callCount = 0;
  return turn;
}

/** As it would be written at the top of the project, which is where a session file's calls are replayed. */
function subjectOf({ tool, subject, cwd, ownFolder }: TranscriptEvent & { type: 'call' }, folders: string[]): string {
  const folder = ownFolder && cwd ? localPath(cwd, folders) : '.';
  const isBelow = folder !== '.' && !isAbsolute(folder) && subject !== '';
  if (isShellTool(tool)) return isBelow ? `cd ${shellWord(folder)} && ${subject}` : subject;
  const isRelative = isBelow && (isEditTool(tool) || tool === 'Read') && !isAbsolute(subject);
  return localPath(isRelative ? join(folder, subject) : subject, folders);
}

function localPath(subject: string, folders: string[]): string {
  if (!isAbsolute(subject)) return subject;
  const path = normalize(subject);
  const folder = folders.find((candidate) => `${path}${sep}`.startsWith(candidate + sep));
  return folder === undefined ? subject : path.slice(folder.length + 1) || '.';
}
