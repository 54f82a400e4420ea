import { mkdirSync, readdirSync, renameSync, rmdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, failure } from './errors.ts';
import { remove, stat } from './files.ts';
import { isRunning, processSpace } from './processes.ts';
import { fingerprint } from './text.ts';
import { sleep, uptime } from './wait.ts';

// A lock is a folder that holds one file, named for its owner. Renaming onto a folder succeeds only if it is missing
// or empty, and deleting a dead owner's file cannot hit a live one's, so taking over after `kill -9` has no race.
// Lock libraries go by age alone, which would make a person wait out a killed process.

const HEARTBEAT_MS = 5_000;
const SILENT_MS = 120_000;
const STRANGER_MS = 10 * SILENT_MS;

export type Release = () => void;

export function tryLock(path: string): Release | undefined {
  for (const owner of owners(path)) {
    if (isAlive(path, owner)) return undefined;
    remove(join(path, owner));
  }
  const owner = `${process.pid}-${machine()}-${steadyNow()}-${Math.random().toString(36).slice(2)}`;
  const draft = join(dirname(path), `.${basename(path)}-${owner}`);
  try {
    mkdirSync(draft, { recursive: true });
    writeFileSync(join(draft, owner), '');
    renameSync(draft, path);
  } catch (error) {
    remove(draft);
    if (codeOf(error) === 'ENOTEMPTY' || codeOf(error) === 'EEXIST') return undefined;
    throw error;
  }
  const heartbeat = setInterval(() => touch(join(path, owner)), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    remove(join(path, owner));
    try {
      rmdirSync(path);
    } catch {
      // The next owner is already in it.
    }
  };
}

export async function withLock<T>(path: string, work: () => T | Promise<T>, waitMs: number = 20_000): Promise<T> {
  const end = uptime() + waitMs;
  for (let release = tryLock(path); ; release = tryLock(path)) {
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    if (uptime() > end) throw failure(`Another clawlike process still holds ${path}. Try again in a moment.`, 'busy');
    await sleep(10 + Math.random() * 20);
  }
}

export function isLocked(path: string): boolean {
  return owners(path).some((owner) => isAlive(path, owner));
}

function owners(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}

function isAlive(path: string, owner: string): boolean {
  const [pid = '', host, takenAt] = owner.split('-');
  const silence = Math.abs(Date.now() - (stat(join(path, owner))?.mtimeMs ?? 0));
  if (host !== machine()) return silence < SILENT_MS;
  // A live process that stays silent for this long is a stranger that was given the same id.
  // The wall clock alone cannot tell: it jumps when it is set, and when a laptop wakes.
  const held = steadyNow() - Number(takenAt);
  return isRunning(Number(pid)) && (silence < STRANGER_MS || (held >= 0 && held < STRANGER_MS));
}

/** Milliseconds on a clock that all of this machine's processes share, and that nobody can set. */
function steadyNow(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

/** A sandbox has the machine's name and other process ids, so there an owner can be judged only by its heartbeat. */
function machine(): string {
  return fingerprint(require('node:os').hostname() + processSpace());
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // The repository was deleted or moved under the worker.
  }
}
