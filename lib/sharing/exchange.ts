import { activeBackoff, recordFailure, recordSuccess } from '../base/backoff.ts';
import { createOnce, remove, stat } from '../base/files.ts';
import { tryLock, withLock } from '../base/lock.ts';
import type { Repository } from '../base/repository.ts';
import { fold } from '../base/tokens.ts';
import { gitAuthor } from '../git/git.ts';
import { resolveObjects } from '../git/objects.ts';
import { findRemote, pushCommit, type Remote, type RemoteFailure } from '../git/remote.ts';
import { clearDeadRefLock, SHARED_REF } from '../git/side-ref.ts';
import { logError } from '../project/log.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { teamFolder } from '../sessions/store.ts';
import { adoptTracked, dropPeers, fetchPeers, hasSessionBranches, isPartialClone } from './peers.ts';
import { readingOf } from './reading.ts';
import { owesRewrite, REMOTE_PREFIX, readShareState, shareLock, updateShareState } from './share-state.ts';
import { importTeamSessions } from './team.ts';

export interface Exchange {
  pushed: boolean;
  /** How many of the teammates' sessions are new or changed. */
  received: number;
  failures: string[];
  /** Why nothing was fetched for somebody who does not share. That is no failure: they may never have asked for it. */
  notFetched?: string;
}

export type Direction = 'push' | 'fetch';

const FETCH_EVERY_MS = 120_000;
/** A remote that says no will say it again. */
const REFUSED_SECS = 86_400;

/** Who asks. All but the worker go to the remote whatever the back-off says, and a purge only to replace this clone's branch. */
type Occasion = 'sync' | 'purge' | 'background';

/** Pushes this clone's shared sessions and reads the others', each as far as the settings allow. */
export function exchangeNow(project: Project, settings: Settings, occasion: 'sync' | 'purge'): Promise<Exchange> {
  return withLock(shareLock(project), () => exchange(project, settings, occasion), 4 * settings['git.timeoutSecs'] * 1000);
}

/** The same for the worker, which respects the back-off, and leaves it to a process that is already at it. */
export async function exchangeInBackground(project: Project, settings: Settings): Promise<void> {
  const { repository } = project;
  if (!repository) return;
  const talks = settings.share || readingOf(settings) === 'background';
  if (!talks && !stat(teamFolder(project)) && !(await hasSessionBranches(repository))) return;
  const wanted = storePath(project, 'share-wanted');
  createOnce(wanted);
  while (stat(wanted)) {
    const release = tryLock(shareLock(project));
    if (!release) return;
    try {
      remove(wanted);
      await exchange(project, settings, 'background');
    } finally {
      release();
    }
  }
}

export async function openRemote(repository: Repository, settings: Settings): Promise<Remote | undefined> {
  const name = await findRemote(repository, settings['git.remote']);
  return name === undefined ? undefined : { repository, name, timeoutMs: settings['git.timeoutSecs'] * 1000 };
}

/** The data stays in the clone, the next try is put off, and a refusal is told once. */
export function recordRemoteFailure(project: Project, direction: Direction, { kind, message }: RemoteFailure): string {
  const reason = `${direction} failed: ${message}`;
  recordFailure(project.store, direction, reason, kind === 'refused' ? REFUSED_SECS : undefined);
  logError(project, 'sharing', reason);
  if (kind === 'refused') {
    leaveNoticeOnce(
      project,
      'push refused',
      `Sessions are not being shared, as the ${reason}. They are safe in this clone; "clawlike sync" tries again.`,
    );
  }
  return reason;
}

async function exchange(project: Project, settings: Settings, occasion: Occasion): Promise<Exchange> {
  const result: Exchange = { pushed: false, received: 0, failures: [] };
  const { repository } = project;
  if (!repository) return result;
  const remote = await openRemote(repository, settings);
  const now = occasion !== 'background';
  const isDue = (direction: Direction): boolean => now || !activeBackoff(project.store, direction);

  // A purge has to reach the remote even if sharing has been turned off since.
  const pushes = !project.inCloud && (settings.share || (now && owesRewrite(project)));
  const push = remote && pushes && isDue('push') ? await pushShared(project, remote) : false;
  if (typeof push === 'boolean') result.pushed = push;
  else result.failures.push(recordRemoteFailure(project, 'push', push));
  if (occasion === 'purge') return result;

  const reading = readingOf(settings);
  if (reading === 'off') await dropPeers(repository);
  else if (remote) {
    const isOffline = typeof push !== 'boolean' && push.kind === 'unreachable';
    const isRecent = Math.abs(Date.now() - (readShareState(project).fetchedAt ?? 0)) < FETCH_EVERY_MS;
    const fetches = !isOffline && (now || (reading === 'background' && isDue('fetch') && !isRecent));
    const isFetched = fetches && (await fetchInto(result, project, settings, remote));
    if (!isFetched && (await isPartialClone(repository))) return result;
    if (!isFetched) await adoptTracked(project, remote);
  } else return result;
  return { ...result, received: await importTeamSessions(project, repository, now) };
}

/** Says whether the fetch succeeded, and notes in `result` why not. */
async function fetchInto(result: Exchange, project: Project, settings: Settings, remote: Remote): Promise<boolean> {
  const failure = await fetchPeers(project, remote);
  if (!failure) recordSuccess(project.store, 'fetch');
  else if (settings.share) result.failures.push(recordRemoteFailure(project, 'fetch', failure));
  else {
    result.notFetched = failure.message;
    if (readingOf(settings) === 'background') recordFailure(project.store, 'fetch', `fetch failed: ${failure.message}`);
  }
  return !failure;
}

/** No other clone writes this branch, so there is nothing to merge and no race. */
async function pushShared(project: Project, remote: Remote): Promise<boolean | RemoteFailure> {
  const [tip] = await resolveObjects(remote.repository.top, [SHARED_REF]);
  const { clone, pushed, rewritten, attempted } = readShareState(project);
  // Left by a push that was killed, this lock would fail the user's own fetch.
  if (clone) await clearDeadRefLock(remote.repository, `refs/remotes/${remote.name}/clawlike-sessions/${clone}`);
  if (!tip || (pushed === `${remote.name} ${tip}` && !rewritten)) return false;
  const push = async (): ReturnType<typeof pushCommit> =>
    pushCommit(remote, tip, REMOTE_PREFIX + (await cloneName(project)), { force: rewritten });
  updateShareState(project, { attempted: true });
  let result = await push();
  // Another clone has this name, so this one was copied from it, or it from this one.
  if (!result.ok && result.kind === 'diverged') {
    updateShareState(project, { clone: undefined });
    result = await push();
  }
  if (!result.ok && result.kind === 'refused') updateShareState(project, { attempted });
  if (!result.ok) return result;
  updateShareState(project, { pushed: `${remote.name} ${tip}`, pushedAt: Date.now(), rewritten: undefined });
  recordSuccess(project.store, 'push');
  return true;
}

export async function cloneName(project: Project, dryRun: boolean = false): Promise<string> {
  const known = readShareState(project).clone;
  if (known) return known;
  const person = (fold((await gitAuthor(project.root)) ?? '').match(/[a-z\d]+/g) ?? ['clone'])
    .join('-')
    .slice(0, 30)
    .replace(/-$/, '');
  if (dryRun) return `${person}-…`;
  const clone = `${person}-${Math.random().toString(36).slice(2, 8)}`;
  updateShareState(project, { clone });
  return clone;
}
