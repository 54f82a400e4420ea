import { listFolder, readOwn, stat, writeAtomic } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { offSwitch, storePath } from '../project/store.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { readRef } from '../sessions/session-ref.ts';
import type { Transcripts } from './transcripts.ts';

// The host goes on writing its transcripts while memory is off. A session that was off has a mark, and nothing is read from
// its transcript up to the position at which memory came back.

/** Three lines: the host, the transcript and the position. hooks/off.sh writes the first two, which say that it is still off. */
interface Mark {
  session: SessionRef | undefined;
  position: number;
}

const CLOCK_SLACK_MS = 60_000;

function readMark(project: Project, id: string): Mark | undefined {
  const [host, transcript, position = ''] = readOwn(storePath(project, 'unheard', id))?.split('\n') ?? [];
  if (host === undefined) return undefined;
  return { session: readRef({ host, session: id, transcript }), position: /^\d+$/.test(position) ? Number(position) : Infinity };
}

function writeMark(project: Project, { host, id, transcript = '' }: SessionRef, position: number): void {
  writeAtomic(storePath(project, 'unheard', id), `${host}\n${transcript}\n${position}\n`);
}

export const hasUnheardPart = (project: Project, id: string): boolean => readMark(project, id) !== undefined;

/** The position from which a transcript may be read: `Infinity` while memory is off for it. */
export function heardFrom(project: Project, transcripts: Transcripts, session: SessionRef): number {
  const offSince = stat(offSwitch(project))?.mtimeMs;
  if (offSince !== undefined && (transcripts.revision(session)?.changed ?? 0) >= offSince) return Infinity;
  return readMark(project, session.id)?.position ?? 0;
}

/** The same for a transcript that is read from its start, which may be a fork's and open with a copy of another's. */
export function firstHeardFrom(project: Project, transcripts: Transcripts, session: SessionRef): number {
  return heardFrom(project, transcripts, session) || endOfInherited(project, transcripts, session);
}

/** A hook runs for this session, so what follows may be recorded. */
export function hearAgain(project: Project, transcripts: Transcripts, session: SessionRef): void {
  if (readMark(project, session.id)?.position !== Infinity) return;
  writeMark(project, session, transcripts.revision(session)?.position ?? 0);
}

/** Keeps out all that these transcripts hold so far. */
export function markUnheard(project: Project, transcripts: Transcripts, sessions: SessionRef[]): void {
  for (const session of sessions.filter(({ id }) => readMark(project, id)?.position !== Infinity)) {
    writeMark(project, session, transcripts.revision(session)?.position ?? 0);
  }
}

/** A fork gets a mark of its own once it is known as one, since the transcript that it copied may be deleted first. */
export function settleHeardFrom(project: Project, transcripts: Transcripts, session: SessionRef): number {
  const position = firstHeardFrom(project, transcripts, session);
  if (position > 0 && position < Infinity && !readMark(project, session.id)) writeMark(project, session, position);
  return position;
}

/** Where the first prompt starts that is not a copy of one typed while memory was off. */
function endOfInherited(project: Project, transcripts: Transcripts, session: SessionRef): number {
  const ids = listFolder(storePath(project, 'unheard'));
  const [opening] = ids.length > 0 ? promptsOf(transcripts, session) : [];
  const unheard = new Set<string>();
  for (const id of opening ? ids : []) {
    const { session: other, position = 0 } = readMark(project, id) ?? {};
    // What had ended before this one's first prompt cannot have been copied into it.
    if (!other || (transcripts.revision(other)?.changed ?? -Infinity) < (Date.parse(opening?.at ?? '') || 0) - CLOCK_SLACK_MS)
      continue;
    for (const { key, after } of promptsOf(transcripts, other)) {
      if (after >= position) break;
      unheard.add(key);
    }
  }
  if (unheard.size === 0) return 0;
  let end = 0;
  for (const { key, after, midTurn } of promptsOf(transcripts, session)) {
    if (unheard.has(key)) end = Infinity;
    else if (end === Infinity && !midTurn) end = after;
  }
  return Math.min(end, transcripts.revision(session)?.position ?? 0);
}

/** `after` is the position of the event before the prompt. A copy keeps a prompt's id and time. */
function* promptsOf(
  transcripts: Transcripts,
  session: SessionRef,
): Generator<{ key: string; at: string; after: number; midTurn?: boolean }> {
  const reader = transcripts.read(session);
  let after = 0;
  for (const event of reader.events((text) => text)) {
    if (event.type === 'prompt')
      yield { key: `${event.message} ${event.at} ${event.text}`, at: event.at, after, midTurn: event.midTurn };
    after = reader.position();
  }
}
