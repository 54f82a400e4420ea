import { messageOf } from '../base/errors.ts';
import { isLocked, tryLock } from '../base/lock.ts';
import { sleep } from '../base/wait.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import { storePath } from '../project/store.ts';
import { doChores } from './chores.ts';
import { finishJob, isDue, isHeld, JOB_KINDS, type Job, listJobs, type QueuedJob, RETRY_MS, writeJob } from './queue.ts';
import { runJob } from './run-job.ts';
import type { Workspace } from './workspace.ts';
import { findInStore } from './workspace.ts';

const MAX_ATTEMPTS = 5;

export interface Drained {
  done: number;
  failures: string[];
  /** For each session whose digest has to wait, the reason. */
  deferred: string[];
}

interface Run extends Drained {
  /** Jobs that this process has run, and will not run again. */
  tried: Set<string>;
  /** Whether jobs that were put off are run too. */
  eager: boolean;
  /** Upkeep is owed, even if there is no job. */
  thorough: boolean;
  onJob?: (job: Job) => void;
  /** The caller will commit this project's sessions, all at once. */
  leavesCommits?: boolean;
}

const workerLock = (project: Project): string => storePath(project, 'locks', 'worker');
const byUrgency = (a: QueuedJob, b: QueuedJob): number => JOB_KINDS.indexOf(a.job.kind) - JOB_KINDS.indexOf(b.job.kind);
const newRun = (eager: boolean, thorough: boolean): Run => ({
  done: 0,
  failures: [],
  deferred: [],
  tried: new Set(),
  eager,
  thorough,
});

export function isWorkerRunning(project: Project): boolean {
  return isLocked(workerLock(project));
}

/** Runs the jobs that are due, unless another process is this repository's worker. */
export function drainQueue(workspace: Workspace, thorough: boolean): Promise<void> {
  return drain(workspace, newRun(false, thorough));
}

/** Runs or waits for every job, including those that were put off. */
export async function finishQueue(workspace: Workspace, how: Pick<Run, 'onJob' | 'leavesCommits'> = {}): Promise<Drained> {
  const { project } = workspace;
  const run = { ...newRun(true, true), ...how };
  for (;;) {
    await drain(workspace, run);
    if (!run.thorough && !isWorkerRunning(project) && listJobs(project).every(({ name }) => run.tried.has(name))) return run;
    await sleep(30);
  }
}

async function drain(workspace: Workspace, run: Run): Promise<void> {
  const { project } = workspace;
  const ready = (): QueuedJob[] =>
    listJobs(project).filter(
      (queued) => !run.tried.has(queued.name) && (run.eager || isDue(queued.job)) && !isHeld(project, queued),
    );
  // The queue is looked at again after the release: whoever queued a job just before it found the lock taken, and left.
  while (run.thorough || ready().length > 0) {
    const release = tryLock(workerLock(project));
    if (!release) return;
    try {
      for (let jobs = ready(); jobs.length > 0; jobs = ready()) {
        // Somebody may be waiting for a turn, so a backlog gives way to it between any two jobs.
        const [first] = jobs.toSorted(byUrgency);
        await runBatch(
          workspace,
          jobs.filter(({ job }) => job.session.id === first?.job.session.id),
          run,
        );
      }
      await doChores(workspace, loadSettings(project), run.thorough);
      run.thorough = false;
    } finally {
      release();
    }
  }
}

/** One run serves all of a session's live jobs, since it reads the transcript to its end. */
async function runBatch(home: Workspace, all: QueuedJob[], run: Run): Promise<void> {
  const own = home.project;
  const live = all.filter(({ job }) => job.kind !== 'past');
  const batch = live.length > 0 ? live : all;
  const { name, job } = batch.toSorted(byUrgency).at(-1) as QueuedJob;
  const workspace = findInStore(home, [job.folder], own) ?? home;
  const { project } = workspace;
  for (const queued of batch) run.tried.add(queued.name);
  run.thorough ||= job.kind !== 'turn';
  run.onJob?.(job);

  let next: Job | undefined;
  const failures = job.attempts ?? 0;
  try {
    const owed = await runJob(workspace, loadSettings(project), job, !run.leavesCommits || project.sessions !== own.sessions);
    run.done += batch.length;
    // Waiting for the budget or a back-off is no failed attempt.
    const attempts = failures + (owed?.kind === 'budget' || owed?.kind === 'backoff' ? 0 : 1);
    if (owed) run.deferred.push(owed.message);
    if (owed) next = { ...job, kind: 'past', attempts };
  } catch (error) {
    run.failures.push(`session ${job.session.id}: ${messageOf(error)}`);
    logError(project, 'worker', `session ${job.session.id}: ${messageOf(error)}`);
    next = { ...job, attempts: failures + 1 };
  }
  if (next && (next.attempts ?? 0) >= MAX_ATTEMPTS) {
    logError(
      project,
      'worker',
      `session ${job.session.id} was given up after ${MAX_ATTEMPTS} tries; "clawlike learn --force --session ${job.session.id}" tries again`,
    );
    next = undefined;
  }
  if (next)
    writeJob(own, {
      name,
      job: { ...next, holder: undefined, notBefore: Date.now() + RETRY_MS * Math.max(1, next.attempts ?? 0) },
    });
  for (const other of batch) if (!next || other.name !== name) finishJob(own, other.name);
}
