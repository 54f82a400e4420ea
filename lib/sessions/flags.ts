import { listFolder, readOwn, remove, stat, writeAtomic } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

/**
 * What this clone has decided about a session, as a file in its store:
 * - `shared`: it goes to the remote. `unshared`: it carries on an earlier conversation, so only `sync --all` shares it.
 * - `unpublished`: in branch mode, it has changed since it was committed. `published`: it has been committed on some branch.
 * - `copied`: holds the fingerprint of the last copy put in the worktree, which tells it from an edit by the user.
 * - `home`: holds the folder of its project, where that lies below the top of the repository.
 * - `purged`: it must never come back; holds the blobs that are to be erased. `cleaned`: its file was pruned, and is not restored.
 */
export type Flag = 'shared' | 'unshared' | 'unpublished' | 'published' | 'copied' | 'home' | 'purged' | 'cleaned';

export const hasFlag = (project: Project, flag: Flag, id: string): boolean => stat(storePath(project, flag, id)) !== undefined;
export const readFlag = (project: Project, flag: Flag, id: string): string | undefined => readOwn(storePath(project, flag, id));
export const listFlagged = (project: Project, flag: Flag): string[] => listFolder(storePath(project, flag));

export function setFlag(project: Project, flag: Flag, id: string, value: string = ''): void {
  if (readFlag(project, flag, id) !== value) writeAtomic(storePath(project, flag, id), value);
}

export function clearFlag(project: Project, flag: Flag, id: string): void {
  remove(storePath(project, flag, id));
}

/** The sessions that no file may be made for from git. */
export function removedSessions(project: Project): Set<string> {
  return new Set([...listFlagged(project, 'purged'), ...listFlagged(project, 'cleaned')]);
}
