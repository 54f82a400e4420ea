import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import type { Turn } from '../sessions/session-file.ts';
import { type Draft, emptyDraft, messageKey, type OpenCall } from './draft.ts';
import type { TranscriptReader } from './transcripts.ts';

/** Where transcription stopped. It holds only for the transcript and the session file that it was made with. */
export interface Cursor {
  /** The host's own cursor, and the position at which that stands. */
  reader: unknown;
  position: number;
  turnsPrint: string;
  /** The file's turns up to here come from the transcript. What follows is provisional, and is made anew each time. */
  settled: { turns: number; lastLength: number };
  calls: [id: string, call: OpenCall<number>][];
  callCount: number;
  messages: Draft['messages'];
  expected: Draft['expected'];
  overtaken: Draft['overtaken'];
}

const MAX_OPEN_CALLS = 200;

export function readCursor(project: Project, session: string): Cursor | undefined {
  return readCache<Cursor>(project, `cursors/${session}`);
}

export function writeCursor(project: Project, session: string, cursor: Cursor): void {
  writeCache(project, `cursors/${session}`, cursor);
}

export function makeCursor(reader: TranscriptReader, draft: Draft, written: Turn[]): Cursor {
  const open = [...draft.calls].slice(-MAX_OPEN_CALLS);
  return {
    reader: reader.cursor(),
    position: reader.position(),
    turnsPrint: printTurns(written),
    settled: { turns: draft.turns.length, lastLength: draft.turns.at(-1)?.body.length ?? 0 },
    calls: open.map(([id, call]) => [id, { ...call, turn: draft.turns.lastIndexOf(call.turn) }]),
    callCount: draft.callCount,
    messages: draft.messages,
    expected: draft.expected,
    overtaken: draft.overtaken,
  };
}

/** False once the session file has been changed by someone else. */
export function fitsTurns(cursor: Cursor, stored: Turn[]): boolean {
  return cursor.turnsPrint === printTurns(stored);
}

/** The draft as it stood at the cursor. It takes the turns over, since there may be tens of thousands to copy. */
export function resumeDraft(cursor: Cursor, stored: Turn[]): Draft {
  const turns = stored.slice(0, cursor.settled.turns);
  const last = turns.pop();
  if (last) turns.push({ ...last, body: last.body.slice(0, cursor.settled.lastLength) });
  const calls = cursor.calls.flatMap(([id, call]): [string, OpenCall][] => {
    const turn = turns[call.turn];
    return turn ? [[id, { ...call, turn }]] : [];
  });
  const { callCount, messages, expected, overtaken } = cursor;
  return { ...emptyDraft(), turns, calls: new Map(calls), callCount, messages, expected, overtaken };
}

/** The host's id for a prompt, while the cache still knows it. */
export function messageId(project: Project, session: string, turn: Turn): string | undefined {
  return new Map(readCursor(project, session)?.messages).get(messageKey(turn));
}

function printTurns(turns: Turn[]): string {
  const lengths = turns.reduce((sum, { role, at, body }) => (Math.imul(sum, 31) + role.length + at.length + body.length) | 0, 0);
  return `${turns.length} ${lengths} ${turns[0]?.at} ${turns.at(-1)?.at}`;
}
