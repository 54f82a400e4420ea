import type { Project } from '../project/project.ts';
import { dropState } from '../project/state-files.ts';
import { removeMutes } from '../recall/mutes.ts';
import { dropFromIndex } from '../search/index/update.ts';
import { finishJob, listJobs } from '../worker/queue.ts';

/** Drops all that was derived from, or queued for, sessions whose files have been removed. */
export async function forgetSessions(project: Project, ids: string[]): Promise<void> {
  for (const { name, job } of listJobs(project)) if (ids.includes(job.session.id)) finishJob(project, name);
  dropState(project, 'with-session', ids);
  removeMutes(project, ({ session }) => session !== undefined && ids.includes(session));
  await dropFromIndex(project, ids);
}
