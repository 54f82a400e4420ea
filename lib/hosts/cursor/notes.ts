import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stat } from '../../base/files.ts';
import { cacheHome } from '../../base/homes.ts';
import { stringOf } from '../../base/json.ts';
import { fingerprint, head, timestamp } from '../../base/text.ts';
import type { SessionRef } from '../../sessions/session-ref.ts';
import { readJsonLines } from '../common/json-lines.ts';

// Cursor's transcripts have no times and no results, so hooks note when a prompt came and why a call failed. A note is found
// again by its turn and by the fingerprint of what it is about.

export interface Note {
  at: string;
  error?: string;
}

const [REDACTED_SPAN, MAX_ERROR] = [20_000, 4_000];

const notesPath = (id: string): string => join(cacheHome(), 'cursor', id);
const keyOf = (turn: number, about: string): string => `${turn} ${fingerprint(about)}`;

/** Where the turn starts that is under way at an offset. */
export function turnAt(transcript: string | undefined, offset: number): number {
  let start = 0;
  for (const { values, end } of transcript && stat(transcript)?.isFile() ? readJsonLines(transcript, 0) : []) {
    if (end > offset) break;
    if (values[0]?.type === 'turn_ended') start = end;
  }
  return start;
}

export function addNote({ id, transcript }: SessionRef, about: string, failure?: string): void {
  const { redactMessage }: typeof import('../../redact/redact.ts') = require('../../redact/redact.ts');
  const error = failure && head(redactMessage(head(failure, REDACTED_SPAN)), MAX_ERROR);
  const line = JSON.stringify({ key: keyOf(turnAt(transcript, Infinity), about), at: timestamp(), error });
  mkdirSync(dirname(notesPath(id)), { recursive: true });
  appendFileSync(notesPath(id), `${line}\n`, { mode: 0o600 });
}

/** Looks up a session's notes about something in a turn, in order. */
export function readNotes(id: string): (turn: number, about: string) => Note[] {
  const lines = stat(notesPath(id))?.isFile() ? [...readJsonLines(notesPath(id), 0)].flatMap(({ values }) => values) : [];
  return (turn, about) => {
    const wanted = keyOf(turn, about);
    return lines.filter(({ key }) => key === wanted).map(({ at, error }) => ({ at: stringOf(at), error: stringOf(error) }));
  };
}
