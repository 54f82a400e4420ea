import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { listFolder, readOwn, remove, signature, stat, writeAtomic } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { fingerprint, unique } from '../base/text.ts';
import { filesOf, peekObjects } from '../git/objects.ts';
import { refFiles } from '../git/ref-files.ts';
import { peekMergeBase, peekTips, teamTip } from '../git/tips.ts';
import { readCache, writeCache } from '../project/cache.ts';
import { forgetPlace, isPlace, memoryPath, notePlace, placePath } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import { describeProject } from '../project/project.ts';
import { repositoryStorePath } from '../project/store.ts';

/** The memory of the first of `folders` that has one on the default branch, for a checkout from before it was set up. */
export function borrowFromBranch(repository: Repository, folders: string[]): Project | undefined {
  const stamp = fingerprint(refFiles(repository).map(signature).join());
  try {
    for (const folder of folders) {
      const own = describeProject(folder, folder, repository);
      const context = join(placePath(repository, own.place, 'borrowed'), 'context');
      const project: Project = { ...own, borrowed: 'branch', context };
      if (readCache<string>(project, 'borrowed') === stamp && stat(context)) return project;
      if (!copyMemory(repository, relative(repository.top, folder))) continue;
      writeCache(project, 'borrowed', stamp);
      return project;
    }
    // An empty list tells the hooks that there is nothing to look for.
    if (stat(`${repository.commonDir}/clawlike`)) mkdirSync(repositoryStorePath(repository, 'places'), { recursive: true });
  } catch {
    // Without a git that runs, or a store that can be written, only files count.
  }
  return undefined;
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
  // A branch that had the memory and has it no more has removed it.
  const fork = source && peekMergeBase(repository, 'HEAD', [source]);
  if (!source || !tree || peekObjects(top, ['HEAD', fork ?? 'HEAD'].map(contextOf)).some(Boolean)) {
    if (source) forgetPlace(repository, place);
    return false;
  }

  notePlace(repository, place);
  const copy = placePath(repository, place, 'borrowed');
  const files = [...filesOf(tree)].filter(([name]) => /^[^./\\][^/\\]*\.md$/i.test(name));
  const [settings, ...blobs] = peekObjects(top, [
    `${source}:${memoryPath(place, 'config.json')}`,
    ...files.map(([, blob]) => blob),
  ]);
  const wanted = new Map(files.map(([name], at) => [join(copy, 'context', name), blobs[at]?.content]));
  wanted.set(join(copy, 'config.json'), settings?.type === 'blob' ? settings.content : undefined);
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
