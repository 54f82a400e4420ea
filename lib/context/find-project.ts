import { relative } from 'node:path';
import { stat } from '../base/files.ts';
import { isPlace, notePlace } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import { describeBorrowed, findCheckedOut, foldersToSearch } from '../project/project.ts';
import { repositoryStorePath } from '../project/store.ts';

export interface Search {
  /** Where the session started. */
  sessionFolder?: string;
  /** Ask git even where this clone has never seen a memory. That is too slow for a hook. */
  thorough?: boolean;
}

/** The project for `cwd`. hooks/project.sh goes by the same rule. */
export function findProject(cwd: string, { sessionFolder, thorough }: Search = {}): Project | undefined {
  const where = foldersToSearch(cwd, sessionFolder);
  const { repository, folders } = where;
  const project = findCheckedOut(where);
  if (project && repository) notePlace(repository, project.place);
  if (project?.borrowed || !repository) return project;

  // A store from before there were places names none.
  const isUnlisted = stat(`${repository.commonDir}/clawlike`) && !stat(repositoryStorePath(repository, 'places'));
  const checkedOut = project ? [project.root, ...project.above] : [];
  const isLikely = (folder: string): boolean =>
    (!project && Boolean(thorough || isUnlisted)) || isPlace(repository, relative(repository.top, folder));
  const absent = folders.filter((folder) => !checkedOut.includes(folder) && isLikely(folder));
  if (absent.length === 0) return project;

  // In a monorepo a branch can be older than some of the memories, and have the others.
  const { borrowFromBranch }: typeof import('./borrow.ts') = require('./borrow.ts');
  const borrowed = borrowFromBranch(repository, absent, project);
  const [root, ...above] = folders.filter((folder) => checkedOut.includes(folder) || borrowed.includes(folder));
  const nearest = root === project?.root ? project : root && describeBorrowed(root, repository);
  return nearest ? { ...nearest, above } : undefined;
}
