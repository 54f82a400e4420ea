import { join } from 'node:path';
import { readState, remove, writeState } from './files.ts';

export interface Backoff {
  failures: number;
  since: number;
  until: number;
  reason: string;
}

const FIRST_SECS = 60;
const LONGEST_SECS = 3_600;
const LONGEST_ASKED_SECS = 86_400;

/** The pause that is in force for `name`, if any. A clock that was set back does not prolong it. */
export function activeBackoff(folder: string, name: string): Backoff | undefined {
  const backoff = readState<Backoff>(fileOf(folder, name));
  return backoff && Date.now() < backoff.until && Date.now() >= backoff.since - 1_000 ? backoff : undefined;
}

/** Pauses for as long as the other side asked, or else for twice as long as the last time. */
export function recordFailure(folder: string, name: string, reason: string, askedSecs?: number): Backoff {
  const failures = (Number(readState<Backoff>(fileOf(folder, name))?.failures) || 0) + 1;
  const doubled = Math.min(LONGEST_SECS, FIRST_SECS * 2 ** (failures - 1));
  const asked = Math.min(askedSecs ?? 0, LONGEST_ASKED_SECS);
  const seconds = askedSecs !== undefined && failures === 1 ? asked : Math.max(asked, doubled);
  const backoff = { failures, since: Date.now(), until: Date.now() + seconds * 1000, reason };
  writeState(fileOf(folder, name), backoff);
  return backoff;
}

export function recordSuccess(folder: string, name: string): void {
  remove(fileOf(folder, name));
}

const fileOf = (folder: string, name: string): string => join(folder, 'backoff', `${name}.json`);
