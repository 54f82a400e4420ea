import { acceptAutomatically } from '../learning/auto-accept.ts';
import { learnHabits } from '../learning/learn-habits.ts';
import { resetMarks } from '../learning/marks.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { loadLessons } from '../lessons/store.ts';
import type { Settings } from '../project/settings-schema.ts';
import { clearFlag } from '../sessions/flags.ts';
import { type Drained, finishQueue } from './drain.ts';
import type { Picked } from './past-sessions.ts';
import { enqueue, type Job, listJobs } from './queue.ts';
import type { Workspace } from './workspace.ts';

export interface Learned extends Drained {
  /** What was not there before. */
  lessons: Lesson[];
}

/** Queues the sessions, so that a crash loses none, and works through the queue with whatever it held already. */
export async function learnFromHistory(
  workspace: Workspace,
  settings: Settings,
  picked: Picked[],
  force: boolean,
  onJob: (job: Job) => void,
): Promise<Learned> {
  const { project } = workspace;
  const before = new Set(loadLessons(project).map(({ id }) => id));
  const queued = new Set(listJobs(project).map(({ job }) => job.session.id));
  for (const { host, id, transcript } of picked.filter((pick) => force || !queued.has(pick.id))) {
    if (force) resetMarks(project, id);
    clearFlag(project, 'cleaned', id);
    enqueue(project, { kind: 'past', session: { host, id, transcript }, folder: project.workFolder, force: force || undefined });
  }
  const drained =
    listJobs(project).length > 0 ? await finishQueue(workspace, { onJob }) : { done: 0, failures: [], deferred: [] };
  if (settings['learn.habits']) await learnHabits(project, settings);
  await acceptAutomatically(project, settings, 'foreground');
  const lessons = loadLessons(project).filter(({ id }) => !before.has(id));

  return { done: drained.done, failures: drained.failures, deferred: drained.deferred, lessons };
}
