import { join, relative } from 'node:path';
import { realPath, remove, stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/repository.ts';
import { unique } from '../base/text.ts';
import { commitPaths } from '../git/branch-commit.ts';
import { eraseBlobs, listVersions, rewriteHistory } from '../git/erase.ts';
import { askGit, git } from '../git/git.ts';
import { resolveObjects } from '../git/objects.ts';
import { SHARED_REF, SIDE_REF, sidePath } from '../git/side-ref.ts';
import { listWorktrees } from '../git/worktrees.ts';
import type { Project } from '../project/project.ts';
import { dropState } from '../project/state-files.ts';
import { sessionLock } from '../recording/save.ts';
import { hasFlag, readFlag, setFlag } from '../sessions/flags.ts';
import { homeOf, placeOf } from '../sessions/home.ts';
import { teamFolder } from '../sessions/store.ts';
import { readShareState, shareLock, updateShareState } from '../sharing/share-state.ts';

export interface Erasure {
  /** The refs whose history was rewritten. */
  refs: string[];
  /** It had been committed for sharing, so the remote's branch has to be replaced. */
  shared: boolean;
  /** Commits on the user's branches hold it, and those are never rewritten. */
  onBranch: boolean;
  /** Why its deletion from the current branch is left for the user to commit. */
  uncommitted?: string;
  /** Versions that are still in git's object store. */
  objectsLeft: number;
}

/** Takes a session out of the files and out of both of clawlike's histories, and keeps it from coming back. */
export async function eraseSession(project: Project, id: string): Promise<Erasure> {
  await withLock(sessionLock(project, id), () => {
    if (!hasFlag(project, 'purged', id)) setFlag(project, 'purged', id);
    dropState(project, 'on-purge', [id]);
    for (const folder of [teamFolder(project), join(project.workFolder, '.clawlike/sessions')]) removeCopy(folder, id);
  });
  const { repository } = project;
  if (!repository) return { refs: [], shared: false, onBranch: false, objectsLeft: 0 };
  await eraseFromOtherFolders(project, repository, id);
  const branch = await eraseFromBranch(project, repository, id);
  return { ...branch, ...(await withLock(shareLock(project), () => eraseFromRefs(project, repository, id), 180_000)) };
}

function removeCopy(folder: string, id: string): void {
  if (realPath(folder) === folder) remove(join(folder, `${id}.md`));
}

/** A copy that another worktree tracks is left, since deleting it would be an uncommitted change in the user's work. */
async function eraseFromOtherFolders(project: Project, repository: Repository, id: string): Promise<void> {
  for (const top of listWorktrees(repository).values()) {
    for (const place of unique([placeOf(project), homeOf(project, id)])) {
      const folder = join(place, '.clawlike/sessions');
      if (!stat(join(top, folder, `${id}.md`))) continue;
      const [tracked] = await resolveObjects(top, [`:${folder}/${id}.md`]);
      if (!tracked) removeCopy(join(top, folder), id);
    }
  }
}

async function eraseFromRefs(project: Project, repository: Repository, id: string): Promise<Omit<Erasure, 'onBranch'>> {
  const refs: string[] = [];
  const versions = new Set(readFlag(project, 'purged', id)?.match(/\w+/g));
  for (const ref of [SIDE_REF, SHARED_REF]) {
    const found = await listVersions(repository, ref, id);
    if (found.length === 0) continue;
    // Recorded first, as nothing would lead to them if the purge were cut short after the rewrite.
    for (const { blob } of found) versions.add(blob);
    setFlag(project, 'purged', id, [...versions].join('\n'));
    if (ref === SHARED_REF) await forgetPushes(project, repository);
    await rewriteHistory(repository, ref, (path, blob) => (path === sidePath(id) ? undefined : blob));
    refs.push(ref);
  }
  const left = versions.size > 0 ? await eraseBlobs(repository, [...versions]) : [];
  return { refs, shared: refs.includes(SHARED_REF), objectsLeft: left.length };
}

/** Git keeps a remote-tracking ref for this clone's own branch, which would hold on to the old history. */
export async function forgetPushes(project: Project, { top }: Repository): Promise<void> {
  updateShareState(project, { rewritten: true });
  const { clone } = readShareState(project);
  const tracking =
    clone && (await askGit(top, ['for-each-ref', '--format=%(refname)', `refs/remotes/*/clawlike-sessions/${clone}`]));
  for (const ref of tracking ? tracking.split('\n') : []) await git(top, ['update-ref', '-d', ref]);
}

async function eraseFromBranch(
  project: Project,
  repository: Repository,
  id: string,
): Promise<Pick<Erasure, 'onBranch' | 'uncommitted'>> {
  const path = relative(repository.top, join(project.workFolder, '.clawlike/sessions', `${id}.md`));
  const onBranch =
    (await askGit(repository.top, ['rev-list', '--max-count=1', '--branches', '--remotes', '--', path])) !== undefined;
  const [tracked] = await resolveObjects(repository.top, [`HEAD:${path}`]);
  const result = tracked ? await commitPaths(repository, [path], `Remove session ${id}\n`) : undefined;
  return { onBranch, uncommitted: result?.state === 'left' ? result.reason : undefined };
}
