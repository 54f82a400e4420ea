import { join } from 'node:path';
import { assertNoSymlink, createOnce, stat } from '../base/files.ts';
import type { Project } from './project.ts';

/** A path in the clone's store. Outside git the store lies in the project, where it could be or hold a symlink. */
export function storePath(project: Project, ...names: string[]): string {
  const path = join(project.store, ...names);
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
