import { stat } from '../base/files.ts';
import { isRunning } from '../base/lock.ts';
import { HOUR } from '../base/units.ts';
import { listOpen, type OpenSession } from '../learning/marks.ts';
import type { Project } from '../project/project.ts';
import { enqueue, isDue, listJobs } from './queue.ts';

const IDLE_MS = 6 * HOUR;

export function isLive({ pid, transcript }: OpenSession): boolean {
  return pid !== undefined && isRunning(pid) && Date.now() - (stat(transcript)?.mtimeMs ?? Date.now()) < IDLE_MS;
}

/** Queues the end of each session whose SessionEnd never came, after a crash for one. Says whether any job is due. */
export function queueCatchUp(project: Project, current: Pick<OpenSession, 'session' | 'pid'>): boolean {
  const jobs = listJobs(project);
  const isQueued = (session: string): boolean => jobs.some(({ job }) => job.kind === 'end' && job.session === session);
  const isOver = (open: OpenSession): boolean => open.session !== current.session && (open.pid === current.pid || !isLive(open));
  const ended = listOpen(project).filter((open) => isOver(open) && !isQueued(open.session));
  for (const { session, transcript, folder } of ended) enqueue(project, { kind: 'end', session, transcript, folder });
  return ended.length > 0 || jobs.some(({ job }) => isDue(job));
}
