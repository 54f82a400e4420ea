import { stat } from '../base/files.ts';
import { isRunning } from '../base/lock.ts';
import type { Project } from '../base/project.ts';
import { listOpen, type OpenSession } from './marks.ts';
import { enqueue, listJobs } from './queue.ts';

const IDLE_MS = 6 * 60 * 60 * 1000;

/** Queues the end of each session whose SessionEnd never came, after a crash for one. Says whether any job is waiting. */
export function queueCatchUp(project: Project, current?: Pick<OpenSession, 'session' | 'pid'>): boolean {
  const jobs = listJobs(project);
  const isQueued = (session: string): boolean => jobs.some(({ job }) => job.kind === 'end' && job.session === session);
  const isLive = ({ pid, transcript }: OpenSession): boolean =>
    pid !== undefined &&
    pid !== current?.pid &&
    isRunning(pid) &&
    Date.now() - (stat(transcript)?.mtimeMs ?? Date.now()) < IDLE_MS;
  const ended = listOpen(project).filter((open) => open.session !== current?.session && !isLive(open) && !isQueued(open.session));
  for (const { session, transcript, folder } of ended) enqueue(project, { kind: 'end', session, transcript, folder });
  return jobs.length + ended.length > 0;
}
