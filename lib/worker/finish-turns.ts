import { stat } from '../base/files.ts';
import { listOpen, type OpenSession } from '../learning/marks.ts';
import type { Project } from '../project/project.ts';
import { offSwitch } from '../project/store.ts';
import { readCursor } from '../recording/cursor.ts';
import { hasFlag } from '../sessions/flags.ts';
import { type Drained, findInStore, finishQueue } from './drain.ts';
import { enqueue, listJobs } from './queue.ts';

/** Finishes the queue, and then the turns that never reached it because their Stop was killed or did not come. */
export async function finishAllTurns(project: Project): Promise<Drained> {
  const first = await finishQueue(project);
  const queued = new Set(listJobs(project).map(({ job }) => job.session));
  const open = stat(offSwitch(project)) ? [] : listOpen(project);
  const behind = open.filter((one) => !queued.has(one.session) && isBehind(project, one));
  if (behind.length === 0) return first;
  for (const { session, transcript, folder } of behind) enqueue(project, { kind: 'turn', session, transcript, folder });
  const second = await finishQueue(project);
  return { ...second, done: first.done + second.done };
}

function isBehind(project: Project, { session, transcript, folder }: OpenSession): boolean {
  const read = readCursor(findInStore([folder], project.store) ?? project, session)?.reader.offset ?? 0;
  return (stat(transcript)?.size ?? 0) > read && !hasFlag(project, 'purged', session);
}
