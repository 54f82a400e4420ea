import { basename } from 'node:path';
import { remove, stat } from '../base/files.ts';
import { refreshCaches } from '../envelope/refresh-caches.ts';
import { currentSession } from '../hosts/claude/environment.ts';
import { markLearned } from '../learning/ledger.ts';
import { listOpen, readOpen } from '../learning/marks.ts';
import { loadLessons } from '../lessons/store.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { listSessionFiles } from '../sessions/store.ts';
import { isLive } from '../worker/catch-up.ts';
import { listJobs } from '../worker/queue.ts';
import { forgetSessions } from './forget-sessions.ts';
import { findLeftovers, type Leftover } from './leftovers.ts';
import { findOldSessions, type KeepReason, type OldSession, removeSession } from './old-sessions.ts';

export interface Cleaning {
  sessions: OldSession[];
  leftovers: Leftover[];
}

export async function planCleaning(project: Project, settings: Settings, before: number, force: boolean): Promise<Cleaning> {
  const needed = neededSessions(project);
  const inUse = [
    ...listSessionFiles(project).map(({ id }) => id),
    ...listOpen(project).map(({ session }) => session),
    ...needed.keys(),
  ];
  return {
    sessions: await findOldSessions(project, settings, { before, needed, force }),
    leftovers: findLeftovers(project, new Set(inUse), before),
  };
}

export async function applyCleaning(project: Project, settings: Settings, { sessions, leftovers }: Cleaning): Promise<Cleaning> {
  const result: OldSession[] = [];
  const removed: string[] = [];
  try {
    for (const session of sessions) {
      const goes = !session.kept && (await removeSession(project, settings, session));
      if (goes) removed.push(session.id);
      result.push(goes || session.kept ? session : { ...session, kept: 'running' });
    }
  } finally {
    // A session that never ended is not in the ledger yet, and `learn` would take its transcript for new.
    for (const open of removed.flatMap((id) => readOpen(project, id) ?? []))
      markLearned(project, open.session, stat(open.transcript)?.size);
    if (removed.length > 0) await forgetSessions(project, removed);
  }
  for (const { path } of leftovers) remove(path);
  if (removed.length > 0) await refreshCaches(project, settings);
  return { sessions: result, leftovers };
}

function neededSessions(project: Project): Map<string, KeepReason> {
  const cited = loadLessons(project)
    .filter(({ status }) => status === 'active')
    .flatMap(({ source, cites }) => [source.session, ...cites.map((path) => basename(path, '.md'))]);
  const running = [
    currentSession(),
    ...listOpen(project).flatMap((open) => (isLive(open) ? open.session : [])),
    ...listJobs(project).map(({ job }) => job.session),
  ];
  const because = (reason: KeepReason, ids: (string | undefined)[]): [string, KeepReason][] =>
    ids.flatMap((id) => (id === undefined ? [] : [[id, reason]]));
  return new Map([...because('cited', cited), ...because('running', running)]);
}
