import { copyFileSync, mkdirSync, mkdtempSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { remove, signature, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { waitUntil } from '../base/wait.ts';
import { type Claim, claimIndex, clearRefLocks, releaseIndex, stagingFolder, withBranchLock } from './branch-locks.ts';
import { askGit, git, NO_EXIT_CODE, tryGit } from './git.ts';
import { makeCommits, type NewCommit } from './make-commits.ts';
import { resolveObjects } from './objects.ts';
import type { Person } from './person.ts';
import { type BranchState, isPassing, LOCKED, operationInProgress, readBranchState } from './state.ts';

export type CommitResult = { state: 'committed'; commit: string } | { state: 'unchanged' } | { state: 'left'; reason: string };

interface Move extends Claim {
  head: string;
  subject: string;
}

interface Staging {
  /** The signature of the user's index when it was copied. */
  seen: string;
  /** Its copies, without and with the changes. */
  before: string;
  after: string;
  changes: NewCommit['changes'];
}

const ATTEMPTS = 3;

/**
 * Commits the working copies of `paths` (relative to the top) on the current branch, and nothing else.
 * Plumbing is used because `git commit` would also consume the user's prepared message and refresh their index.
 */
export function commitPaths(repository: Repository, paths: string[], message: string, person?: Person): Promise<CommitResult> {
  return withBranchLock(repository, async () => {
    let reason = '';
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { branch, head, obstacle } = await readQuietState(repository);
      if (obstacle || !branch || !head) return { state: 'left', reason: obstacle ?? '' };
      try {
        const staging = await stageOnCopy(repository, paths);
        const commit = await makeCommit(repository.top, head, { message, changes: staging.changes }, person);
        if (!commit) return { state: 'unchanged' };
        await moveBranch(repository, staging, { branch, head, commit, subject: message.split('\n', 1)[0] ?? '' });
        return { state: 'committed', commit };
      } catch (error) {
        reason = messageOf(error);
      }
    }
    return { state: 'left', reason };
  });
}

/** The state of the branch once no commit of clawlike's, running or killed, is in the way. */
export function settleBranch(repository: Repository): Promise<BranchState> {
  return withBranchLock(repository, () => readQuietState(repository));
}

async function readQuietState(repository: Repository): Promise<BranchState> {
  await waitUntil(() => !isPassing(operationInProgress(repository)), 300, 50);
  return readBranchState(repository);
}

/** The user's index is prepared on a copy, so that its lock is held only while the branch moves. */
async function stageOnCopy(repository: Repository, paths: string[]): Promise<Staging> {
  const index = join(repository.gitDir, 'index');
  const seen = signature(index);
  const [before, after] = [copyIndex(repository, index), copyIndex(repository, index)];
  const env = { GIT_INDEX_FILE: after };
  await git(repository.top, ['update-index', '--add', '--remove', '--ignore-skip-worktree-entries', '--', ...paths], { env });
  const listing = await git(repository.top, ['ls-files', '--stage', '-z', '--', ...paths], { env });
  const entries = new Map(
    Array.from(listing.matchAll(/(\d+) (\w+) 0\t([^\0]+)/g), ([, mode = '', blob = '', path]) => [path, { mode, blob }]),
  );
  return { seen, before, after, changes: paths.map((path) => ({ path, ...entries.get(path) })) };
}

async function makeCommit(top: string, head: string, commit: NewCommit, person?: Person): Promise<string | undefined> {
  const present = await resolveObjects(
    top,
    commit.changes.map(({ path }) => `${head}:${path}`),
  );
  if (commit.changes.every(({ blob }, index) => blob === present[index])) return undefined;
  return (await makeCommits(top, head, [commit], person))[0];
}

async function moveBranch(
  repository: Repository,
  { seen, before, after }: Staging,
  { branch, head, commit, subject }: Move,
): Promise<void> {
  const { top, gitDir } = repository;
  const index = join(gitDir, 'index');
  const obstacle = operationInProgress(repository);
  if (obstacle || !claimIndex(repository, { branch, commit })) throw failure(obstacle ?? LOCKED);
  try {
    if (signature(index) !== seen) throw failure('another git process keeps changing the index');
    // The index goes first: were the branch moved first and this process killed, the user's next commit would delete these files.
    renameSync(after, index);
    // Naming the old commit makes this fail, rather than overwrite, if the user has committed meanwhile.
    const { code, stderr } = await tryGit(top, ['update-ref', '-m', `clawlike: ${subject}`, 'HEAD', commit, head]);
    if (code === NO_EXIT_CODE) await clearRefLocks(repository);
    if (code === 0 || (await askGit(top, ['rev-parse', 'HEAD'])) === commit) return;
    if (stat(before)) renameSync(before, index);
    else remove(index);
    throw failure(`git update-ref: ${stderr.split('\n', 1)[0] || 'it was killed'}`);
  } finally {
    releaseIndex(gitDir);
  }
}

/** Each copy has a name of its own, since the git of a killed process may still be writing to an earlier one. */
function copyIndex(repository: Repository, index: string): string {
  mkdirSync(stagingFolder(repository), { recursive: true });
  const copy = join(mkdtempSync(`${stagingFolder(repository)}/`), 'index');
  const stats = stat(index);
  if (stats) {
    copyFileSync(index, copy);
    // Git goes by the index's own time to tell which files may have changed unnoticed.
    utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
  }
  return copy;
}
