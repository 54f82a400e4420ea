import { closeSync, openSync, readSync } from 'node:fs';
import { fingerprint } from '../base/text.ts';
import type { ReaderState } from '../hosts/claude/transcript/read.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import type { Turn } from '../sessions/session-file.ts';
import { type Draft, messageKey, type OpenCall } from './draft.ts';

/** Where transcription stopped. It holds only for the transcript and the session file that it was made with. */
export interface Cursor {
  reader: ReaderState;
  transcriptPrint: string;
  turnsPrint: string;
  /** The file's turns up to here come from the transcript. What follows is provisional, and is made anew each time. */
  settled: { turns: number; lastLength: number };
  calls: [id: string, call: OpenCall<number>][];
  callCount: number;
  messages: Draft['messages'];
  expected: Draft['expected'];
  overtaken: Draft['overtaken'];
}

const SAMPLE = 4096;
const MAX_OPEN_CALLS = 200;

export function readCursor(project: Project, session: string): Cursor | undefined {
  return readCache<Cursor>(project, `cursors/${session}`);
}

export function writeCursor(project: Project, session: string, cursor: Cursor): void {
  writeCache(project, `cursors/${session}`, cursor);
}

export function makeCursor(transcript: string, reader: ReaderState, draft: Draft, written: Turn[]): Cursor {
  const open = [...draft.calls].slice(-MAX_OPEN_CALLS);
  return {
    reader,
    transcriptPrint: printTranscript(transcript, reader.offset),
    turnsPrint: printTurns(written),
    settled: { turns: draft.turns.length, lastLength: draft.turns.at(-1)?.body.length ?? 0 },
    calls: open.map(([id, call]) => [id, { ...call, turn: draft.turns.lastIndexOf(call.turn) }]),
    callCount: draft.callCount,
    messages: draft.messages,
    expected: draft.expected,
    overtaken: draft.overtaken,
  };
}

/** The draft as it stood at the cursor, unless the transcript or the session file has been changed by someone else. */
export function resumeDraft(cursor: Cursor, transcript: string, stored: Turn[]): Draft | undefined {
  if (cursor.turnsPrint !== printTurns(stored)) return undefined;
  if (cursor.transcriptPrint !== printTranscript(transcript, cursor.reader.offset)) return undefined;
  const turns = stored.slice(0, cursor.settled.turns).map((turn) => ({ ...turn }));
  const last = turns.at(-1);
  if (last) last.body = last.body.slice(0, cursor.settled.lastLength);
  const calls = cursor.calls.flatMap(([id, call]): [string, OpenCall][] => {
    const turn = turns[call.turn];
    return turn ? [[id, { ...call, turn }]] : [];
  });
  const { callCount, messages, expected, overtaken } = cursor;
  return { turns, calls: new Map(calls), callCount, files: new Set(), commits: new Set(), messages, expected, overtaken };
}

/** The host's id for a prompt, while the cache still knows it. */
export function messageId(project: Project, session: string, turn: Turn): string | undefined {
  return new Map(readCursor(project, session)?.messages).get(messageKey(turn));
}

function printTurns(turns: Turn[]): string {
  const lengths = turns.reduce((sum, { role, at, body }) => (Math.imul(sum, 31) + role.length + at.length + body.length) | 0, 0);
  return `${turns.length} ${lengths} ${turns[0]?.at} ${turns.at(-1)?.at}`;
}

/** Samples the start of the file and the bytes before `offset`. */
function printTranscript(path: string, offset: number): string {
  const file = openSync(path, 'r');
  try {
    const length = Math.min(SAMPLE, offset);
    const bytes = Buffer.alloc(2 * length);
    readSync(file, bytes, 0, length, 0);
    readSync(file, bytes, length, length, offset - length);
    return fingerprint(bytes.toString('latin1'));
  } finally {
    closeSync(file);
  }
}
