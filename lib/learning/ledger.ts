import { readOwn, stat, writeAtomic } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

// For each session that has been learned from, how long its transcript was then. `learn` reads only what has grown.

export function isLearned(project: Project, session: string, transcript: string): boolean {
  return readOwn(storePath(project, 'ledger', session)) === String(stat(transcript)?.size);
}

export function markLearned(project: Project, session: string, size: number | undefined): void {
  const path = storePath(project, 'ledger', session);
  if (size !== undefined && readOwn(path) !== String(size)) writeAtomic(path, String(size));
}

/** How far back `learn` looks. It is fixed by the first run, so that a backlog does not age out. */
export function readHorizon(project: Project): number | undefined {
  return Number(readOwn(storePath(project, 'learn-horizon'))) || undefined;
}

export function widenHorizon(project: Project, time: number): void {
  if (time < (readHorizon(project) ?? Number.POSITIVE_INFINITY)) writeAtomic(storePath(project, 'learn-horizon'), String(time));
}
