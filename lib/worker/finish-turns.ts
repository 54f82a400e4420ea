import { stat } from '../base/files.ts';
import { offSwitch } from '../project/store.ts';
import { readCursor } from '../recording/cursor.ts';
import { heardFrom } from '../recording/off-spells.ts';
import type { OpenSession } from '../recording/open-sessions.ts';
import { listOpen } from '../recording/open-sessions.ts';
import { hasFlag } from '../sessions/flags.ts';
import type { Drained } from './drain.ts';
import { finishQueue } from './drain.ts';
import { enqueue, listJobs } from './queue.ts';
import type { Workspace } from './workspace.ts';
import { findInStore } from './workspace.ts';

/**
 * Finishes the queue, and then the turns that never reached it because their Stop was killed or did not come.
 * A backlog of several sessions is saved to their files, and left for `reconcileSessions` to commit together.
 */
export async function finishAllTurns(workspace: Workspace): Promise<Drained> {
  const { project } = workspace;
  const finish = (): Promise<Drained> =>
    finishQueue(workspace, { leavesCommits: new Set(listJobs(project).map(({ job }) => job.session.id)).size > 1 });
  const first = await finish();
  const queued = new Set(listJobs(project).map(({ job }) => job.session.id));
  const open = stat(offSwitch(project)) ? [] : listOpen(project);
  const behind = open.filter((one) => !queued.has(one.session.id) && isBehind(workspace, one));
  if (behind.length === 0) return first;

  for (const { session, folder } of behind) enqueue(project, { kind: 'turn', session, folder });
  const second = await finish();
  return { ...second, done: first.done + second.done };
}

function isBehind(workspace: Workspace, { session, folder }: OpenSession): boolean {
  const { project, transcripts } = findInStore(workspace, [folder], workspace.project) ?? workspace;
  const read = Math.max(readCursor(project, session.id)?.position ?? 0, heardFrom(project, transcripts, session));
  return (transcripts.revision(session)?.position ?? 0) > read && !hasFlag(project, 'purged', session.id);
}
