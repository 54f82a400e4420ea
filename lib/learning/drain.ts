import { messageOf } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { isLocked, tryLock } from '../base/lock.ts';
import { logError } from '../base/log.ts';
import { findProject, type Project } from '../base/project.ts';
import { loadSettings } from '../base/settings.ts';
import { storePath } from '../base/store.ts';
import { sleep } from '../base/wait.ts';
import { prepareForHooks } from '../context/prepare.ts';
import { finishJob, isHeld, listJobs, type QueuedJob, writeJob } from './queue.ts';
import { runJob } from './run-job.ts';

const MAX_ATTEMPTS = 5;
const RETRY_MS = 60_000;

export interface Drained {
  done: number;
  failures: string[];
}

const workerLock = (project: Project): string => storePath(project, 'locks', 'worker');

export function isWorkerRunning(project: Project): boolean {
  return isLocked(workerLock(project));
}

/** Runs the jobs that are due, unless another process is this repository's worker. */
export function drainQueue(project: Project): Promise<Drained> {
  return drain(
    project,
    ({ job }) => Math.abs((job.notBefore ?? 0) - Date.now()) > MAX_ATTEMPTS * RETRY_MS || (job.notBefore ?? 0) <= Date.now(),
    new Set(),
  );
}

/** Runs or waits for every job, including those that failed a moment ago. */
export async function finishQueue(project: Project): Promise<Drained> {
  const total: Drained = { done: 0, failures: [] };
  const tried = new Set<string>();
  for (;;) {
    const { done, failures } = await drain(project, () => true, tried);
    total.done += done;
    total.failures.push(...failures);
    if (!isWorkerRunning(project) && listJobs(project).every(({ name }) => tried.has(name))) return total;
    await sleep(30);
  }
}

async function drain(project: Project, isDue: (queued: QueuedJob) => boolean, tried: Set<string>): Promise<Drained> {
  const result: Drained = { done: 0, failures: [] };
  const ready = (): QueuedJob[] =>
    listJobs(project).filter((queued) => !tried.has(queued.name) && isDue(queued) && !isHeld(project, queued));
  // The queue is looked at again after the release: whoever queued a job just before it found the lock taken, and left.
  while (ready().length > 0) {
    const release = tryLock(workerLock(project));
    if (!release) break;
    try {
      for (let jobs = ready(); jobs.length > 0; jobs = ready()) {
        // Somebody may be waiting for a turn. Nobody waits for an end.
        const first = jobs.find(({ job }) => job.kind === 'turn') ?? (jobs[0] as QueuedJob);
        const batch = jobs.filter(({ job }) => job.session === first.job.session);
        for (const { name } of batch) tried.add(name);
        await runBatch(project, batch, result);
      }
      await prepareForHooks(project, loadSettings(project));
    } finally {
      release();
    }
  }
  return result;
}

/** One run serves all of a session's jobs, since it reads the transcript to its end. */
async function runBatch(own: Project, batch: QueuedJob[], result: Drained): Promise<void> {
  const { name, job } = batch.findLast((queued) => queued.job.kind === 'end') ?? (batch.at(-1) as QueuedJob);
  const project = findInStore([job.folder], own.store) ?? own;
  const attempts = (job.attempts ?? 0) + 1;
  let retry = false;
  try {
    await runJob(project, loadSettings(project), job);
    result.done += batch.length;
  } catch (error) {
    retry = attempts < MAX_ATTEMPTS;
    const message = `session ${job.session}: ${messageOf(error)}${retry ? '' : `; given up after ${MAX_ATTEMPTS} tries`}`;
    logError(project, 'worker', message);
    result.failures.push(message);
  }
  if (retry) writeJob(own, { name, job: { ...job, holder: undefined, attempts, notBefore: Date.now() + attempts * RETRY_MS } });
  for (const other of batch) if (!retry || other.name !== name) finishJob(own, other.name);
}

/** The project in the first of `folders` that still exists and still belongs to this store. */
export function findInStore(folders: string[], store: string): Project | undefined {
  return folders
    .filter((folder) => stat(folder))
    .map((folder) => findProject(folder))
    .find((project) => project?.store === store);
}
