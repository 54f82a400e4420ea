import { basename } from 'node:path';
import { remove } from '../base/files.ts';
import { markLearned } from '../learning/ledger.ts';
import { loadLessons } from '../lessons/store.ts';
import type { Settings } from '../project/settings-schema.ts';
import { isLive, listOpen, readOpen } from '../recording/open-sessions.ts';
import { listSessionFiles } from '../sessions/store.ts';
import { listJobs } from '../worker/queue.ts';
import type { Workspace } from '../worker/workspace.ts';
import { forgetSessions } from './forget-sessions.ts';
import { findLeftovers, type Leftover } from './leftovers.ts';
import { findOldSessions, type KeepReason, type OldSession, removeSession } from './old-sessions.ts';

export interface Cleaning {
  sessions: OldSession[];
  leftovers: Leftover[];
}

export interface CleaningRequest {
  before: number;
  force: boolean;
  /** The session from which it was asked for. */
  current?: string;
}

export async function planCleaning(
  workspace: Workspace,
  settings: Settings,
  { before, force, current }: CleaningRequest,
): Promise<Cleaning> {
  const { project } = workspace;
  const needed = neededSessions(workspace, current);
  const inUse = [
    ...listSessionFiles(project).map(({ id }) => id),
    ...listOpen(project).map(({ session }) => session.id),
    ...needed.keys(),
  ];
  return {
    sessions: await findOldSessions(project, settings, { before, needed, force }),
    leftovers: findLeftovers(project, new Set(inUse), before),
  };
}

export async function applyCleaning(
  { project, transcripts }: Workspace,
  settings: Settings,
  { sessions, leftovers }: Cleaning,
): Promise<Cleaning> {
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
      markLearned(project, open.session.id, transcripts.revision(open.session));
    if (removed.length > 0) await forgetSessions(project, removed);
  }
  for (const { path } of leftovers) remove(path);

  return { sessions: result, leftovers };
}

function neededSessions({ project, transcripts }: Workspace, current: string | undefined): Map<string, KeepReason> {
  const cited = loadLessons(project)
    .filter(({ status }) => status === 'active')
    .flatMap(({ source, cites }) => [source.session, ...cites.map((path) => basename(path, '.md'))]);
  const running = [
    current,
    ...listOpen(project).flatMap((open) => (isLive(transcripts, open) ? open.session.id : [])),
    ...listJobs(project).map(({ job }) => job.session.id),
  ];
  const because = (reason: KeepReason, ids: (string | undefined)[]): [string, KeepReason][] =>
    ids.flatMap((id) => (id === undefined ? [] : [[id, reason]]));
  return new Map([...because('cited', cited), ...because('running', running)]);
}
