import { join } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { remove } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/project.ts';
import { waitUntil } from '../base/wait.ts';
import { git, tryGit } from './git.ts';
import { isPassing, operationInProgress, readBranchState } from './state.ts';

export type CommitResult = { state: 'committed'; commit: string } | { state: 'unchanged' } | { state: 'left'; reason: string };

const ATTEMPTS = 3;

/**
 * Commits the working copies of `paths` (relative to the top) on the current branch, and nothing else.
 * Plumbing is used because `git commit` would also consume the user's prepared message and refresh their index.
 */
export function commitPaths(repository: Repository, paths: string[], message: string): Promise<CommitResult> {
  return withLock(join(repository.commonDir, 'clawlike/locks/branch'), async () => {
    let reason = '';
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      await waitUntil(() => !isPassing(operationInProgress(repository)), 300, 50);
      const { head, obstacle } = await readBranchState(repository);
      if (obstacle || !head) return { state: 'left', reason: obstacle ?? '' };
      try {
        return await commitOnto(repository, head, paths, message);
      } catch (error) {
        reason = messageOf(error);
      }
    }
    return { state: 'left', reason };
  });
}

async function commitOnto(repository: Repository, head: string, paths: string[], message: string): Promise<CommitResult> {
  const { top } = repository;
  const stage = ['update-index', '--add', '--remove', '--', ...paths];
  const index = join(repository.commonDir, 'clawlike/index');
  const env = { GIT_INDEX_FILE: index };
  let tree: string;
  try {
    remove(`${index}.lock`);
    await git(top, ['read-tree', '--no-sparse-checkout', head], { env });
    await git(top, stage, { env });
    tree = (await git(top, ['write-tree', '--missing-ok'], { env })).trim();
  } finally {
    remove(index);
  }
  if (tree === (await git(top, ['rev-parse', `${head}^{tree}`])).trim()) return { state: 'unchanged' };
  const commit = (await git(top, ['commit-tree', '--no-gpg-sign', '-p', head, tree], { input: message })).trim();
  const obstacle = operationInProgress(repository);
  if (obstacle) throw failure(obstacle);
  // The index goes first: were the branch moved first, a commit by the user in between would delete these files.
  await git(top, stage);
  try {
    // Naming the old commit makes this fail, rather than overwrite, if the user has committed meanwhile.
    await git(top, ['update-ref', '-m', `clawlike: ${message.split('\n', 1)[0]}`, 'HEAD', commit, head]);
  } catch (error) {
    await tryGit(top, ['reset', '--quiet', 'HEAD', '--', ...paths]);
    throw error;
  }
  return { state: 'committed', commit };
}
