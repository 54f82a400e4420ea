import { basename, dirname, join, resolve } from 'node:path';
import { readOwn, realPath, stat } from './files.ts';

export interface Repository {
  /** The top of this worktree. */
  top: string;
  gitDir: string;
  commonDir: string;
  /** The top of the main checkout; the same as `top` outside a linked worktree. */
  mainTop: string;
}

/** Reads git's own files rather than running git, which a hook cannot afford. hooks/project.sh does the same. */
export function findRepository(from: string): Repository | undefined {
  for (const top of ancestors(from)) {
    const dotGit = join(top, '.git');
    const link = stat(dotGit)?.isFile() ? /^gitdir: (.+)/.exec(readOwn(dotGit) ?? '')?.[1] : undefined;
    const gitDir = realPath(link ? resolve(top, link) : dotGit);
    if (!stat(join(gitDir, 'HEAD'))) continue;
    const common = readOwn(join(gitDir, 'commondir'))?.trim();
    const commonDir = common ? realPath(resolve(gitDir, common)) : gitDir;
    return { top, gitDir, commonDir, mainTop: common && basename(commonDir) === '.git' ? dirname(commonDir) : top };
  }
  return undefined;
}

export function ancestors(from: string, last?: string): string[] {
  const folders = [from];
  for (let folder = from; folder !== last && dirname(folder) !== folder; ) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}
