import { timestamp, unique } from '../base/text.ts';
import { listField, textField } from '../markdown/frontmatter.ts';
import { redactMessage } from '../redact/redact.ts';
import { SESSION_FORMAT, type Session, type Turn } from '../sessions/session-file.ts';
import type { HostId, SessionRef } from '../sessions/session-ref.ts';
import { escapeProse } from '../sessions/turn-body.ts';
import { underTodaysRules, withoutMistakenPrompts } from './changed-rules.ts';
import { type Cursor, fitsTurns, makeCursor, resumeDraft } from './cursor.ts';
import { applyEvent, type Draft, emptyDraft } from './draft.ts';
import { expectReply, withExpectedReplies } from './expected-reply.ts';
import { mergeTurns } from './merge.ts';
import type { TranscriptReader, Transcripts } from './transcripts.ts';

/** The last reply as Stop reported it, and the transcript's position at that moment. */
export interface LastReply {
  text: string;
  size: number;
}

export interface TranscriptSource {
  transcripts: Transcripts;
  session: SessionRef;
  /** The project's folders, against which paths are written. */
  folders: string[];
  reply?: LastReply;
  /** What the transcript holds before this position was said while memory was off. */
  from?: number;
  /** A person types the prompts that reach the host through a script. */
  fromScripts?: boolean;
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
  const reader = source.transcripts.read(source.session, cursor && fitsTurns(cursor, stored.turns) ? cursor.reader : undefined);
  const resumed = cursor && reader.isResumed ? resumeDraft(cursor, stored.turns) : undefined;
  const draft = resumed ?? emptyDraft();
  readInto(draft, reader, source);

  const lastRead = [draft.turns.at(-1), draft.turns.findLast(({ role }) => role === 'assistant')];
  const expected = draft.expected.map(({ body }) => body);
  if (!resumed)
    draft.turns = mergeTurns(underTodaysRules(withoutMistakenPrompts(stored.turns, draft), draft.turns), draft.turns, expected);
  const endsAsRead =
    draft.turns.at(-1) === lastRead[0] && draft.turns.findLast(({ role }) => role === 'assistant') === lastRead[1];
  const turns = withQueuedPrompts(withExpectedReplies(draft), reader);
  markReplies(turns);
  return {
    session: { ...stored, fields: describe(stored, draft, source.session.host, reader, turns), turns },
    cursor: endsAsRead ? makeCursor(reader, draft, turns) : undefined,
    awaitsReply: expected.length > 0,
  };
}

function readInto(draft: Draft, reader: TranscriptReader, { folders, reply, from = 0, fromScripts }: TranscriptSource): void {
  reader.skipTo(from);
  const reported =
    !reply || (from > 0 && reply.size <= from)
      ? undefined
      : { at: timestamp(), body: escapeProse(redactMessage(reply.text)), size: reply.size };
  // The line's end may be all that was missing at that Stop.
  const isPastStop = (): boolean => reported !== undefined && reader.position() > reported.size + 1;
  let isExpected = isPastStop();
  if (reported && isExpected) expectReply(draft, reported, true);
  for (const event of reader.events(redactMessage)) {
    if (reported && !isExpected && isPastStop()) {
      expectReply(draft, reported, false);
      isExpected = true;
    }
    applyEvent(draft, fromScripts && event.type === 'prompt' ? { ...event, scripted: false } : event, folders, reported);
  }
  if (reported && !isExpected) expectReply(draft, reported, false);
}

function markReplies(turns: Turn[]): void {
  turns.forEach((turn, index) => {
    const prompt = turn.role === 'assistant' ? turns[index - 1] : undefined;
    if (prompt?.rewound) turn.rewound = true;
    if (prompt?.scripted) turn.scripted = true;
  });
}

/** Prompts still in the host's queue were typed all the same, and may never be recorded again. */
function withQueuedPrompts(turns: Turn[], reader: TranscriptReader): Turn[] {
  const queued = reader.queued().map(({ at, text }): Turn => ({ role: 'user', at, body: escapeProse(text) }));
  const isSaved = (prompt: Turn): boolean =>
    turns.some(({ role, at, body }) => role === 'user' && at >= prompt.at && body === prompt.body);
  return turns.concat(queued.filter((prompt) => !isSaved(prompt)));
}

function describe(
  { id, fields, turns: stored }: Session,
  draft: Draft,
  host: HostId,
  reader: TranscriptReader,
  turns: Turn[],
): Session['fields'] {
  const joined = (known: unknown, found: Set<string>): string[] | undefined => {
    const all = unique([...listField(known), ...found]);
    return all.length > 0 ? all : undefined;
  };
  const [latestBranch, ranOn] = [reader.branch(), reader.ranOn?.()];
  const {
    format: _format,
    session: _session,
    host: _host,
    service,
    model,
    started,
    branch,
    author,
    files,
    commits,
    ...others
  } = fields;
  return {
    format: SESSION_FORMAT,
    session: id,
    host,
    service: ranOn?.service ? redactMessage(ranOn.service) : textField(service),
    model: ranOn?.model ? redactMessage(ranOn.model) : textField(model),
    // A first turn that was provisional gives way to the real one, with its time.
    started: (textField(started) === stored[0]?.at ? undefined : textField(started)) ?? (turns[0]?.at || undefined),
    branch: latestBranch ? redactMessage(latestBranch) : textField(branch),
    author,
    files: joined(files, draft.files),
    commits: joined(commits, draft.commits),
    ...others,
  };
}
