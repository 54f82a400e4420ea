import { closeSync, writeSync } from 'node:fs';
import { waitUntil } from '../base/wait.ts';
import type { Project } from '../project/project.ts';
import type { LastReply } from '../recording/transcribe.ts';
import { enqueue, type Job, readJob, STARTING } from './queue.ts';

/** What a hook tells the worker through a pipe, which is the one way to pass a reply without writing it to a file. */
export interface HandOff {
  /** Where to find the project: the worktree, which the host may be about to remove, and then the main checkout. */
  folders: string[];
  store: string;
  job?: string;
  reply?: LastReply;
}

/** hooks/run.sh starts the worker on this pipe with the Node that its first line names. Starting it from here would take 15 ms. */
const WORKER_PIPE = 3;

/** Queues a job, if one is given, and has the detached worker started. Returns the job's name. A hook calls it once. */
export function handOff(project: Project, job?: Job, reply?: LastReply): string | undefined {
  const name = job && enqueue(project, { ...job, holder: STARTING });
  const message: HandOff = {
    folders: [project.workFolder, project.mainRoot],
    store: project.store,
    job: name,
    reply,
  };
  const bytes = Buffer.from(`${process.execPath}\n${JSON.stringify(message)}`);
  for (let written = 0; written < bytes.length; ) written += writeSync(WORKER_PIPE, bytes, written);
  closeSync(WORKER_PIPE);
  return name;
}

/** Waits until the worker has finished the job, or has failed at it. */
export function waitForJob(project: Project, name: string, timeoutMs: number): Promise<boolean> {
  const isSettled = (): boolean => {
    const queued = readJob(project, name);
    return !queued || queued.job.attempts !== undefined;
  };
  return waitUntil(isSettled, timeoutMs);
}
