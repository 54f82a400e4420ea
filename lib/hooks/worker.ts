import { readFileSync } from 'node:fs';
import { messageOf } from '../base/errors.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import { exchangeInBackground } from '../sharing/exchange.ts';
import { drainQueue, findInStore } from '../worker/drain.ts';
import type { HandOff } from '../worker/hand-off.ts';
import { readJob, writeJob } from '../worker/queue.ts';
import { saveFlushedTurn } from '../worker/run-job.ts';

// Started detached by a hook. It first saves the turn that it was handed, so that no turn waits behind a model call.
// Then it becomes the repository's worker if there is none, and exits when the queue is empty.

async function work(project: Project, { job: name, reply }: HandOff): Promise<void> {
  const queued = name === undefined ? undefined : readJob(project, name);
  if (queued) {
    writeJob(project, { ...queued, job: { ...queued.job, holder: process.pid } });
    await saveFlushedTurn(project, loadSettings(project), queued.job, reply).catch((error) =>
      logError(project, 'worker', messageOf(error)),
    );
    writeJob(project, { ...queued, job: { ...queued.job, holder: undefined } });
  }
  await drainQueue(project, name === undefined);
  // Outside the worker's lock, so that a slow remote never holds up a turn.
  await exchangeInBackground(project, loadSettings(project));
}

// Closing the terminal must not lose the session's last turn.
process.on('SIGHUP', () => {});
const handOff: HandOff = JSON.parse(readFileSync(0, 'utf8'));
const project = findInStore(handOff.folders, handOff.store);
if (project) work(project, handOff).catch((error) => logError(project, 'worker', messageOf(error)));
