import { basename, dirname, join } from 'node:path';
import { listFolder, realPath, remove } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import type { Project } from './project.ts';
import type { StateKind } from './state.ts';
import { STATE } from './state.ts';

/** A kind of state, with where this project keeps it. */
export interface LocatedKind extends StateKind {
  path: string;
}

export function locateState(project: Project): LocatedKind[] {
  const within = (place: 'store' | 'cache'): LocatedKind[] =>
    Object.entries<StateKind>(STATE[place]).map(([name, kind]) => ({ ...kind, path: join(project[place], name) }));
  // Outside git the store lies in the project, and nothing is removed through a symlink there.
  const isReal = ({ path }: LocatedKind): boolean => project.repository !== undefined || realPath(path) === path;
  return [...within('store').filter(isReal), ...within('cache')];
}

/** It has entries for the sessions of every project. */
const inUserCache = (): LocatedKind[] =>
  Object.entries<StateKind>(STATE['user cache']).map(([name, kind]) => ({ ...kind, path: join(cacheHome(), name) }));

/** Deletes what `goes` on this occasion: the sessions' own entries, and whatever was derived from all sessions. */
export function dropState(project: Project, occasion: NonNullable<StateKind['goes']>, sessions: string[]): void {
  dropKinds(
    [...locateState(project), ...inUserCache()].filter(({ goes }) => goes === occasion),
    sessions,
  );
}

/** Deletes what the cache has kept of these sessions' words. */
export function dropCachedWords(project: Project, sessions: string[]): void {
  dropKinds(
    [...locateState(project).filter(({ path }) => path.startsWith(project.cache)), ...inUserCache()].filter(
      ({ goes, words }) => goes && words,
    ),
    sessions,
  );
}

function dropKinds(kinds: LocatedKind[], sessions: string[]): void {
  dropEntries(kinds, sessions);
  for (const { path } of kinds.filter(({ perSession }) => perSession === undefined)) {
    const [folder, name] = [dirname(path), basename(path)];
    for (const file of listFolder(folder)) if (file === name || file.startsWith(`${name}.`)) remove(join(folder, file));
  }
}

export function dropEntries(kinds: LocatedKind[], sessions: string[]): void {
  for (const { path, perSession } of kinds) {
    for (const id of perSession === undefined ? [] : sessions) remove(join(path, id + perSession));
  }
}
