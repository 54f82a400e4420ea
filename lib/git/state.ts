import { join } from 'node:path';
import { readOwn, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { askGit, git } from './git.ts';
import { peekObjects } from './objects.ts';
import { usesReftable } from './ref-files.ts';
import { RUNNING, userAtWork } from './user-at-work.ts';

export interface BranchState {
  /** Such as `refs/heads/main`; `undefined` on a detached HEAD. */
  branch: string | undefined;
  head: string | undefined;
  /** Why nothing may be committed on the branch now. */
  obstacle: string | undefined;
}

export const LOCKED = 'another git process holds index.lock';

const OPERATIONS: [file: string, description: string][] = [
  ['rebase-merge', 'a rebase is in progress'],
  ['rebase-apply', 'a rebase is in progress'],
  ['MERGE_HEAD', 'a merge is in progress'],
  ['CHERRY_PICK_HEAD', 'a cherry-pick is in progress'],
  ['REVERT_HEAD', 'a revert is in progress'],
  ['sequencer', 'a cherry-pick or revert is in progress'],
  ['BISECT_LOG', 'a bisect is in progress'],
  ['index.lock', LOCKED],
  ['HEAD.lock', 'another git process holds HEAD.lock'],
];

export async function readBranchState(repository: Repository): Promise<BranchState> {
  const [branch, head] = await Promise.all([
    askGit(repository.top, ['symbolic-ref', '--quiet', 'HEAD']),
    askGit(repository.top, ['rev-parse', '--quiet', '--verify', 'HEAD']),
  ]);
  return { branch, head, obstacle: operationInProgress(repository) ?? headObstacle(branch, head) };
}

/** The branch that is out, or that a rebase will return to. */
export async function workingBranch({ top, gitDir }: Repository): Promise<string | undefined> {
  const rebased = readOwn(join(gitDir, 'rebase-merge/head-name')) ?? readOwn(join(gitDir, 'rebase-apply/head-name'));
  return rebased?.trim() ?? askGit(top, ['symbolic-ref', '--quiet', 'HEAD']);
}

export function operationInProgress(repository: Repository): string | undefined {
  const refs = usesReftable(repository) ? operationRefs(repository) : [];
  const found = OPERATIONS.find(([name]) => refs.includes(name) || stat(join(repository.gitDir, name)));
  return found?.[1] ?? userAtWork(repository);
}

/** These two are refs, which a reftable repository does not keep as files. */
function operationRefs({ top }: Repository): string[] {
  const names = ['CHERRY_PICK_HEAD', 'REVERT_HEAD'];
  const commits = peekObjects(top, names);
  return names.filter((_, index) => commits[index]);
}

/** Whether the obstacle is one that usually passes within a moment. */
export function isPassing(obstacle: string | undefined): boolean {
  return obstacle === LOCKED || obstacle === RUNNING;
}

function headObstacle(branch: string | undefined, head: string | undefined): string | undefined {
  if (!branch) return head ? 'HEAD is detached' : 'git cannot read this repository';
  // A root commit of ours would make the user's first pull a merge of unrelated histories.
  return head ? undefined : 'the branch has no commit yet';
}

/** The files under `paths` that are new or differ from HEAD, from the top of the worktree. */
export async function listChanges(cwd: string, paths: string[]): Promise<string[]> {
  const changes = await git(cwd, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--', ...paths]);
  return changes.split('\0').flatMap((line) => line.slice(3) || []);
}
