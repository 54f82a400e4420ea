import { listFolder, readState, remove, stat, writeState } from '../base/files.ts';
import { isRunning } from '../base/processes.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import type { SessionRef, StoredRef } from '../sessions/session-ref.ts';
import { readRef, storeRef } from '../sessions/session-ref.ts';

/**
 * The most urgent first. `turn` saves and classifies. `last-turn` also digests, where any turn may be the last.
 * `end` also closes the session. `past` saves and digests one from the history, or one whose digest had to wait.
 */
export const JOB_KINDS = ['turn', 'last-turn', 'end', 'past'] as const;
export const RETRY_MS = 60_000;

/** A file in the clone's store. It holds no conversation, so nothing unredacted is ever queued. */
export interface Job {
  kind: (typeof JOB_KINDS)[number];
  session: SessionRef;
  /** The project's folder in the worktree where the session ran. */
  folder: string;
  /** The process that was handed this turn's last reply. Others leave the job alone until it has saved it. */
  holder?: number;
  /** Digest it even if that has been done. */
  force?: boolean;
  /** In place of the one in the settings. */
  model?: string;
  attempts?: number;
  notBefore?: number;
}

export interface QueuedJob {
  name: string;
  job: Job;
}

/** The holder of a job whose worker has not yet said who it is. */
export const STARTING = 0;
const START_MS = 10_000;
const HOLD_MS = 60_000;
const RECENT_ENDS = 3;

/** Keeps the jobs of one millisecond in order. */
let enqueued = 0;

const jobFile = (project: Project, name: string): string => storePath(project, 'jobs', name);

export function enqueue(project: Project, job: Job): string {
  const name = `${Date.now()}-${String(enqueued++).padStart(6, '0')}-${Math.random().toString(36).slice(2, 8)}.json`;
  writeJob(project, { name, job });
  return name;
}

export function writeJob(project: Project, { name, job }: QueuedJob): void {
  writeState(jobFile(project, name), { ...job, ...storeRef(job.session) });
}

export function readJob(project: Project, name: string): QueuedJob | undefined {
  const stored = readState<Omit<Job, 'session'> & StoredRef>(jobFile(project, name));
  const session = stored && typeof stored.folder === 'string' ? readRef(stored) : undefined;
  return stored && session && { name, job: { ...stored, session } };
}

/** Oldest first. */
export function listJobs(project: Project): QueuedJob[] {
  return listFolder(storePath(project, 'jobs'), '.json').flatMap((name) => readJob(project, name) ?? []);
}

/** The last few sessions that are over, and whose end the worker has not finished with. */
export function listEnding(project: Project): SessionRef[] {
  const ending = listJobs(project).flatMap(({ job }) => (job.kind === 'end' ? job.session : []));
  return [...new Map(ending.map((session) => [session.id, session])).values()].slice(-RECENT_ENDS);
}

export function finishJob(project: Project, name: string): void {
  remove(jobFile(project, name));
}

export function isHeld(project: Project, { name, job }: QueuedJob): boolean {
  const age = Math.abs(Date.now() - (stat(jobFile(project, name))?.mtimeMs ?? 0));
  if (job.holder === STARTING) return age < START_MS;
  return job.holder !== undefined && job.holder !== process.pid && age < HOLD_MS && isRunning(job.holder);
}

/** A time far ahead was set before the clock jumped back. */
export function isDue({ notBefore = 0 }: Job): boolean {
  return notBefore <= Date.now() || notBefore > Date.now() + 10 * RETRY_MS;
}
