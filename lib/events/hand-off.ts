import { messageOf } from '../base/errors.ts';
import { hostAccess } from '../hosts/registry.ts';
import { logError } from '../project/log.ts';
import { loadSettings } from '../project/settings.ts';
import { exchangeInBackground } from '../sharing/exchange.ts';
import { drainQueue } from '../worker/drain.ts';
import type { HandOff } from '../worker/hand-off.ts';
import { hearEarly } from '../worker/hear-early.ts';
import { readJob, writeJob } from '../worker/queue.ts';
import { saveFlushedTurn } from '../worker/run-job.ts';
import { findInStore } from '../worker/workspace.ts';

/**
 * What the detached worker does. It first saves the turn that it was handed, so that no turn waits behind a model call.
 * Then it becomes the repository's worker if there is none, and ends when the queue is empty.
 */
export async function work(handOff: HandOff): Promise<void> {
  const workspace = findInStore(hostAccess(), handOff.folders, handOff);
  if (!workspace) return;
  const { project } = workspace;
  const logFault = (error: unknown): void => logError(project, 'worker', messageOf(error));

  try {
    if (handOff.early) return await hearEarly(workspace, handOff.early);
    const queued = handOff.job === undefined ? undefined : readJob(project, handOff.job);
    if (queued) {
      writeJob(project, { ...queued, job: { ...queued.job, holder: process.pid } });
      await saveFlushedTurn(workspace, loadSettings(project), queued.job, handOff.reply).catch(logFault);
      writeJob(project, { ...queued, job: { ...queued.job, holder: undefined } });
    }
    await drainQueue(workspace, handOff.job === undefined);
    // Outside the worker's lock, so that a slow remote never holds up a turn.
    await exchangeInBackground(project, loadSettings(project));
  } catch (error) {
    logFault(error);
  }
}
