import { messageOf } from '../base/errors.ts';
import { uptime, waitUntil } from '../base/wait.ts';
import { learnFromTurns } from '../learning/learn-turn.ts';
import { markLearned } from '../learning/ledger.ts';
import { summarise } from '../learning/summarise.ts';
import { withdrawRewound } from '../learning/withdraw.ts';
import { callsToday } from '../model/budget.ts';
import type { ModelFailure } from '../model/provider.ts';
import { logError } from '../project/log.ts';
import type { Settings } from '../project/settings-schema.ts';
import { removeMutes } from '../recall/mutes.ts';
import { forgetShown } from '../recall/shown.ts';
import { markClosed } from '../recording/open-sessions.ts';
import { commitSession } from '../recording/save.ts';
import { saveTurn } from '../recording/save-turn.ts';
import type { LastReply } from '../recording/transcribe.ts';
import { hasFlag } from '../sessions/flags.ts';
import type { Session } from '../sessions/session-file.ts';
import { findSessionFile, readSession } from '../sessions/store.ts';
import { isScriptRun } from '../sessions/turn-marks.ts';
import type { Job } from './queue.ts';
import type { Workspace } from './workspace.ts';

/** An interactive host writes the last reply some 80 ms after Stop has started. */
const FLUSH_WAIT_MS = 1_500;
/** The share of the day's budget that a backlog and scripts' runs may use. The rest is kept for live sessions. */
const BACKLOG_SHARE = 0.8;

/** Saves a turn at once, and again when the host has flushed its reply. */
export async function saveFlushedTurn(
  { project, transcripts }: Workspace,
  settings: Settings,
  { session }: Job,
  reply?: LastReply,
): Promise<void> {
  const end = uptime() + (reply ? FLUSH_WAIT_MS : 0);
  const position = (): number | undefined => transcripts.revision(session)?.position;
  for (let grown = true; grown; ) {
    const before = position();
    const saved = await saveTurn(project, transcripts, session, reply);
    if (saved && !saved.awaitsReply) break;
    grown = uptime() < end && (await waitUntil(() => position() !== before, end - uptime()));
  }
  await commitSession(project, settings, session.id);
}

/** Every step can be repeated, so a job that was cut short is simply run again. Returns why its digest is still owed. */
export async function runJob(
  workspace: Workspace,
  settings: Settings,
  job: Job,
  commits: boolean,
): Promise<ModelFailure | undefined> {
  const { project, transcripts } = workspace;
  const { id } = job.session;
  const revision = transcripts.revision(job.session);
  const saved = await saveTurn(project, transcripts, job.session);
  const file = saved || hasFlag(project, 'purged', id) ? undefined : findSessionFile(project, id);
  const session = saved?.session ?? (file && !file.teammates ? readSession(file) : undefined);
  const owed =
    session && (await learnFromSession(workspace, { ...settings, model: job.model ?? settings.model }, job, session, commits));
  if (job.kind === 'end' || job.kind === 'past') markLearned(project, id, revision);
  if (job.kind === 'end') {
    markClosed(project, id);
    forgetShown(project, id);
    removeMutes(project, ({ session }) => session === id);
  }
  return owed;
}

async function learnFromSession(
  workspace: Workspace,
  settings: Settings,
  { kind, force }: Job,
  session: Session,
  commits: boolean,
): Promise<ModelFailure | undefined> {
  const { project } = workspace;
  // A broken git must not stop learning. The commit at the end fails the job, so that it is tried again.
  if (commits && kind !== 'past')
    await commitSession(project, settings, session.id).catch((error) => logError(project, 'git', messageOf(error)));
  await withdrawRewound(project, session);
  await learnFromTurns(workspace, settings, session, kind === 'turn' || kind === 'past' ? kind : 'last');
  const isBacklog = kind === 'past' || isScriptRun(session.turns);
  const dailyCalls = isBacklog ? Math.ceil(settings.dailyCalls * BACKLOG_SHARE) : settings.dailyCalls;
  const owed = kind === 'turn' ? undefined : await summarise(workspace, { ...settings, dailyCalls }, session, force ?? false);
  if (commits) await commitSession(project, settings, session.id);
  return owed?.kind === 'budget' && dailyCalls < settings.dailyCalls && callsToday() >= dailyCalls
    ? { ...owed, message: `past sessions may use ${dailyCalls} of today's ${settings.dailyCalls} model calls` }
    : owed;
}
