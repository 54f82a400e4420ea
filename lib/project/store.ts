import { join } from 'node:path';
import { assertNoSymlink, createOnce, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import type { Project } from './project.ts';
import type { StoreName } from './state.ts';

/** A path in the clone's store. Outside git the store lies in the project, where it could be or hold a symlink. */
export function storePath(project: Project, name: StoreName, ...rest: string[]): string {
  const path = join(project.store, name, ...rest);
  if (!project.repository) {
    assertNoSymlink(path);
    // Keeps personal files out of git should the folder become a repository.
    if (!stat(join(project.store, '.gitignore'))) createOnce(join(project.store, '.gitignore'), '*\n');
  }
  return path;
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
