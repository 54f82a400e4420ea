import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { logError } from '../base/log.ts';
import type { Project } from '../base/project.ts';
import { waitUntil } from '../base/wait.ts';
import type { LastReply } from '../sessions/transcribe.ts';
import { enqueue, type Job, readJob } from './queue.ts';

/** What a hook tells the worker on its standard input, which is the one way to pass a reply without writing it to a file. */
export interface HandOff {
  /** Where to find the project: the worktree, which the host may be about to remove, and then the main checkout. */
  folders: string[];
  store: string;
  job?: string;
  reply?: LastReply;
}

/** Queues a job, if one is given, and starts the detached worker. Returns the job's name. */
export function handOff(project: Project, job?: Job, reply?: LastReply): string | undefined {
  const worker = spawn(process.execPath, [join(__dirname, 'worker.cjs')], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  worker.on('error', (error) => logError(project, 'worker', `could not start: ${error.message}`));
  const message: HandOff = { folders: [project.workFolder, dirname(dirname(project.sessions))], store: project.store, reply };
  try {
    message.job = job && enqueue(project, { ...job, holder: worker.pid });
  } finally {
    worker.stdin.on('error', () => {}).end(JSON.stringify(message));
    worker.unref();
  }
  return message.job;
}

/** Waits until the worker has finished the job, or has failed at it. */
export function waitForJob(project: Project, name: string, timeoutMs: number): Promise<boolean> {
  const isSettled = (): boolean => {
    const queued = readJob(project, name);
    return !queued || queued.job.attempts !== undefined;
  };
  return waitUntil(isSettled, timeoutMs);
}
