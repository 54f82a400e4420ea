import { join, relative } from 'node:path';
import { remove } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { listWorktrees } from '../git/worktrees.ts';
import { loadAllLessons } from '../lessons/find.ts';
import { lessonsLock } from '../lessons/folders.ts';
import { cacheOf, type Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { dropState } from '../project/state-files.ts';
import { exchangeNow } from '../sharing/exchange.ts';
import { owesRewrite } from '../sharing/share-state.ts';
import { type Erasure, eraseSession } from './erase-session.ts';
import { forgetSessions } from './forget-sessions.ts';
import { sweepHalfWritten } from './half-written.ts';
import { abandonedCaches } from './leftovers.ts';

/** Whether the remote's copy of this clone's branch was replaced, if it had to be. */
export type RemoteState = 'replaced' | 'waiting' | 'untouched';

export interface Purge extends Erasure {
  remote: RemoteState;
  /** Lessons that came from the session and stay, with their quotes. */
  lessons: string[];
}

export async function purgeSession(project: Project, settings: Settings, id: string): Promise<Purge> {
  const erasure = await eraseSession(project, id);
  const lessons = await withLock(lessonsLock(project), () => {
    const taught = loadAllLessons(project).filter(({ source }) => source.session === id);
    const undecided = taught.filter(({ scope, status }) => scope === 'personal' && status === 'candidate');
    for (const { path } of undecided) remove(path);
    // A candidate that has a line under Pending Lessons lives on in that line.
    const left = new Set(loadAllLessons(project).map((lesson) => lesson.id));
    return taught.map((lesson) => lesson.id).filter((lesson) => left.has(lesson));
  });
  sweepHalfWritten(project);
  // Reading the lessons has just put the session's candidates into the cache again.
  dropState(project, 'on-purge', [id]);
  removeOtherCaches(project);
  await forgetSessions(project, [id]);
  return { ...erasure, lessons, remote: await replaceRemote(project, settings) };
}

export async function replaceRemote(project: Project, settings: Settings): Promise<RemoteState> {
  if (!owesRewrite(project)) return 'untouched';
  await exchangeNow(project, settings, 'purge');
  return owesRewrite(project) ? 'waiting' : 'replaced';
}

/** The other worktrees' caches hold the session too, and so do those of worktrees that were removed. */
export function removeOtherCaches({ repository, workFolder, cache }: Project): void {
  if (!repository) return;
  const roots = [...listWorktrees(repository).values()].map((top) => join(top, relative(repository.top, workFolder)));
  for (const other of [...roots.map(cacheOf), ...abandonedCaches()]) if (other !== cache) remove(other);
}
