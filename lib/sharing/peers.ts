import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { askGit, git } from '../git/git.ts';
import { fetchRefs, type Remote, type RemoteFailure } from '../git/remote.ts';
import { clearDeadRefLock } from '../git/side-ref.ts';
import type { Project } from '../project/project.ts';
import { PEERS_PREFIX, REMOTE_PREFIX, readShareState, updateShareState } from './share-state.ts';

// Teammates' sessions are read from the refs under PEERS_PREFIX alone. Both clawlike's fetch and the user's feed those.
// The caller holds the share lock.

/** The commit of each clone's branch, by the clone's name. */
export type Tips = Record<string, string>;

export async function listTips({ top }: Repository, prefix: string): Promise<Tips> {
  const refs = await git(top, ['for-each-ref', '--format=%(refname) %(objectname)', prefix]);
  return Object.fromEntries(refs.split('\n').flatMap((line) => (line ? [line.slice(prefix.length).split(' ')] : [])));
}

/** Whether any fetch has ever left a clone's branch here. Most repositories have none, and are spared the rest. */
export async function hasSessionBranches({ top }: Repository): Promise<boolean> {
  const patterns = [PEERS_PREFIX, 'refs/remotes/**/clawlike-sessions/**'];
  return (await askGit(top, ['for-each-ref', '--count=1', ...patterns])) !== undefined;
}

export async function fetchPeers(project: Project, remote: Remote): Promise<RemoteFailure | undefined> {
  await clearDeadLocks(remote.repository);
  const { clone } = readShareState(project);
  const result = await fetchRefs(remote, [
    `+${REMOTE_PREFIX}*:${PEERS_PREFIX}*`,
    ...(clone ? [`^${REMOTE_PREFIX}${clone}`] : []),
  ]);
  if (!result.ok) return result;
  updateShareState(project, { fetchedAt: Date.now(), tracked: await listTrackingTips(project, remote) });
  return undefined;
}

/**
 * Takes over what the user's own `git fetch` has changed since the last look, with no network. A remote-tracking branch
 * that has not moved may be older than clawlike's fetch, and would bring back a session that its owner has purged.
 */
export async function adoptTracked(project: Project, remote: Remote): Promise<void> {
  const now = await listTrackingTips(project, remote);
  const { fetchedAt, tracked: before = fetchedAt ? now : {} } = readShareState(project);
  const moved = Object.entries(now).filter(([clone, tip]) => before[clone] !== tip);
  const gone = Object.keys(before).filter((clone) => !Object.hasOwn(now, clone));
  await updatePeers(
    remote.repository,
    gone.map((clone) => `delete ${PEERS_PREFIX}${clone}`),
  );
  await updatePeers(
    remote.repository,
    moved.map(([clone, tip]) => `update ${PEERS_PREFIX}${clone} ${tip}`),
  );
  if (JSON.stringify(readShareState(project).tracked) !== JSON.stringify(now)) updateShareState(project, { tracked: now });
}

/** A partial clone goes to the remote by itself, with no deadline, for any file that it was not sent. */
export async function isPartialClone({ top }: Repository): Promise<boolean> {
  const settings = await askGit(top, ['config', '--get-regexp', String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`]);
  return settings !== undefined;
}

/** What is not kept up to date must not stay, as its owners may purge it. */
export async function dropPeers(repository: Repository): Promise<void> {
  const clones = Object.keys(await listTips(repository, PEERS_PREFIX));
  await updatePeers(
    repository,
    clones.map((clone) => `delete ${PEERS_PREFIX}${clone}`),
  );
}

async function listTrackingTips(project: Project, { repository, name }: Remote): Promise<Tips> {
  const own = readShareState(project).clone;
  const tips = await listTips(repository, `refs/remotes/${name}/clawlike-sessions/`);
  return Object.fromEntries(Object.entries(tips).filter(([clone]) => clone !== own));
}

async function updatePeers(repository: Repository, commands: string[]): Promise<void> {
  if (commands.length === 0) return;
  await clearDeadLocks(repository);
  await git(repository.top, ['update-ref', '--stdin'], { input: `${commands.join('\n')}\n` });
}

async function clearDeadLocks(repository: Repository): Promise<void> {
  const folder = join(repository.commonDir, PEERS_PREFIX);
  for (const name of stat(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []) {
    if (name.endsWith('.lock')) await clearDeadRefLock(repository, PEERS_PREFIX + name.slice(0, -'.lock'.length));
  }
}
