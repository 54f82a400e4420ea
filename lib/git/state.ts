import { join } from 'node:path';
import { listFolder, readOwn, realPath, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { askGit } from './git.ts';

export interface BranchState {
  /** Such as `refs/heads/main`; `undefined` on a detached HEAD. */
  branch: string | undefined;
  head: string | undefined;
  /** Why nothing may be committed on the branch now. */
  obstacle: string | undefined;
}

export const LOCKED = 'another git process holds index.lock';
const RUNNING = 'a git command of yours is running';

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
  const byFile = OPERATIONS.find(([file]) => stat(join(repository.gitDir, file)))?.[1];
  return byFile ?? (isUserAtWork(repository) ? RUNNING : undefined);
}

/** Whether the obstacle is one that usually passes within a moment. */
export function isPassing(obstacle: string | undefined): boolean {
  return obstacle === LOCKED || obstacle === RUNNING;
}

/**
 * While `git commit` waits for an editor or a hook it holds no lock, and it fails if the branch has moved by then.
 * The others likewise let go of the index between their steps. Only Linux shows its processes this cheaply.
 */
function isUserAtWork({ top }: Repository): boolean {
  return listFolder('/proc').some(
    (pid) =>
      /^\d+$/.test(pid) &&
      /^(?:[^\0]*\/)?git\0(?:-[cC]\0[^\0]*\0|-[^\0]*\0)*(?:commit|merge|pull|rebase|checkout|switch|reset|stash(?!\0(?:show|list))|cherry-pick|revert|am)\0/.test(
        readOwn(`/proc/${pid}/cmdline`) ?? '',
      ) &&
      realPath(`/proc/${pid}/cwd`) === top,
  );
}

function headObstacle(branch: string | undefined, head: string | undefined): string | undefined {
  if (!branch) return head ? 'HEAD is detached' : 'git cannot read this repository';
  // A root commit of ours would make the user's first pull a merge of unrelated histories.
  return head ? undefined : 'the branch has no commit yet';
}
