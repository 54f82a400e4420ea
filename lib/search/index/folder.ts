import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remove, writeAtomic } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { cachePath } from '../../project/cache.ts';
import { cacheOf, type Project } from '../../project/project.ts';
import { openSegment, type Segment } from './segment.ts';

const SUFFIX = '.segment';

/** Worktrees share their sessions, so they share the main checkout's index: a purge then has one index to clear. */
export function indexFolder(project: Project): string {
  return cachePath({ ...project, cache: cacheOf(project.mainRoot) }, 'search');
}

/** Only writers take it. Readers need none, because a segment appears whole and never changes. */
export function withIndexLock<T>(folder: string, work: () => T | Promise<T>, waitMs: number): Promise<T> {
  return withLock(`${folder}.lock`, work, waitMs);
}

/** Newest first, so that a merge which was cut short is not undone. */
export function openSegments(folder: string, damaged: string[] = []): Segment[] {
  try {
    const paths = listFolder(folder, SUFFIX).map((name) => join(folder, name));
    return paths.reverse().flatMap((path) => (damaged.includes(path) ? [] : (openSegment(path) ?? [])));
  } catch {
    return [];
  }
}

export function writeSegment(folder: string, bytes: Buffer): string {
  const path = join(folder, `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}${SUFFIX}`);
  writeAtomic(path, bytes, { mode: 0o600 });
  return path;
}

/** Needs the lock. Damaged segments and the drafts of a killed writer go too. */
export function keepOnly(folder: string, kept: string[]): void {
  const paths = new Set(kept);
  for (const name of readdirSync(folder)) if (!paths.has(join(folder, name))) remove(join(folder, name));
}

export function closeAll(segments: Segment[]): void {
  for (const segment of segments) segment.close();
}
