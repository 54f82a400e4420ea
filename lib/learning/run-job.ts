import { messageOf } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { logError } from '../base/log.ts';
import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { waitUntil } from '../base/wait.ts';
import { forgetShown } from '../lessons/shown.ts';
import { commitSession } from '../sessions/save.ts';
import { findSessionFile, readSession } from '../sessions/store.ts';
import type { LastReply } from '../sessions/transcribe.ts';
import { learnFromTurns } from './learn-turn.ts';
import { markClosed } from './marks.ts';
import type { Job } from './queue.ts';
import { saveTurn } from './save-turn.ts';
import { needsSummary, summarise } from './summary.ts';

/** An interactive host writes the last reply some 80 ms after Stop has started. */
const FLUSH_WAIT_MS = 1_500;

/** Saves a turn at once, and again when the host has flushed its reply. */
export async function saveFlushedTurn(
  project: Project,
  settings: Settings,
  { session, transcript }: Job,
  reply?: LastReply,
): Promise<void> {
  const end = performance.now() + (reply ? FLUSH_WAIT_MS : 0);
  for (let grown = true; grown; ) {
    const size = stat(transcript)?.size;
    const saved = await saveTurn(project, session, transcript, reply);
    if (saved && !saved.awaitsReply) break;
    grown = performance.now() < end && (await waitUntil(() => stat(transcript)?.size !== size, end - performance.now()));
  }
  await commitSession(project, settings, session);
}

/** Every step can be repeated, so a job that was cut short is simply run again. */
export async function runJob(project: Project, settings: Settings, job: Job): Promise<void> {
  const saved = await saveTurn(project, job.session, job.transcript);
  const file = saved ? undefined : findSessionFile(project, job.session);
  const session = saved?.session ?? (file && readSession(file));
  if (session) {
    // A broken git must not stop learning. The commit at the end fails the job, so that it is tried again.
    await commitSession(project, settings, session.id).catch((error) => logError(project, 'git', messageOf(error)));
    await learnFromTurns(project, settings, session, job.kind === 'end');
    if (job.kind === 'end' && needsSummary(session)) await summarise(project, settings, session);
    await commitSession(project, settings, session.id);
  }
  if (job.kind === 'end') {
    markClosed(project, job.session);
    forgetShown(project, job.session);
  }
}
