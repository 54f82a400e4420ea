import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readOwn, remove, signature, stat, writeAtomic } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { fingerprint, unique } from '../base/text.ts';
import { MEGABYTE } from '../base/units.ts';
import { peekGit } from '../git/git.ts';
import { filesOf, peekBlobs, peekObjects } from '../git/objects.ts';
import { refFiles } from '../git/ref-files.ts';
import { peekMergeBase, peekTips, teamTip } from '../git/tips.ts';
import { readCache, writeCache } from '../project/cache.ts';
import { forgetPlace, isPlace, memoryPath, notePlace, placePath } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import { describeBorrowed } from '../project/project.ts';
import { repositoryStorePath } from '../project/store.ts';

/** More than is ever loaded, so that a file which is somewhat too large is copied, and then refused by name. */
const MAX_COPY_BYTES = 64 * MEGABYTE;

/** Those of `folders` that have a memory on another branch, each now with a copy of it. `found` is a memory that is checked out. */
export function borrowFromBranch(repository: Repository, folders: string[], found: Project | undefined): string[] {
  const stamp = fingerprint(refFiles(repository).map(signature).join());
  const borrow = (folder: string): boolean => {
    const project = describeBorrowed(folder, repository);
    if (readCache<string>(project, 'borrowed') === stamp && stat(project.context)) return true;
    if (copyMemory(repository, project.place)) {
      writeCache(project, 'borrowed', stamp);
      return true;
    }
    // No branch has it, and the hooks must not take it for the nearest memory again.
    if (found) forgetPlace(repository, project.place);
    return false;
  };
  try {
    const borrowed = folders.filter(borrow);
    // An empty list tells the hooks that there is nothing to look for.
    if (stat(`${repository.commonDir}/clawlike`)) mkdirSync(repositoryStorePath(repository, 'places'), { recursive: true });
    return borrowed;
  } catch {
    // Without a git that runs, or a store that can be written, only files count.
    return [];
  }
}

/** Copies a place's context files and settings into the store. Its lessons are read from git, as on any branch. */
function copyMemory(repository: Repository, place: string): boolean {
  const { top } = repository;
  const { refs, main } = peekTips(repository);
  // Until the branch on which `init` ran is merged, the default branch is one of the older ones.
  const others = isPlace(repository, place)
    ? [...refs].flatMap(([ref, commit]) => (ref.startsWith('refs/heads/') ? commit : []))
    : [];
  const commits = unique([teamTip(main) ?? [], main?.local ?? [], others].flat());
  const contextOf = (commit: string): string => `${commit}:${memoryPath(place, 'context')}`;
  const trees = peekObjects(top, commits.map(contextOf));
  const index = trees.findIndex((tree) => tree?.type === 'tree');
  const [source, tree] = [commits[index], trees[index]];
  // A branch that had the memory and has it no more has removed it, unless a sparse checkout only leaves it out.
  const fork = source && peekMergeBase(repository, 'HEAD', [source]);
  const isSparse = (): boolean =>
    peekGit(top, ['ls-files', '-t', '--', memoryPath(place, 'context')])
      .stdout.toString('utf8')
      .startsWith('S ');
  if (!source || !tree || (peekObjects(top, ['HEAD', fork ?? 'HEAD'].map(contextOf)).some(Boolean) && !isSparse())) {
    if (source) forgetPlace(repository, place);
    return false;
  }

  notePlace(repository, place);
  const copy = placePath(repository, place, 'borrowed');
  const files = [...filesOf(tree)].filter(([name]) => /^[^./\\][^/\\]*\.md$/i.test(name));
  const settings = `${source}:${memoryPath(place, 'config.json')}`;
  const contents = peekBlobs(top, unique([settings, ...files.map(([, blob]) => blob)]), MAX_COPY_BYTES, MAX_COPY_BYTES);
  const wanted = new Map(files.map(([name, blob]) => [join(copy, 'context', name), contents.get(blob)]));
  wanted.set(join(copy, 'config.json'), contents.get(settings));
  mkdirSync(join(copy, 'context'), { recursive: true });
  for (const path of unique([
    ...wanted.keys(),
    ...listFolder(join(copy, 'context')).map((name) => join(copy, 'context', name)),
  ])) {
    const content = wanted.get(path);
    if (!content) remove(path);
    else if (readOwn(path) !== content.toString('utf8')) writeAtomic(path, content);
  }
  return true;
}
