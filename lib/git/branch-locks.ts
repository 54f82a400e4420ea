import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../base/errors.ts';
import { createOnce, listFolder, readOwn, readState, remove, signature, stat, writeAtomic } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/repository.ts';
import { waitUntil } from '../base/wait.ts';
import { repositoryStorePath } from '../project/store.ts';

// A killed git leaves lock files that do not say whose they are. So clawlike takes index.lock itself and writes in it what
// it is about to do. That tells a lock that it left behind from one of the user's, which is never removed.

export interface Claim {
  branch: string;
  commit: string;
}

interface LockContent {
  clawlike?: Claim;
}

/** How soon after the claim `git update-ref` has taken its locks, on the busiest machine. */
const TAKEN_WITHIN_MS = 5_000;
/** A live git holds a ref's lock for a few milliseconds. */
const LINGER_MS = 1_000;
const MAX_NOTE_BYTES = 4_096;

export const stagingFolder = (repository: Repository): string => repositoryStorePath(repository, 'staging');

/** One clawlike process at a time changes a branch, and starts by clearing what a killed one left, in any worktree. */
export function withBranchLock<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
  const { commonDir } = repository;
  return withLock(repositoryStorePath(repository, 'locks', 'branch'), async () => {
    const linked = listFolder(join(commonDir, 'worktrees')).map((name) => join(commonDir, 'worktrees', name));
    for (const gitDir of [commonDir, ...linked]) {
      if (!readClaim(gitDir)) continue;
      await clearRefLocks({ ...repository, gitDir });
      releaseIndex(gitDir);
    }
    try {
      return await work();
    } finally {
      remove(stagingFolder(repository));
    }
  });
}

/** Takes index.lock, unless somebody has it. */
export function claimIndex(repository: Repository, claim: Claim): boolean {
  const [lock, draft] = [join(repository.gitDir, 'index.lock'), join(stagingFolder(repository), 'claim')];
  const content = `${JSON.stringify({ clawlike: claim } satisfies LockContent)}\n`;
  writeAtomic(draft, content);
  try {
    // A link appears with its content, so there is no moment at which the lock is nobody's.
    linkSync(draft, lock);
    return true;
  } catch (error) {
    // Some file systems have no hard links.
    return codeOf(error) !== 'EEXIST' && createOnce(lock, content);
  }
}

export function releaseIndex(gitDir: string): void {
  if (readClaim(gitDir)) remove(join(gitDir, 'index.lock'));
}

/** Removes the locks of an `update-ref` that was killed under the claim: made just after it, naming no other commit, and unused. */
export async function clearRefLocks(repository: Repository): Promise<void> {
  const { gitDir, commonDir } = repository;
  const [claim, claimedAt] = [readClaim(gitDir), stat(join(gitDir, 'index.lock'))?.mtimeMs];
  if (!claim || claimedAt === undefined) return;
  const suspects = [join(gitDir, 'HEAD.lock'), join(commonDir, `${claim.branch}.lock`)]
    .filter((lock) => {
      const delay = (stat(lock)?.mtimeMs ?? 0) - claimedAt;
      return delay >= 0 && delay < TAKEN_WITHIN_MS && ['', claim.commit].includes(readOwn(lock)?.trim() ?? '');
    })
    .map((lock) => ({ lock, seen: signature(lock) }));
  const lingering = (): string[] => suspects.flatMap(({ lock, seen }) => (signature(lock) === seen ? lock : []));
  await waitUntil(() => lingering().length === 0, LINGER_MS);
  for (const lock of lingering()) remove(lock);
}

function readClaim(gitDir: string): Claim | undefined {
  const lock = join(gitDir, 'index.lock');
  return (stat(lock)?.size ?? Number.POSITIVE_INFINITY) < MAX_NOTE_BYTES ? readState<LockContent>(lock)?.clawlike : undefined;
}
