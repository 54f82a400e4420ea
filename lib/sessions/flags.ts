import { listFolder, readOwn, remove, stat, writeAtomic } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

/** What this clone has decided about a session, as a file in its store. project/state.ts says what each means. */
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
