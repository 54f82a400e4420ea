import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HALF_WRITTEN, realPath, stat } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import { DAY } from '../base/units.ts';
import { cachePath } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { locateState } from '../project/state-files.ts';
import { belongsElsewhere } from '../sessions/home.ts';

export interface Leftover {
  path: string;
  bytes: number;
}

/** What nothing will read again: traces of sessions that have no file, half-written files, and the caches of deleted projects. */
export function findLeftovers(project: Project, sessions: Set<string>, before: number): Leftover[] {
  const orphans = locateState(project).flatMap(({ path, perSession, goes }) => {
    if (perSession === undefined || goes !== 'with-session') return [];
    const isInUse = (id: string): boolean => sessions.has(id) || belongsElsewhere(project, id);
    const isOrphan = (name: string): boolean => !isInUse(basename(name, perSession)) && !HALF_WRITTEN.test(name);
    return entries(path).flatMap(({ name }) => (isOrphan(name) ? join(path, name) : []));
  });
  // A session that has only just started has traces and no file yet.
  const settled = Date.now() - DAY;
  const untouchedSince = (time: number) => (path: string) => (stat(path)?.mtimeMs ?? time) < Math.min(time, settled);
  return [
    ...[...orphans, cachePath(project, 'log.jsonl.1')].filter(untouchedSince(before)),
    ...[project.cache, project.store, project.sessions].flatMap(draftsIn).filter(untouchedSince(settled)),
    ...abandonedCaches().filter(untouchedSince(before)),
  ].map((path) => ({ path, bytes: sizeOf(path) }));
}

function draftsIn(folder: string): string[] {
  return entries(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? draftsIn(path) : HALF_WRITTEN.test(entry.name) ? path : [];
  });
}

/** The cache mirrors each project's path, and keeps its files in a folder named `@` there. */
export function abandonedCaches(mirror: string = join(realPath(cacheHome()), 'projects'), root: string = '/'): string[] {
  return entries(mirror)
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => {
      if (name !== '@') return abandonedCaches(join(mirror, name), join(root, name));
      return stat(join(root, '.clawlike')) ? [] : join(mirror, name);
    });
}

function sizeOf(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() ? entries(path).reduce((sum, { name }) => sum + sizeOf(join(path, name)), 0) : (stats?.size ?? 0);
}

/** A symlink counts as empty, so that nothing is removed through one. */
function entries(folder: string): Dirent[] {
  try {
    return lstatSync(folder).isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}
