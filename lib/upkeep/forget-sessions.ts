import { join } from 'node:path';
import { remove } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { LISTING_NOTE } from '../search/index/listing.ts';
import { dropFromIndex } from '../search/index/update.ts';
import { finishJob, listJobs } from '../worker/queue.ts';

/** The cache's folders that hold an entry for each session. */
export const SESSION_CACHES = ['cursors', 'glances', 'windows', 'look-again', 'untracked', 'skill-verdicts'];

/** Drops all that was derived from, or queued for, sessions whose files have been removed. */
export async function forgetSessions(project: Project, ids: string[]): Promise<void> {
  for (const { name, job } of listJobs(project)) if (ids.includes(job.session)) finishJob(project, name);
  for (const id of ids) {
    for (const folder of SESSION_CACHES) remove(join(project.cache, folder, id));
    for (const name of [`open/${id}.json`, `marks/${id}.json`, `injected/${id}.jsonl`, `shown/${id}`])
      remove(storePath(project, name));
  }
  for (const name of ['catalog', 'recap', 'envelope-session.1', 'skill-advice', LISTING_NOTE]) remove(join(project.cache, name));
  await dropFromIndex(project, ids);
}
