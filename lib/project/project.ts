import { dirname, join, relative, resolve } from 'node:path';
import { isInside, realPath, stat } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import type { Repository } from '../base/repository.ts';
import { ancestors, findRepository } from '../base/repository.ts';

export interface Project {
  /** The folder that holds `.clawlike/`. */
  root: string;
  /** The project's folder in the worktree being worked in. It differs from `root` when the memory is borrowed. */
  workFolder: string;
  /** The project's folder in the main checkout. */
  mainRoot: string;
  /** This worktree has no `.clawlike/` and reads the main checkout's, where it must not commit. */
  borrowed: boolean;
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

/** The project for `cwd`, unless that has strayed from the repository in which the session started. */
export function findProject(cwd: string, sessionFolder?: string): Project | undefined {
  let start = realPath(resolve(cwd));
  let repository = findRepository(start);
  if (sessionFolder) {
    const home = realPath(resolve(sessionFolder));
    const homeRepository = findRepository(home);
    const same = homeRepository ? homeRepository.commonDir === repository?.commonDir : !repository && isInside(home, start);
    if (!same) [start, repository] = [home, homeRepository];
  }
  const folders = ancestors(start, repository?.top);
  const root = folders.find(hasMemory);
  if (root) return describeProject(root, root, repository);
  if (!repository) return undefined;
  const { top, mainTop } = repository;
  const inMain = (folder: string): string => join(mainTop, relative(top, folder));
  const workFolder = folders.find((folder) => hasMemory(inMain(folder)));
  return workFolder ? describeProject(inMain(workFolder), workFolder, repository) : undefined;
}

export function describeProject(root: string, workFolder: string, repository: Repository | undefined): Project {
  const borrowed = root !== workFolder;
  const mainRoot = repository ? join(repository.mainTop, relative(repository.top, workFolder)) : root;
  return {
    root,
    workFolder,
    mainRoot,
    borrowed,
    repository,
    boundary: (borrowed ? repository?.mainTop : repository?.top) ?? root,
    context: join(root, '.clawlike/context'),
    lessons: join(root, '.clawlike/lessons'),
    sessions: join(mainRoot, '.clawlike/sessions'),
    store: repository ? join(repository.commonDir, 'clawlike') : join(root, '.clawlike/local'),
    cache: cacheOf(root),
  };
}

/** The cache mirrors the path, so that bash can find it without hashing. */
export const cacheOf = (root: string): string => join(cacheHome(), 'projects', root, '@');

function hasMemory(folder: string): boolean {
  const context = join(folder, '.clawlike/context');
  return stat(context)?.isDirectory() === true && realPath(dirname(context)) === dirname(context);
}
