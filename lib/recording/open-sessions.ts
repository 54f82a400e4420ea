import { listFolder, readState, remove, writeState } from '../base/files.ts';
import { isRunning, processSpace } from '../base/processes.ts';
import { HOUR } from '../base/units.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import type { SessionRef, StoredRef } from '../sessions/session-ref.ts';
import { readRef, storeRef } from '../sessions/session-ref.ts';
import type { Transcripts } from './transcripts.ts';

/** A session that has started and has not been summarised since. */
export interface OpenSession {
  session: SessionRef;
  folder: string;
  /** The host's process that runs it. */
  pid?: number;
  /** The sandbox or container in which that id holds. */
  space?: string;
}

type Stored = StoredRef & Omit<OpenSession, 'session'>;

/** The `pid` of a session whose host keeps many in one server. Only silence tells that it is over. */
export const NO_PROCESS = 0;

const IDLE_MS = 6 * HOUR;
const IDLE_WITHOUT_PROCESS_MS = HOUR;

const openFile = (project: Project, id: string): string => storePath(project, 'open', `${id}.json`);

export function markOpen(project: Project, { session, ...rest }: OpenSession): void {
  const [path, stored] = [
    openFile(project, session.id),
    { ...storeRef(session), ...rest, space: processSpace() || undefined } satisfies Stored,
  ];
  if (JSON.stringify(readState(path)) !== JSON.stringify(stored)) writeState(path, stored);
}

export function markClosed(project: Project, id: string): void {
  remove(openFile(project, id));
}

export function readOpen(project: Project, id: string): OpenSession | undefined {
  const stored = readState<Stored>(openFile(project, id));
  const session = stored && readRef(stored);
  return session && { session, folder: stored.folder, pid: stored.pid, space: stored.space };
}

export function listOpen(project: Project): OpenSession[] {
  return listFolder(storePath(project, 'open'), '.json').flatMap(
    (name) => readOpen(project, name.slice(0, -'.json'.length)) ?? [],
  );
}

/** From inside a sandbox the host's process cannot be seen, so only the transcript's age tells. */
export function isLive(transcripts: Transcripts, { pid, session, space = '' }: OpenSession): boolean {
  const changed = transcripts.revision(session)?.changed;
  if (pid === NO_PROCESS) return Date.now() - (changed ?? 0) < IDLE_WITHOUT_PROCESS_MS;
  const goesByProcess = space === processSpace() || changed === undefined;
  if (pid === undefined || (goesByProcess && !isRunning(pid))) return false;
  return Date.now() - (changed ?? Date.now()) < IDLE_MS;
}
