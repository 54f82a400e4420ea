import { dirname, join, relative, resolve } from 'node:path';
import { isInside, realPath, stat } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import type { Repository } from '../base/repository.ts';
import { ancestors, findRepository } from '../base/repository.ts';
import { placePath } from './places.ts';

export interface Project {
  /** The folder that holds `.clawlike/`. */
  root: string;
  /** The project's folder in the worktree being worked in. It differs from `root` when the memory is borrowed. */
  workFolder: string;
  /** The project's folder in the main checkout. */
  mainRoot: string;
  /** This checkout has no `.clawlike/`, and reads the main checkout's or a copy of another branch's. It writes to neither. */
  borrowed: false | 'checkout' | 'branch';
  /** The project's folder from the top of the repository. */
  place: string;
  /** The folders above `root` that have a memory too, the nearest first. This one adds to them. */
  above: string[];
  repository: Repository | undefined;
  /** Symlinks in the memory may not lead out of this folder. */
  boundary: string;
  context: string;
  lessons: string;
  /** The view of the sessions, in the main checkout so that it outlives any worktree. */
  sessions: string;
  store: string;
  cache: string;
  /** This machine is thrown away with all that is not pushed. Only a host can tell, so whoever has asked one sets it. */
  inCloud?: boolean;
}

/** Where to look for a project: `cwd` and the folders above it, unless that has strayed from the session's repository. */
export function foldersToSearch(cwd: string, sessionFolder?: string): { folders: string[]; repository: Repository | undefined } {
  let start = realPath(resolve(cwd));
  let repository = findRepository(start);
  if (sessionFolder) {
    const home = realPath(resolve(sessionFolder));
    const homeRepository = findRepository(home);
    const same = homeRepository ? homeRepository.commonDir === repository?.commonDir : !repository && isInside(home, start);
    if (!same) [start, repository] = [home, homeRepository];
  }
  return { folders: ancestors(start, repository?.top), repository };
}

/** The project whose files are checked out, here or in the main checkout. */
export function findCheckedOut({ folders, repository }: ReturnType<typeof foldersToSearch>): Project | undefined {
  const root = folders.find(hasMemory);
  if (root) return describeProject(root, root, repository);
  if (!repository) return undefined;
  const { top, mainTop } = repository;
  const inMain = (folder: string): string => join(mainTop, relative(top, folder));
  const workFolder = folders.find((folder) => hasMemory(inMain(folder)));
  return workFolder ? describeProject(inMain(workFolder), workFolder, repository) : undefined;
}

export function describeProject(root: string, workFolder: string, repository: Repository | undefined): Project {
  const borrowed = root !== workFolder && 'checkout';
  const place = relative(repository?.top ?? workFolder, workFolder);
  const mainRoot = repository ? join(repository.mainTop, place) : root;
  const boundary = (borrowed ? repository?.mainTop : repository?.top) ?? root;
  return {
    root,
    workFolder,
    mainRoot,
    borrowed,
    place,
    above: ancestors(root, boundary).slice(1).filter(hasMemory),
    repository,
    boundary,
    context: join(root, '.clawlike/context'),
    lessons: join(root, '.clawlike/lessons'),
    sessions: join(mainRoot, '.clawlike/sessions'),
    store: repository ? join(repository.commonDir, 'clawlike') : join(root, '.clawlike/local'),
    cache: cacheOf(root),
  };
}

/** The memory of a folder that has one only on another branch. */
export function describeBorrowed(folder: string, repository: Repository): Project {
  const own = describeProject(folder, folder, repository);
  return { ...own, borrowed: 'branch', context: join(placePath(repository, own.place, 'borrowed'), 'context') };
}

/** The context folder of a memory above the project's. */
export const contextOf = ({ repository }: Project, root: string): string =>
  repository && !hasMemory(root) ? describeBorrowed(root, repository).context : join(root, '.clawlike/context');

/** The cache mirrors the path, so that bash can find it without hashing. */
export const cacheOf = (root: string): string => join(cacheHome(), 'projects', root, '@');

export function hasMemory(folder: string): boolean {
  const context = join(folder, '.clawlike/context');
  return stat(context)?.isDirectory() === true && realPath(dirname(context)) === dirname(context);
}
