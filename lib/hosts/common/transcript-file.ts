import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from '../../base/files.ts';
import { fingerprint } from '../../base/text.ts';
import { MEGABYTE } from '../../base/units.ts';
import type { PastTranscript, Revision } from '../../recording/transcripts.ts';
import { type HostId, type SessionRef, safeSessionId } from '../../sessions/session-ref.ts';
import { readJsonLines } from './json-lines.ts';

// For a transcript that is a file of JSON lines which only grows. A position in it is a number of bytes.

export type Entry = Record<string, unknown>;

const SAMPLE = 4096;
const LATEST_BYTES = 2 * MEGABYTE;
/** The last reply is usually near the end, unless a large tool result follows it. */
const LOOK_BACKS = [48 * 1024, MEGABYTE, 8 * MEGABYTE];

export function revisionOfFile({ transcript }: SessionRef): Revision | undefined {
  const stats = transcript === undefined ? undefined : stat(transcript);
  return stats?.isFile() ? { position: stats.size, changed: stats.mtimeMs } : undefined;
}

export const pastFile = (host: HostId, id: string, path: string, cwd: string | undefined): PastTranscript => ({
  host,
  id: safeSessionId(id),
  transcript: path,
  cwd,
  changed: stat(path)?.mtimeMs ?? 0,
});

export const changedSince = (since: number, paths: string[]): string[] =>
  paths.filter((path) => (stat(path)?.mtimeMs ?? -1) >= since);

/** Where the last few turns start. */
export const latestOffset = (path: string): number => Math.max(0, (stat(path)?.size ?? 0) - LATEST_BYTES);

/** Nothing if the file cannot be read. */
export function firstEntry(path: string): Entry | undefined {
  try {
    for (const { values } of stat(path)?.isFile() ? readJsonLines(path, 0) : []) return values[0];
  } catch {
    // It is then nobody's transcript.
  }
  return undefined;
}

export function findLatest<T>(transcript: string, pick: (entry: Entry) => T | undefined): T | undefined {
  const stats = stat(transcript);
  for (const back of stats?.isFile() ? LOOK_BACKS : []) {
    const start = Math.max(0, (stats?.size ?? 0) - back);
    let latest: T | undefined;
    for (const line of readJsonLines(transcript, start)) for (const entry of line.values) latest = pick(entry) ?? latest;
    if (latest !== undefined || start === 0) return latest;
  }
  return undefined;
}

/** Samples the start of the file and the bytes before `offset`. */
export function fingerprintUpTo(path: string, offset: number): string {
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
