import { relative } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { readOwn, readState, remove, stat, writeState } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { fingerprint, unique } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { commitPaths } from './branch-commit.ts';
import { findIgnored, git } from './git.ts';
import { operationInProgress } from './state.ts';
import { worktreeName } from './worktrees.ts';

// Changes to the user's branch are written down before they are committed. One that cannot be committed now stays owed,
// and a later Stop or `sync` commits it, provided that the files are still as clawlike left them.
// Callers hold the lessons lock.

export interface Change {
  paths: string[];
  /** Paths that go along if they can, and need no notice if they cannot. */
  incidental?: string[];
  message: string;
  /** Leave it owed, without trying now. */
  later?: boolean;
}

export type CommitOutcome =
  { state: 'none' } | { state: 'committed'; commit: string } | { state: 'left'; reason: string; retried: boolean };

interface WaitingCommit {
  message: string;
  /** By path from the top, each file's fingerprint as it was left or, before that is known, the time by which it is written. */
  files: Record<string, string | number>;
}

const WRITE_MS = 2_000;

export async function commitChange(
  project: Project,
  settings: Settings,
  change: Change,
  write: () => void,
): Promise<CommitOutcome> {
  const { repository } = project;
  const refusal = standingRefusal(project, settings);
  const left = (reason: string): CommitOutcome =>
    change.paths.length > 0 ? { state: 'left', reason, retried: false } : { state: 'none' };
  const touched = unique([...change.paths, ...(change.incidental ?? [])]);
  if (!repository || refusal || touched.length === 0) {
    write();
    return repository && refusal ? left(refusal) : { state: 'none' };
  }
  const fromTop = (path: string): string => relative(repository.top, path);
  const [paths, all] = [change.paths.map(fromTop), touched.map(fromTop)];
  const owed = readWaiting(project, repository);
  const check = (): Promise<Map<string, string>> => findBarred(repository, all, owed);
  // A barred change is never committed later, so a git that was only killed gets more chances.
  const barred = await check()
    .catch(check)
    .catch(check)
    .catch((error) => new Map(all.map((path) => [path, messageOf(error)])));
  const reason = paths.map((path) => barred.get(path)).find(Boolean);
  const own = reason ? [] : all.filter((path) => !barred.has(path));
  // Were this process killed just after writing, its files would pass for the user's edits and never be committed.
  const intent = Object.fromEntries(own.map((path) => [path, Date.now() + WRITE_MS]));
  writeWaiting(project, repository, [...owed, { message: change.message, files: intent }]);
  try {
    write();
  } catch (error) {
    writeWaiting(project, repository, owed);
    throw error;
  }

  const entry: WaitingCommit = {
    message: change.message,
    files: Object.fromEntries(own.map((path) => [path, printOf(repository, path)])),
  };
  const older = owed.map(({ message, files }) => ({
    message,
    files: Object.fromEntries(Object.entries(files).filter(([path]) => !all.includes(path))),
  }));
  writeWaiting(project, repository, [...older, entry]);
  if (reason) return left(reason);
  return change.later || own.length === 0 ? { state: 'none' } : ((await commitWaiting(project)).at(-1) ?? { state: 'none' });
}

/** Commits what is owed in this worktree, oldest first. */
export async function commitWaiting(project: Project): Promise<CommitOutcome[]> {
  const { repository } = project;
  if (!repository || project.borrowed) return [];
  const outcomes: CommitOutcome[] = [];
  for (let owed = readWaiting(project, repository); owed[0]; owed = owed.slice(1)) {
    const { message, files } = owed[0];
    const paths = Object.keys(files).filter((path) => isAsLeft(repository, path, files[path]));
    // A rebase or merge may only have put the files aside.
    const passing = paths.length < Object.keys(files).length && operationInProgress(repository);
    if (passing) return [...outcomes, { state: 'left', reason: passing, retried: true }];
    const result = paths.length > 0 ? await commitPaths(repository, paths, message) : undefined;
    if (result?.state === 'left') return [...outcomes, { ...result, retried: true }];
    outcomes.push(result?.state === 'committed' ? result : { state: 'none' });
    writeWaiting(project, repository, owed.slice(1));
  }
  return outcomes;
}

export function countWaiting(project: Project): number {
  return project.repository && !project.borrowed ? readWaiting(project, project.repository).length : 0;
}

function standingRefusal(project: Project, settings: Settings): string | undefined {
  if (project.borrowed) return `this worktree uses the memory of the main checkout, ${project.root}`;
  return settings['git.lessons'] === 'leave' ? 'git.lessons is "leave"' : undefined;
}

/** The paths that must not be committed, with the reason: the user has edits in them, or ignores them. */
async function findBarred(repository: Repository, paths: string[], owed: WaitingCommit[]): Promise<Map<string, string>> {
  const [status, ignored] = await Promise.all([
    git(repository.top, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--', ...paths]),
    findIgnored(repository.top, paths),
  ]);
  const isOwn = (path: string): boolean => owed.some(({ files }) => isAsLeft(repository, path, files[path]));
  const edited = status
    .split('\0')
    .map((line) => line.slice(3))
    .filter((path) => path !== '' && !isOwn(path));
  return new Map([
    ...edited.map((path) => [path, `you have uncommitted edits in ${path}`] as const),
    ...ignored.map((path) => [path, `git ignores ${path}`] as const),
  ]);
}

function isAsLeft(repository: Repository, path: string, mark: string | number | undefined): boolean {
  return typeof mark === 'number'
    ? (stat(`${repository.top}/${path}`)?.mtimeMs ?? 0) <= mark
    : mark === printOf(repository, path);
}

function printOf(repository: Repository, path: string): string {
  const file = `${repository.top}/${path}`;
  return stat(file) ? fingerprint(readOwn(file) ?? '') : 'deleted';
}

function waitingFile(project: Project, repository: Repository): string {
  return storePath(project, 'owed', `${worktreeName(repository)}.json`);
}

function readWaiting(project: Project, repository: Repository): WaitingCommit[] {
  const owed = readState<WaitingCommit[]>(waitingFile(project, repository));
  return Array.isArray(owed) ? owed : [];
}

function writeWaiting(project: Project, repository: Repository, owed: WaitingCommit[]): void {
  const open = owed.filter(({ files }) => Object.keys(files).length > 0);
  if (open.length > 0) writeState(waitingFile(project, repository), open);
  else remove(waitingFile(project, repository));
}
