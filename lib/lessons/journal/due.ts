import { readOwn, readState, remove, stat, writeState } from '../../base/files.ts';
import { fingerprint } from '../../base/text.ts';
import { worktreeName } from '../../git/worktrees.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';

// In `commit` mode each worktree notes which decisions its branch has yet to get. A note only points: the lessons and the message
// are in the journal, so losing one loses nothing.

export interface Due {
  /** The journal's commit. A change to the pending lines alone has none, and says what happened to which candidate. */
  of: string | { verb: 'Propose' | 'Reject' | 'Settle'; id: string };
  /** By path from the top, each file's fingerprint as it is written. */
  files: Record<string, string>;
  /** The branch that was out, or was being rebased. */
  branch?: string;
}

export const printOfBytes = (bytes: Buffer | undefined): string => (bytes ? fingerprint(bytes.toString('utf8')) : 'deleted');
export const printOfFile = (path: string): string => (stat(path) ? fingerprint(readOwn(path) ?? '') : 'deleted');

export const ownWorktree = ({ repository, borrowed }: Project): string | undefined =>
  repository && !borrowed ? worktreeName(repository) : undefined;

export function readDue(project: Project, worktree: string | undefined = ownWorktree(project)): Due[] {
  const due = worktree && readState<Due[]>(storePath(project, 'due', `${worktree}.json`));
  return Array.isArray(due) ? due : [];
}

export function writeDue(project: Project, due: Due[], worktree: string | undefined = ownWorktree(project)): void {
  const [path, open] = [storePath(project, 'due', `${worktree}.json`), due.filter(({ files }) => Object.keys(files).length > 0)];
  if (open.length > 0) writeState(path, open);
  else remove(path);
}

/** A commit as 0.1 noted it: each file with its fingerprint or, before that was known, the time by which it was written. */
export interface Owed {
  message: string;
  files: Record<string, string | number>;
}

export function readOwed(project: Project, worktree: string | undefined = ownWorktree(project)): Owed[] {
  const owed = worktree && readState<Owed[]>(storePath(project, 'owed', `${worktree}.json`));
  return Array.isArray(owed) ? owed : [];
}

export const countDue = (project: Project): number => readDue(project).length + readOwed(project).length;
