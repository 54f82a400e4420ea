import { timestamp, unique } from '../base/text.ts';
import { undelivered } from '../hosts/claude/transcript/prompt-queue.ts';
import { type ReaderState, readTranscript, startReading } from '../hosts/claude/transcript/read.ts';
import { listField, textField } from '../markdown/frontmatter.ts';
import { redact } from '../redact/redact.ts';
import { SESSION_FORMAT, type Session, type Turn } from '../sessions/session-file.ts';
import { escapeProse } from '../sessions/turn-body.ts';
import { type Cursor, makeCursor, resumeDraft } from './cursor.ts';
import { applyEvent, type Draft, emptyDraft } from './draft.ts';
import { expectReply, withExpectedReplies } from './expected-reply.ts';
import { mergeTurns } from './merge.ts';

/** The last reply as Stop reported it, and how long the transcript was at that moment. */
export interface LastReply {
  text: string;
  size: number;
}

export interface TranscriptSource {
  transcript: string;
  /** The project's folders, against which paths are written. */
  folders: string[];
  reply?: LastReply;
}

export interface Transcription {
  session: Session;
  /** Absent when the session file holds more than the transcript, so that the next reading must start over. */
  cursor?: Cursor;
  /** The last reply is in the session but not yet in the transcript. */
  awaitsReply: boolean;
}

/** Brings a session up to date with its transcript. However the reading is split up, the result is the same. */
export function transcribe(stored: Session, cursor: Cursor | undefined, source: TranscriptSource): Transcription {
  const resumed = cursor && resumeDraft(cursor, source.transcript, stored.turns);
  const draft = resumed ?? emptyDraft();
  const reader = cursor && resumed ? cursor.reader : startReading();
  readInto(draft, reader, source);

  const lastRead = [draft.turns.at(-1), draft.turns.findLast(({ role }) => role === 'assistant')];
  const expected = draft.expected.map(({ body }) => body);
  if (!resumed) draft.turns = mergeTurns(stored.turns, draft.turns, expected);
  const endsAsRead =
    draft.turns.at(-1) === lastRead[0] && draft.turns.findLast(({ role }) => role === 'assistant') === lastRead[1];
  const turns = withQueuedPrompts(withExpectedReplies(draft), reader);
  return {
    session: { ...stored, fields: describe(stored, draft, reader, turns), turns },
    cursor: endsAsRead ? makeCursor(source.transcript, reader, draft, turns) : undefined,
    awaitsReply: expected.length > 0,
  };
}

function readInto(draft: Draft, reader: ReaderState, { transcript, folders, reply }: TranscriptSource): void {
  const reported = reply && { at: timestamp(), body: escapeProse(redact(reply.text)), size: reply.size };
  // The line's end may be all that was missing at that Stop.
  const isPastStop = (): boolean => reported !== undefined && reader.offset > reported.size + 1;
  let isNoted = isPastStop();
  if (reported && isNoted) expectReply(draft, reported, true);
  for (const event of readTranscript(transcript, reader, redact)) {
    if (reported && !isNoted && isPastStop()) {
      expectReply(draft, reported, false);
      isNoted = true;
    }
    applyEvent(draft, event, folders, reported);
  }
  if (reported && !isNoted) expectReply(draft, reported, false);
}

/** Prompts still in the host's queue were typed all the same, and may never be recorded again. */
function withQueuedPrompts(turns: Turn[], reader: ReaderState): Turn[] {
  const queued = undelivered(reader.queue).map(({ at, text }): Turn => ({ role: 'user', at, body: escapeProse(text) }));
  const isSaved = (prompt: Turn): boolean =>
    turns.some(({ role, at, body }) => role === 'user' && at >= prompt.at && body === prompt.body);
  return [...turns, ...queued.filter((prompt) => !isSaved(prompt))];
}

function describe({ id, fields, turns: stored }: Session, draft: Draft, reader: ReaderState, turns: Turn[]): Session['fields'] {
  const joined = (known: unknown, found: Set<string>): string[] | undefined => {
    const all = unique([...listField(known), ...found]);
    return all.length > 0 ? all : undefined;
  };
  const { format: _format, session: _session, started, branch, author, files, commits, ...others } = fields;
  return {
    format: SESSION_FORMAT,
    session: id,
    // A first turn that was provisional gives way to the real one, with its time.
    started: (textField(started) === stored[0]?.at ? undefined : textField(started)) ?? (turns[0]?.at || undefined),
    branch: reader.branch ? redact(reader.branch) : textField(branch),
    author,
    files: joined(files, draft.files),
    commits: joined(commits, draft.commits),
    ...others,
  };
}
