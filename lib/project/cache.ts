import { utimesSync } from 'node:fs';
import { isWriteRefused, messageOf } from '../base/errors.ts';
import { readOwn, stat, writeAtomic } from '../base/files.ts';
import { parseJson } from '../base/json.ts';
import { fingerprint } from '../base/text.ts';
import { logError } from './log.ts';
import type { Project } from './project.ts';
import type { CacheName } from './state.ts';

// Set by the bundler, so that no release reads what another one derived.
export const BUILD = process.env.CLAWLIKE_BUILD ?? 'source';

export const cachePath = (project: Project, name: CacheName): string => `${project.cache}/${name}`;

/** A derived value, or `undefined` if it is missing, damaged or from another build. */
export function readCache<T>(project: Project, name: CacheName): T | undefined {
  const text = readOwn(cachePath(project, name)) ?? '';
  const split = text.indexOf('\n');
  const json = text.slice(split + 1);
  return text.slice(0, split) === seal(json) ? (parseJson(json) as T | undefined) : undefined;
}

export function writeCache(project: Project, name: CacheName, value: unknown): void {
  const json = JSON.stringify(value);
  writeCacheText(project, name, `${seal(json)}\n${json}`);
}

/** Everything works without the cache, only slower. In an agent's sandbox it is read-only, which is no fault. */
export function writeCacheText(project: Project, name: CacheName, text: string | Buffer, time?: Date): void {
  try {
    const path = cachePath(project, name);
    // Replacing a file makes some file systems flush it, which takes a millisecond.
    if (time && stat(path)?.isFile() && readOwn(path) === text) utimesSync(path, time, time);
    else writeAtomic(path, text, { mode: 0o600, time });
  } catch (error) {
    if (!isWriteRefused(error)) logError(project, 'cache', `cannot write to the cache: ${messageOf(error)}`);
  }
}

export function dropCache(project: Project, name: CacheName): void {
  if (stat(cachePath(project, name))?.size) writeCacheText(project, name, '');
}

/** A time that is before any change which a scan starting now could miss. File times come from a coarser clock. */
export function scanTime(): Date {
  // Elsewhere than on Linux, `find` may compare whole seconds.
  return new Date(Date.now() - (process.platform === 'linux' ? 10 : 1_010));
}

function seal(json: string): string {
  // Sampling both ends catches a cut or overwritten file without hashing megabytes in a hook.
  return `${BUILD} ${json.length} ${fingerprint(json.slice(0, 128) + json.slice(-128))}`;
}
