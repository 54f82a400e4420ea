import { listFolder, readState, remove, stat, writeState } from '../base/files.ts';
import { isRunning } from '../base/lock.ts';
import type { Project } from '../base/project.ts';
import { storePath } from '../base/store.ts';

/** A file in the clone's store. It holds no conversation, so nothing unredacted is ever queued. */
export interface Job {
  /** `turn` saves and classifies; `end` also summarises. */
  kind: 'turn' | 'end';
  session: string;
  transcript: string;
  /** The project's folder in the worktree where the session ran. */
  folder: string;
  /** The process that was handed this turn's last reply. Others leave the job alone until it has saved it. */
  holder?: number;
  attempts?: number;
  notBefore?: number;
}

export interface QueuedJob {
  name: string;
  job: Job;
}

const HOLD_MS = 60_000;

const jobFile = (project: Project, name: string): string => storePath(project, 'jobs', name);

export function enqueue(project: Project, job: Job): string {
  const name = `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2, 8)}.json`;
  writeJob(project, { name, job });
  return name;
}

export function writeJob(project: Project, { name, job }: QueuedJob): void {
  writeState(jobFile(project, name), job);
}

export function readJob(project: Project, name: string): QueuedJob | undefined {
  const job = readState<Job>(jobFile(project, name));
  const whole =
    job && /^\w[\w-]*$/.test(String(job.session)) && typeof job.transcript === 'string' && typeof job.folder === 'string';
  return whole ? { name, job } : undefined;
}

/** Oldest first. */
export function listJobs(project: Project): QueuedJob[] {
  return listFolder(storePath(project, 'jobs'), '.json').flatMap((name) => readJob(project, name) ?? []);
}

export function finishJob(project: Project, name: string): void {
  remove(jobFile(project, name));
}

export function isHeld(project: Project, { name, job }: QueuedJob): boolean {
  const age = Math.abs(Date.now() - (stat(jobFile(project, name))?.mtimeMs ?? 0));
  return job.holder !== undefined && job.holder !== process.pid && age < HOLD_MS && isRunning(job.holder);
}
