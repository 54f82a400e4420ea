import type { OpenSession } from '../recording/open-sessions.ts';
import { isLive, listOpen, NO_PROCESS } from '../recording/open-sessions.ts';
import { enqueue, isDue, listJobs } from './queue.ts';
import type { Workspace } from './workspace.ts';

/** Queues the end of each session whose own end never came, after a crash for one. Says whether any job is due. */
export function queueCatchUp({ project, transcripts }: Workspace, current: Omit<OpenSession, 'folder'>): boolean {
  const jobs = listJobs(project);
  const isQueued = (id: string): boolean => jobs.some(({ job }) => job.kind === 'end' && job.session.id === id);
  const isOver = (open: OpenSession): boolean =>
    open.session.id !== current.session.id &&
    ((open.pid === current.pid && open.pid !== NO_PROCESS) || !isLive(transcripts, open));
  const ended = listOpen(project).filter((open) => isOver(open) && !isQueued(open.session.id));
  for (const { session, folder } of ended) enqueue(project, { kind: 'end', session, folder });
  return ended.length > 0 || jobs.some(({ job }) => isDue(job));
}
