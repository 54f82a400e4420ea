import { waitUntil } from '../base/wait.ts';
import { noteClaude } from '../model/providers/find-claude.ts';
import type { Project } from '../project/project.ts';
import type { LastReply } from '../recording/transcribe.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { enqueue, type Job, readJob, STARTING } from './queue.ts';

/** What a hook tells the worker through a pipe, which is the one way to pass a reply without writing it to a file. */
export interface HandOff {
  /** Where to find the project: the worktree, which the host may be about to remove, and then the main checkout. */
  folders: string[];
  store: string;
  inCloud?: boolean;
  job?: string;
  reply?: LastReply;
  /** In place of the queue. */
  early?: Early;
}

/** A prompt that has just been submitted or, with none, a call that the person is being asked about. */
export interface Early {
  session: SessionRef;
  prompt?: string;
  /** Of the transcript, at that moment. */
  position: number;
  /** The host's process. */
  pid?: number;
}

/** Queues a job, if one is given, and returns what the worker is to be started with. */
export function prepareHandOff(project: Project, job?: Job, reply?: LastReply): HandOff {
  noteClaude();
  const { workFolder, mainRoot, store, inCloud } = project;
  return { folders: [workFolder, mainRoot], store, inCloud, job: job && enqueue(project, { ...job, holder: STARTING }), reply };
}

/** Waits until the worker has finished the job, or has failed at it. */
export function waitForJob(project: Project, name: string, timeoutMs: number): Promise<boolean> {
  const isSettled = (): boolean => {
    const queued = readJob(project, name);
    return !queued || queued.job.attempts !== undefined;
  };
  return waitUntil(isSettled, timeoutMs);
}
