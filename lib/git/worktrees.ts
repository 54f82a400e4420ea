import { basename, dirname, join, resolve } from 'node:path';
import { listFolder, readOwn, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';

const MAIN = '-';

/** A name for this worktree that survives moving it. */
export function worktreeName({ gitDir, commonDir }: Repository): string {
  return gitDir === commonDir ? MAIN : basename(gitDir);
}

/** The top of each worktree that still exists, by name. */
export function listWorktrees({ commonDir, gitDir, mainTop, top }: Repository): Map<string, string> {
  const linked = listFolder(join(commonDir, 'worktrees')).map((name): [string, string] => {
    const folder = join(commonDir, 'worktrees', name);
    return [name, dirname(resolve(folder, readOwn(join(folder, 'gitdir'))?.trim() ?? 'gone/.git'))];
  });
  const main: [string, string][] = gitDir === commonDir || mainTop !== top ? [[MAIN, mainTop]] : [];
  return new Map([...main, ...linked].filter(([, path]) => stat(join(path, '.git'))));
}
