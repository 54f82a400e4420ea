import { listField, textField } from '../base/frontmatter.ts';
import { redact } from '../base/redact.ts';
import { timestamp, unique } from '../base/text.ts';
import { undelivered } from '../host/prompt-queue.ts';
import { type ReaderState, readTranscript, startReading } from '../host/transcript.ts';
import { type Cursor, makeCursor, resumeDraft } from './cursor.ts';
import { applyEvent, type Draft, emptyDraft, endsWithReply, placeOvertakenReply, withExpectedReply } from './draft.ts';
import { mergeTurns } from './merge.ts';
import { SESSION_FORMAT, type Session, type Turn } from './session-file.ts';
import { escapeProse } from './turn-body.ts';

/** The last reply as Stop reported it, and how long the transcript was at that moment. */
export interface LastReply {
  text: string;
  size: number;
}

export interface Source {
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
export function transcribe(stored: Session, cursor: Cursor | undefined, source: Source): Transcription {
  const resumed = cursor && resumeDraft(cursor, source.transcript, stored.turns);
  const draft = resumed ?? emptyDraft();
  const reader = cursor && resumed ? cursor.reader : startReading();
  readInto(draft, reader, source);

  const lastRead = draft.turns.at(-1);
  if (!resumed) draft.turns = mergeTurns(stored.turns, draft.turns);
  const turns = withQueuedPrompts(withExpectedReply(draft), reader);
  return {
    session: { ...stored, fields: describe(stored, draft, reader, turns), turns },
    cursor: draft.turns.at(-1) === lastRead ? makeCursor(source.transcript, reader, draft, turns) : undefined,
    awaitsReply: draft.expected !== undefined,
  };
}

function readInto(draft: Draft, reader: ReaderState, { transcript, folders, reply }: Source): void {
  let reported = reply;
  // Another run may have read past the moment of that Stop already.
  const lookBack = reply && reader.offset > reply.size ? 4 : 1;
  const expectReported = (): void => {
    const expected = { at: timestamp(), body: escapeProse(redact(reported?.text ?? '')) };
    const recent = draft.turns.slice(-lookBack).filter(({ role }) => role === 'assistant');
    const known = lookBack > 1 ? recent.some(({ body }) => body.includes(expected.body)) : endsWithReply(recent, expected);
    if (expected.body !== '' && !known && draft.expected?.body !== expected.body) {
      placeOvertakenReply(draft);
      draft.turns = withExpectedReply(draft);
      draft.expected = expected;
    }
    reported = undefined;
  };
  for (const event of readTranscript(transcript, reader, redact)) {
    if (reported && reader.offset > reported.size + 1) expectReported();
    applyEvent(draft, event, folders);
  }
  if (reported) expectReported();
  placeOvertakenReply(draft);
}

/** Prompts still in the host's queue were typed all the same, and may never be recorded again. */
function withQueuedPrompts(turns: Turn[], reader: ReaderState): Turn[] {
  const queued = undelivered(reader.queue).map(({ at, text }): Turn => ({ role: 'user', at, body: escapeProse(text) }));
  const recent = turns.slice(-queued.length);
  return [...turns, ...queued.filter((prompt) => !recent.some(({ at, body }) => at === prompt.at && body === prompt.body))];
}

function describe({ id, fields }: Session, draft: Draft, reader: ReaderState, turns: Turn[]): Session['fields'] {
  const joined = (known: unknown, found: Set<string>): string[] | undefined => {
    const all = unique([...listField(known), ...found]);
    return all.length > 0 ? all : undefined;
  };
  const { format: _format, session: _session, started, branch, author, files, commits, ...others } = fields;
  return {
    format: SESSION_FORMAT,
    session: id,
    started: textField(started) ?? (turns[0]?.at || undefined),
    branch: reader.branch ? redact(reader.branch) : textField(branch),
    author,
    files: joined(files, draft.files),
    commits: joined(commits, draft.commits),
    ...others,
  };
}
