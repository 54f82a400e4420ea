import { isInside, listFolder, readOwn, realPath, stat } from '../base/files.ts';
import { ancestors, findRepository } from '../base/repository.ts';
import { MEGABYTE } from '../base/units.ts';
import { branchOut } from '../git/ref-files.ts';
import { hasMemory, type Project } from '../project/project.ts';
import type { Disk } from './call.ts';
import { noProgress, type Progress } from './progress.ts';
import type { Situation } from './situation.ts';

const MAX_READ = 8 * MEGABYTE;

export const DISK: Disk = {
  kindOf: (path) => (stat(path) ? (stat(path)?.isDirectory() ? 'folder' : 'file') : 'none'),
  textOf: (path) => (stat(path)?.isFile() && (stat(path)?.size ?? 0) <= MAX_READ ? readOwn(path) : undefined),
  list: (folder) => listFolder(folder),
};

/** Few calls need git, so that part is loaded when one does. */
const askGit = (): typeof import('./git-facts.ts') => require('./git-facts.ts');

/** The project as it is now. `progress` reads the session, if there is one. */
export function situationIn(
  project: Project,
  progress: (needs: string[], isHere: Situation['isHere']) => Progress = noProgress,
): Situation {
  const { repository } = project;
  const isHere = once((folder) => isProjects(project, realPath(folder)));
  const readings = once((needs) => progress(needs === '' ? [] : needs.split('\0'), isHere));
  const ignored = once((paths) => (repository ? askGit().ignoredAmong(repository, paths.split('\0')) : []));
  const inGit =
    repository &&
    ({
      taken: (step, call) => askGit().takenBy(step, call, DISK),
      generated: (done) => askGit().changedDuringTurn(repository, done),
      ignored: (paths) => ignored(paths.join('\0')),
    } satisfies Partial<Situation>);
  return {
    disk: DISK,
    isHere,
    branch: once((folder) => {
      const own = findRepository(realPath(folder)) ?? repository;
      return own && branchOut(own);
    }),
    progress: (needs) => readings(needs.join('\0')),
    ...inGit,
  };
}

function once<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

/** A folder that is nobody else's, such as /tmp, counts as the project's. */
function isProjects({ repository, workFolder }: Project, folder: string): boolean {
  if (isInside(workFolder, folder) || isInside(folder, workFolder)) return true;
  const other = findRepository(folder);
  if (other && other.commonDir !== repository?.commonDir) return false;
  const memory = ancestors(folder, other?.top).find(hasMemory);
  return !memory || isInside(memory, workFolder) || (other !== undefined && other.top !== repository?.top);
}
