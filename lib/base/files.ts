import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { codeOf, failure } from './errors.ts';
import { parseJson } from './json.ts';

export interface WriteOptions {
  mode?: number;
  /** The modification time, where bash compares it with other files'. */
  time?: Date;
  /** Where the file is written before it is moved into place, and so where a killed process leaves it. */
  drafts?: string;
}

/** The name of a file that `writeAtomic` has not finished, with the id of the process that was writing it. */
export const HALF_WRITTEN = /^\.(\d+)-[a-z\d]*\.tmp$/;

/** Readers see the old file or the new one, never half of it. A symlink at `path` is replaced, not followed. */
export function writeAtomic(path: string, content: string | Buffer, options: WriteOptions = {}): void {
  const { mode = stat(path)?.mode, time, drafts } = options;
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(drafts ?? dirname(path), `.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(draft, content, { flag: 'wx', mode });
    if (time) utimesSync(draft, time, time);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    // The other folder may be missing, read-only or on another disk.
    if (drafts === undefined) throw error;
    writeAtomic(path, content, { mode, time });
  }
}

/** Creates a file unless it exists. Of several racing callers, exactly one gets `true`. */
export function createOnce(path: string, content: string = ''): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** A worker may be writing there, and `rmSync`'s own retries do not look for new files. */
function removeFolder(path: string, triesLeft: number = 50): void {
  try {
    rmSync(path, { force: true, recursive: true });
  } catch (error) {
    if (codeOf(error) !== 'ENOTEMPTY' || triesLeft === 0) throw error;
    removeFolder(path, triesLeft - 1);
  }
}

export function remove(path: string): void {
  // `rmSync` loads a module of its own, which a missing or plain file does not need.
  const stats = lstatOrNothing(path);
  if (stats?.isDirectory()) removeFolder(path);
  else if (stats) {
    try {
      unlinkSync(path);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
}

/** Whether anything has this name, a broken symlink included. */
export const isTaken = (path: string): boolean => lstatOrNothing(path) !== undefined;

function lstatOrNothing(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function stat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Changes whenever the file does, even if its modification time is put back. */
export function signature(path: string): string {
  const stats = stat(path);
  return stats ? `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}` : '';
}

/** The sorted names in a folder that end in `suffix`, without hidden ones. A missing folder is empty. */
export function listFolder(folder: string, suffix: string = ''): string[] {
  if (!existsSync(folder)) return [];
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith('.') && name.toLowerCase().endsWith(suffix))
      .sort();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** One of clawlike's own small files, or `undefined` when it cannot be read. */
export function readOwn(path: string): string | undefined {
  try {
    // Looking first is quicker than the error for a missing file.
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** State that clawlike wrote itself. A damaged file counts as a missing one. */
export function readState<T extends object>(path: string): T | undefined {
  const value = parseJson(readOwn(path) ?? 'null');
  return typeof value === 'object' && value !== null ? (value as T) : undefined;
}

export function writeState(path: string, value: object): void {
  writeAtomic(path, `${JSON.stringify(value)}\n`);
}

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** Resolves the symlinks in a path whose end need not exist yet. */
export function realPath(path: string): string {
  try {
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It went away just now.
  }
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** A cloned repository can hold a symlink to anywhere, so nothing in it is written through one. */
export function assertNoSymlink(path: string): void {
  if (realPath(path) !== path) {
    throw failure(
      `${path} is reached through a symlink, which clawlike does not follow. Replace the link with a real one.`,
      'refused',
    );
  }
}

/** Changes whenever the file does. It is `signature` as a hash, because thousands of those strings take time. */
export function stampOf(stats: Stats | undefined): number {
  if (!stats) return 0;
  return mix(mix(mix(mix(1, stats.ctimeMs * 1000), stats.mtimeMs * 1000), stats.size), stats.ino);
}

function mix(hash: number, value: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ value, 0x5bd1e995);
}

/** Whether this `.gitignore` hides all of its folder. The last pattern decides, and git reads none through a symlink. */
export function ignoresAll(path: string): boolean {
  const stats = lstatOrNothing(path);
  const lines = stats?.isFile() && stats.size < 4096 ? (readOwn(path) ?? '').split(/\r?\n/) : [];
  return lines.findLast((line) => line !== '' && !line.startsWith('#')) === '*';
}
