import { stat } from '../base/files.ts';
import { leaveNoticeOnce, takeNotices } from '../base/notices.ts';
import type { Settings } from '../base/settings-schema.ts';
import { noteWindow } from '../context/refresh.ts';
import { countOwed } from '../git/owed.ts';
import { type HostMode, hostMode, hostPid } from '../host/environment.ts';
import { continueTurn, tellUser } from '../host/output.ts';
import { glanceAtTurn } from '../learning/cues.ts';
import { handOff, waitForJob } from '../learning/hand-off.ts';
import { markOpen } from '../learning/marks.ts';
import { listOffered } from '../learning/raise-queue.ts';
import { sessionMode } from '../sessions/mode.ts';
import { noteSharing } from '../sessions/share-choice.ts';
import { runHook } from './run.ts';

/** Most turns need none of this, and setting it up takes milliseconds. */
const work = (): typeof import('../learning/turn-end.ts') => require('../learning/turn-end.ts');

/** Within the timeout that hooks.json gives this hook, with time left to commit and push. */
const LONGEST_WAIT_SECS = 110;

function waitSecs(settings: Settings, mode: HostMode, hasCue: boolean, continued: boolean): number {
  if (mode === 'cloud') return Math.min(LONGEST_WAIT_SECS, 2 * settings.timeoutSecs + 10);
  const wait = settings['classifier.wait'];
  return !continued && (wait === 'always' || (wait === 'cues' && hasCue)) ? settings['classifier.waitSecs'] : 0;
}

runHook('Stop', async ({ payload, project, settings, position, attempt }) => {
  const {
    session_id: session,
    transcript_path: transcript,
    last_assistant_message: text,
    stop_hook_active: continued = false,
  } = payload;
  if (!transcript) return {};
  const [mode, folder] = [hostMode(), project.workFolder];
  const onBranch = sessionMode(settings) === 'branch';
  const reply = text ? { text, size: stat(transcript)?.size ?? 0 } : undefined;
  await attempt(() => {
    noteSharing(project, settings, session);
    markOpen(project, { session, transcript, folder, pid: hostPid() });
    noteWindow(project, session, position.window);
  });
  const glance = await attempt(() => glanceAtTurn(project, session, transcript));

  // With nobody at the keyboard the machine may be gone before the worker is done, and the worker may not touch the branch.
  const inline = mode !== 'attended' || onBranch;
  if (inline)
    await attempt(
      async () =>
        (await work().saveTurn(project, session, transcript, reply)) && work().commitSession(project, settings, session),
    );
  const kind = mode === 'cloud' ? 'last-turn' : 'turn';
  const job = await attempt(() => handOff(project, { kind, session, transcript, folder }, inline ? undefined : reply));
  await attempt(async () => countOwed(project) > 0 && work().settleOwed(project, settings));
  const seconds = waitSecs(settings, mode, glance?.cue ?? false, continued);
  if (job && seconds > 0) await waitForJob(project, job, seconds * 1000);

  const hasOffers = await attempt(() => listOffered(project).length > 0);
  if (settings['lessons.accept'] === 'auto') await attempt(() => work().acceptAutomatically(project, settings, 'foreground'));
  // Under `claude -p`, another turn would replace the printed result.
  const proposal =
    !hasOffers || continued || mode === 'print'
      ? undefined
      : await attempt(() => work().raiseCandidate(project, settings, session));
  // A cloud sandbox objects to a dirty tree, so its pending line cannot wait for the next Stop.
  if (mode === 'cloud') await attempt(() => work().settleOwed(project, settings));
  await attempt(async () => {
    const waiting = onBranch && (await work().publishSessions(project, session));
    if (waiting)
      leaveNoticeOnce(project, `${session} ${waiting}`, `This session is saved, and will be committed later: ${waiting}.`);
  });
  if (mode === 'cloud') await attempt(() => work().pushFromSandbox(project, settings));

  if (mode === 'print') return {};
  return {
    ...(proposal && continueTurn(proposal, glance?.version)),
    ...tellUser((await attempt(() => takeNotices(project))) ?? []),
  };
});
