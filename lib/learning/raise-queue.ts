import { createOnce, listFolder, readOwn, remove, stat, writeAtomic } from '../base/files.ts';
import type { Lesson } from '../lessons/lesson.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { readOpen } from '../recording/open-sessions.ts';

// The worker may not change a tracked file, so it leaves its candidates here for a Stop to raise.

const offersFolder = (project: Project): string => storePath(project, 'to-raise');

export function offerToRaise(project: Project, id: string, session: string): void {
  if (!stat(storePath(project, 'raised', id))) writeAtomic(storePath(project, 'to-raise', id), session);
}

export function hasOwnOffer(project: Project, session: string): boolean {
  return listOffered(project).some((id) => readOwn(storePath(project, 'to-raise', id)) === session);
}

/** The candidates that this session may raise: its own first, then those of sessions that have ended. */
export function listRaisable(project: Project, session: string): string[] {
  const offers = listOffered(project).map((id) => ({
    id,
    from: readOwn(storePath(project, 'to-raise', id)) ?? '',
  }));
  const own = offers.filter(({ from }) => from === session);
  const orphans = offers.filter(({ from }) => from !== session && !readOpen(project, from));
  return [...own, ...orphans].map(({ id }) => id);
}

/** True for exactly one caller, ever. */
export function claimRaise(project: Project, id: string): boolean {
  const first = createOnce(storePath(project, 'raised', id));
  remove(storePath(project, 'to-raise', id));
  return first;
}

export function listOffered(project: Project): string[] {
  return listFolder(offersFolder(project));
}

/** The candidate, unless it has been settled, or the user has since said otherwise. */
export function standingCandidate(lessons: Lesson[], id: string): Lesson | undefined {
  const waiting = lessons.filter(({ status }) => status === 'candidate');
  return waiting.some(({ supersedes }) => supersedes.includes(id)) ? undefined : waiting.find((lesson) => lesson.id === id);
}
