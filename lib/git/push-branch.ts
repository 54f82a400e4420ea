import { createOnce, stat } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import { repositoryStorePath } from '../project/store.ts';
import { settleBranch } from './branch-commit.ts';
import { askGit, COMMITTER, git } from './git.ts';
import { isAncestor } from './log.ts';
import { listRemoteBranch, pushCommit, type Remote, type RemoteFailure } from './remote.ts';

export type BranchPush = { ok: true; pushed: boolean; heldBack?: string } | RemoteFailure;

/** How a cloud sandbox names the branch that it makes for its session, which the remote does not have yet. */
const SANDBOX_BRANCH = /^refs\/heads\/claude\//;

/** Pushes the current branch if every commit that this would publish is clawlike's own. `memory` is `.clawlike` from the top. */
export async function pushOwnCommits(remote: Remote, memory: string): Promise<BranchPush> {
  const { top } = remote.repository;
  const { branch, head, obstacle } = await settleBranch(remote.repository);
  const holdBack = (reason?: string): BranchPush => ({ ok: true, pushed: false, heldBack: reason });
  if (!branch || !head || obstacle) return holdBack(obstacle);
  const name = branch.replace('refs/heads/', '');
  const tracked = await askGit(top, ['rev-parse', '--quiet', '--verify', `refs/remotes/${remote.name}/${name}`]);
  if (tracked === head) return holdBack();

  const listed = await listRemoteBranch(remote, branch);
  if (!listed.ok) return listed;
  const there = listed.stdout
    .split('\n')
    .find((line) => line.endsWith(`\t${branch}`))
    ?.split('\t')[0];
  // A single-branch clone, or a fetch that prunes, leaves no other sign that the remote once had the branch.
  const seenThere = repositoryStorePath(remote.repository, 'remote-branches', fingerprint(`${remote.name} ${branch}`));
  if (there !== undefined) createOnce(seenThere);
  if (there === head) return holdBack();
  if (there === undefined) {
    const wasPushed =
      tracked !== undefined ||
      stat(seenThere) !== undefined ||
      (await askGit(top, ['config', '--get', `branch.${name}.merge`])) === branch;
    if (wasPushed || !SANDBOX_BRANCH.test(branch)) return holdBack(`${remote.name} has no branch ${name}`);
  } else if (!(await isAncestor(top, there, head))) {
    return holdBack(`${remote.name} has commits on ${name} that this clone lacks`);
  }
  const log = await git(top, [
    'log',
    '--root',
    '--name-only',
    '--no-renames',
    '--ignore-submodules=none',
    '--format=%x00%ae %P',
    head,
    '--not',
    there ?? `--remotes=${remote.name}`,
    '--',
  ]);
  const commits = log.split('\0').slice(1);
  if (commits.length === 0) return holdBack();
  if (!commits.every((commit) => isOwn(commit, memory))) return holdBack(`${name} has unpushed commits of yours`);
  const pushed = await pushCommit(remote, head, branch, { lease: there ?? '' });
  if (pushed.ok) createOnce(seenThere);
  return pushed.ok ? { ok: true, pushed: true } : pushed;
}

/** By the paths that it changes, since `--amend` keeps the author. People edit context files too, so there both must hold. */
function isOwn(commit: string, memory: string): boolean {
  const [header = '', ...paths] = commit.split('\n').filter(Boolean);
  const [author, ...parents] = header.trim().split(' ');
  const folders = ['sessions', 'lessons', ...(author === COMMITTER.email ? ['context'] : [])];
  return (
    parents.length === 1 &&
    paths.length > 0 &&
    paths.every((path) => folders.some((folder) => path.startsWith(`${memory}/${folder}/`)))
  );
}
