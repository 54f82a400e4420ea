import { readOwn, writeAtomic } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import type { Revision } from '../recording/transcripts.ts';

// For each session that has been learned from, its transcript's position then. `learn` reads only what has grown.

export function isLearned(project: Project, session: string, revision: Revision | undefined): boolean {
  return readOwn(storePath(project, 'ledger', session)) === String(revision?.position);
}

export function markLearned(project: Project, session: string, revision: Revision | undefined): void {
  if (revision && !isLearned(project, session, revision))
    writeAtomic(storePath(project, 'ledger', session), String(revision.position));
}

/** How far back `learn` looks. It is fixed by the first run, so that a backlog does not age out. */
export function readHorizon(project: Project): number | undefined {
  return Number(readOwn(storePath(project, 'learn-horizon'))) || undefined;
}

export function widenHorizon(project: Project, time: number): void {
  if (time < (readHorizon(project) ?? Number.POSITIVE_INFINITY)) writeAtomic(storePath(project, 'learn-horizon'), String(time));
}
