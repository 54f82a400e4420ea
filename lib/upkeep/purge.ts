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

export interface Purge extends Erasure {
  /** Whether the remote's copy of this clone's branch was replaced, if it had to be. */
  remote: 'replaced' | 'waiting' | 'untouched';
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
  for (const cache of otherCaches(project)) remove(cache);
  await forgetSessions(project, [id]);

  const mustReplace = owesRewrite(project);
  if (mustReplace) await exchangeNow(project, settings, 'purge');
  return { ...erasure, lessons, remote: !mustReplace ? 'untouched' : owesRewrite(project) ? 'waiting' : 'replaced' };
}

/** The other worktrees' caches hold the session too, and so do those of worktrees that were removed. */
function otherCaches({ repository, workFolder, cache }: Project): string[] {
  if (!repository) return [];
  const roots = [...listWorktrees(repository).values()].map((top) => join(top, relative(repository.top, workFolder)));
  return [...roots.map(cacheOf), ...abandonedCaches()].filter((other) => other !== cache);
}
