import { readFileSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { decodeText, encodeLike } from './encoding.ts';
import { failure } from './errors.ts';
import { assertNoSymlink, isInside, realPath, remove, stat, writeAtomic } from './files.ts';
import { findRepository } from './repository.ts';
import { MEGABYTE } from './units.ts';

/**
 * Reads a file that a person may have saved, in whatever encoding, as text with `\n` line ends.
 * With `within`, a symlink must lead to a file of the same type inside that folder.
 */
export const readTextFile = (path: string, limit: number, within?: string): string => decodeText(readSaved(path, limit, within));

/** Its bytes, as they are saved. */
export function readSaved(path: string, limit: number, within?: string): Buffer {
  if (within !== undefined) assertStaysWithin(path, within);
  const stats = statSync(path);
  if (!stats.isFile()) throw failure('it is not a regular file');
  if (stats.size > limit) throw failure(`it is larger than the limit of ${limit / MEGABYTE} MB; split or shorten it`);
  const bytes = readFileSync(path);
  if (/^(?:fffe0000|0000feff)$/.test(bytes.toString('hex', 0, 4))) throw failure('it is saved as UTF-32; save it as UTF-8');
  return bytes;
}

/** Applies `edit` to a file's text. The encoding, the line ends and every untouched line keep their bytes. */
export function editTextFile(path: string, edit: (text: string) => string): boolean {
  assertNoSymlink(path);
  const before = readBytes(path) ?? Buffer.alloc(0);
  const after = editedBytes(before, edit);
  if (after !== before) writeBytes(path, after);
  return after !== before;
}

export function editedBytes(bytes: Buffer, edit: (text: string) => string): Buffer {
  const before = decodeText(bytes);
  const after = edit(before);
  return after === before ? bytes : encodeLike(bytes, after);
}

export const readBytes = (path: string): Buffer | undefined => (stat(path)?.isFile() ? readFileSync(path) : undefined);

/** With no bytes, it removes the file. */
export function writeBytes(path: string, bytes: Buffer | undefined): void {
  if (bytes) writeAtomic(path, bytes, { drafts: draftsFor(path) });
  else remove(path);
}

/** A draft left among the memory's tracked files would be picked up by the user's next `git add -A`. */
function draftsFor(path: string): string | undefined {
  const repository = path.includes(`${sep}.clawlike${sep}`) ? findRepository(dirname(path)) : undefined;
  return repository && join(repository.commonDir, 'clawlike');
}

/** Whether a symlink takes this path out of the folder, or into git's own files. */
export function leadsOutside(path: string, folder: string): boolean {
  const real = realPath(path);
  return real !== path && (!isInside(folder, real) || `${real}${sep}`.includes(`${sep}.git${sep}`));
}

function assertStaysWithin(path: string, folder: string): void {
  const real = realPath(path);
  if (real !== path && (!real.endsWith(path.slice(path.lastIndexOf('.'))) || leadsOutside(path, folder))) {
    throw failure('it is a symlink that leaves the repository or leads to another type of file; replace it with a real file');
  }
}
