import { join } from 'node:path';
import { assertNoSymlink, ignoresAll, writeAtomic } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import type { Project } from './project.ts';
import type { StoreName } from './state.ts';
import { claimStore } from './trust.ts';

/** A path in the clone's store. Outside git the store lies in the project, where it could be or hold a symlink. */
export function storePath(project: Project, name: StoreName, ...rest: string[]): string {
  const path = join(project.store, name, ...rest);
  if (!project.repository) {
    assertNoSymlink(path);
    if (!opened.has(project)) openOutsideGit(project);
  }
  return path;
}

const opened = new WeakSet<Project>();

function openOutsideGit(project: Project): void {
  // Keeps personal files out of git should the folder become a repository.
  const ignoreFile = join(project.store, '.gitignore');
  const aside = claimStore(project);
  if (!ignoresAll(ignoreFile)) writeAtomic(ignoreFile, '*\n', { mode: 0o644 });
  opened.add(project);
  if (!aside) return;
  const text = `The queue, mutes and other state in ${project.store} were not made here, and are not used. They are now in ${aside}; move them back if they are yours.`;
  writeAtomic(join(project.store, 'notices', `${Date.now()}-arrived`), text);
}

/** While this file exists, every hook exits in bash. `uninstall` makes it, and `init` removes it. */
export function offSwitch(project: Project): string {
  return storePath(project, 'off');
}

/** Any value but a plain no counts, as in hooks/common.sh: a switch for privacy must not fail open. */
export const isDisabledByVariable = (): boolean => !/^(?:0|false|no|off)?$/i.test(process.env.CLAWLIKE_DISABLE ?? '');

/** `storePath` for code that knows only the repository. */
export function repositoryStorePath({ commonDir }: Repository, name: StoreName, ...rest: string[]): string {
  return join(commonDir, 'clawlike', name, ...rest);
}
