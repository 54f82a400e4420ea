import { join } from 'node:path';
import { createOnce, listFolder, readState, remove, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { repositoryStorePath } from './store.ts';

// A place is a folder that has a memory on some branch, named by its path from the top: '' or 'web'. The clone keeps a list,
// so that a hook on a branch from before `init` knows without git that there is a memory to look for. See hooks/project.sh.

interface Noted {
  place: string;
  /** In seconds, as in a reflog. */
  since: number;
}

type Kept = 'place.json' | 'settings.json' | 'heard.json' | 'borrowed';

/** Where the clone keeps what it knows of a place. */
export function placePath(repository: Repository, place: string, name?: Kept): string {
  return repositoryStorePath(repository, 'places', `@${place.replaceAll('/', '%')}`, name ?? '');
}

/** A path in a place's memory, from the top. */
export const memoryPath = (place: string, name: string): string => join(place, '.clawlike', name);

export const isPlace = (repository: Repository, place: string): boolean =>
  stat(placePath(repository, place, 'place.json')) !== undefined;

export function notePlace(repository: Repository, place: string): void {
  try {
    const noted: Noted = { place, since: Math.floor(Date.now() / 1000) };
    if (!isPlace(repository, place)) createOnce(placePath(repository, place, 'place.json'), JSON.stringify(noted));
  } catch {
    // A read-only clone can still be read.
  }
}

export function forgetPlace(repository: Repository, place: string): void {
  remove(placePath(repository, place));
}

export const listPlaces = (repository: Repository): string[] => readPlaces(repository).map(({ place }) => place);

/** When clawlike first ran in any of these. What git did before that is history, and no decision. */
export function placeSince(repository: Repository, places: string[]): number {
  const times = readPlaces(repository).flatMap(({ place, since }) => (places.includes(place) ? since : []));
  return Math.min(Math.floor(Date.now() / 1000), ...times);
}

function readPlaces(repository: Repository): Noted[] {
  const folder = repositoryStorePath(repository, 'places');
  return listFolder(folder).flatMap((name) => readState<Noted>(join(folder, name, 'place.json')) ?? []);
}
