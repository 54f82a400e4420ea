import { acceptAutomatically } from '../learning/auto-accept.ts';
import { learnHabits } from '../learning/learn-habits.ts';
import { resetMarks } from '../learning/marks.ts';
import type { Settings } from '../project/settings-schema.ts';
import { clearFlag } from '../sessions/flags.ts';
import { type Drained, finishQueue } from './drain.ts';
import type { Picked } from './past-sessions.ts';
import { enqueue, type Job, listJobs, writeJob } from './queue.ts';
import type { Workspace } from './workspace.ts';

/** Queues the sessions, so that a crash loses none, and works through the queue with whatever it held already. */
export async function learnFromHistory(
  workspace: Workspace,
  settings: Settings,
  picked: Picked[],
  { force, model }: Pick<Job, 'force' | 'model'>,
  onJob: (job: Job) => void,
): Promise<Drained> {
  const { project } = workspace;
  // Digests that are waiting may be doing so because an earlier run named a model that does not exist.
  for (const { name, job } of listJobs(project))
    if (job.kind === 'past' && job.model !== model && (model || job.attempts))
      writeJob(project, { name, job: { ...job, model } });
  const queued = new Set(listJobs(project).map(({ job }) => job.session.id));
  for (const { host, id, transcript } of picked.filter((pick) => force || !queued.has(pick.id))) {
    if (force) resetMarks(project, id);
    clearFlag(project, 'cleaned', id);
    enqueue(project, {
      kind: 'past',
      session: { host, id, transcript },
      folder: project.workFolder,
      force: force || undefined,
      model,
    });
  }
  const drained =
    listJobs(project).length > 0 ? await finishQueue(workspace, { onJob }) : { done: 0, failures: [], deferred: [] };
  if (settings['learn.habits']) await learnHabits(project, settings);
  await acceptAutomatically(project, settings, 'foreground');
  return { done: drained.done, failures: drained.failures, deferred: drained.deferred };
}
