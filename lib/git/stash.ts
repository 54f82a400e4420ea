import type { Repository } from '../base/repository.ts';
import { askGit } from './git.ts';
import { resolveObjects } from './objects.ts';

/** Whether a stash changes one of the paths, to whatever version. Its first parent is its base, and a third has the untracked files. */
export async function isAnyStashed({ top }: Repository, paths: string[]): Promise<boolean> {
  if (paths.length === 0) return false;
  const stashes = (await askGit(top, ['log', '--walk-reflogs', '--format=%H', 'refs/stash', '--']))?.split('\n') ?? [];
  const [base = [], tracked = [], untracked = []] = await Promise.all(
    ['^1', '', '^3'].map((parent) =>
      resolveObjects(
        top,
        stashes.flatMap((stash) => paths.map((path) => `${stash}${parent}:${path}`)),
      ),
    ),
  );
  return base.some((blob, index) => blob !== tracked[index] || untracked[index] !== undefined);
}
