import { isAbsolute, relative } from 'node:path';
import { isInside } from '../base/files.ts';
import { redact } from '../base/redact.ts';
import { fingerprint, head } from '../base/text.ts';
import { EDIT_TOOLS } from '../host/tools.ts';
import type { TranscriptEvent } from '../host/transcript.ts';
import type { Turn } from './session-file.ts';
import { endsWithCall, escapeProse, renderCall, withError } from './turn-body.ts';

export interface OpenCall<TurnReference = Turn> {
  turn: TurnReference;
  ordinal: number;
  /** The file that the call changes if it succeeds. */
  edits?: string;
  commits?: boolean;
}

/** A reply that Stop reported and the transcript does not hold yet. */
export interface ExpectedReply {
  at: string;
  body: string;
}

/** A session's turns while a transcript is being read into them. */
export interface Draft {
  turns: Turn[];
  calls: Map<string, OpenCall>;
  /** How many calls the last turn holds. */
  callCount: number;
  files: Set<string>;
  commits: Set<string>;
  /** The host's id for each recent prompt, by `messageKey`. */
  messages: [key: string, id: string][];
  expected?: ExpectedReply;
  /** The first prompt that came while a reply was still expected. */
  overtakenBy?: Turn;
}

const GAP = '_(A part of the transcript could not be read: it is damaged, or one entry is over 12 MB.)_';
/** Enough to redact whole secrets before a call or an error is shortened. */
const REDACTED_SPAN = 20_000;
const RECENT_MESSAGES = 200;

export function emptyDraft(): Draft {
  return { turns: [], calls: new Map(), callCount: 0, files: new Set(), commits: new Set(), messages: [] };
}

export const messageKey = (turn: Turn): string => fingerprint(turn.at + turn.body);

/** Adds one event. Paths inside one of `folders` are written relative to it, so that they mean the same in every clone. */
export function applyEvent(draft: Draft, event: TranscriptEvent, folders: string[]): void {
  if (event.type === 'prompt') {
    const turn: Turn = { role: 'user', at: event.at, body: escapeProse(event.text) };
    draft.turns.push(turn);
    if (draft.expected) draft.overtakenBy ??= turn;
    if (event.message) draft.messages = [...draft.messages.slice(1 - RECENT_MESSAGES), [messageKey(turn), event.message]];
  } else if (event.type === 'reply') {
    const body = escapeProse(redact(event.text));
    if (body !== '') append(draft, event.at, body, false);
    if (draft.expected && endsWithReply(draft.turns, draft.expected))
      [draft.expected, draft.overtakenBy] = [undefined, undefined];
  } else if (event.type === 'call') {
    const subject = redact(head(event.tool === 'Bash' ? event.subject : localPath(event.subject, folders), REDACTED_SPAN));
    const turn = append(draft, event.at, renderCall(event.tool, subject), true);
    const edits = EDIT_TOOLS.includes(event.tool) ? subject : undefined;
    draft.calls.set(event.id, { turn, ordinal: draft.callCount++, edits, commits: /\bgit\b/.test(subject) || undefined });
  } else if (event.type === 'result') applyResult(draft, event);
  else if (draft.turns.length > 0 && !draft.turns.at(-1)?.body.endsWith(GAP)) append(draft, event.at, GAP, false);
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
      outcome === 'failed' ? redact(head(text, REDACTED_SPAN)) : undefined,
    );
  } else if (call.edits) draft.files.add(call.edits);
}

/** Settles an expected reply that the transcript has moved on without: it belongs before the prompt that overtook it. */
export function placeOvertakenReply(draft: Draft): void {
  const { expected, overtakenBy, turns } = draft;
  draft.overtakenBy = undefined;
  const place = overtakenBy ? turns.indexOf(overtakenBy) : -1;
  const before = turns[place - 1];
  // After a finished reply, the prompt is the one that was being answered: it was flushed late too.
  if (!expected || !before || (before.role === 'assistant' && !endsWithCall(before))) return;
  if (before.role === 'assistant') before.body += `\n\n${expected.body}`;
  else turns.splice(place, 0, { role: 'assistant', ...expected });
  draft.expected = undefined;
}

export function endsWithReply(turns: Turn[], reply: ExpectedReply): boolean {
  const last = turns.at(-1);
  const squash = (text: string): string => text.replace(/[\s\\]+/g, '');
  return last?.role === 'assistant' && squash(last.body.slice(-2 * reply.body.length - 200)).endsWith(squash(reply.body));
}

/** The turns with an expected reply at their end. The draft stays as it is, since the transcript may yet bring it. */
export function withExpectedReply({ turns, expected }: Draft): Turn[] {
  const last = turns.at(-1);
  if (!expected || endsWithReply(turns, expected)) return turns;
  if (last?.role !== 'assistant') return [...turns, { role: 'assistant', ...expected }];
  return [...turns.slice(0, -1), { ...last, body: `${last.body}\n\n${expected.body}` }];
}

function append(draft: Draft, at: string, markdown: string, isCall: boolean): Turn {
  const last = draft.turns.at(-1);
  if (last?.role === 'assistant') {
    last.body += (isCall && endsWithCall(last) ? '\n' : '\n\n') + markdown;
    return last;
  }
  const turn: Turn = { role: 'assistant', at, body: markdown };
  draft.turns.push(turn);
  draft.callCount = 0;
  return turn;
}

function localPath(subject: string, folders: string[]): string {
  const folder = isAbsolute(subject) ? folders.find((candidate) => isInside(candidate, subject)) : undefined;
  return folder === undefined ? subject : relative(folder, subject) || '.';
}
