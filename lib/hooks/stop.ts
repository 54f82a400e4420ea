import { stat } from '../base/files.ts';
import { recordWindow } from '../envelope/refresh-rules.ts';
import { countWaiting } from '../git/waiting-commits.ts';
import { type HostMode, hostMode, hostPid } from '../hosts/claude/environment.ts';
import { continueTurn, type HookOutput, tellUser } from '../hosts/claude/output.ts';
import { glanceAtTurn, type TurnGlance } from '../learning/extract/cues.ts';
import { markOpen } from '../learning/marks.ts';
import { listOffered } from '../learning/raise-queue.ts';
import { isLateRun } from '../project/late.ts';
import { leaveNoticeOnce, takeNotices } from '../project/notices.ts';
import type { Settings } from '../project/settings-schema.ts';
import { decideSharing } from '../recording/share-choice.ts';
import { sessionMode } from '../sessions/mode.ts';
import { handOff, waitForJob } from '../worker/hand-off.ts';
import { noteQuiet } from '../worker/quiet.ts';
import { type Hook, runHook } from './run.ts';

/** Most turns need none of this, and setting it up takes milliseconds. */
const work = (): typeof import('../events/turn-end-work.ts') => require('../events/turn-end-work.ts');

/** Within the timeout that hooks.json gives this hook, with time left to commit and push. */
const LONGEST_WAIT_SECS = 110;

function waitSecs(settings: Settings, mode: HostMode, hasCue: boolean, continued: boolean): number {
  if (mode === 'cloud') return Math.min(LONGEST_WAIT_SECS, 2 * settings.timeoutSecs + 10);
  const wait = settings['classifier.wait'];
  return !continued && (wait === 'always' || (wait === 'cues' && hasCue)) ? settings['classifier.waitSecs'] : 0;
}

runHook('Stop', async (hook) => {
  const { payload, project, settings, position, attempt } = hook;
  const { session_id: session, transcript_path: transcript, last_assistant_message: text } = payload;
  if (!transcript) return {};
  const [mode, folder] = [hostMode(), project.workFolder];
  const size = isLateRun() ? Number(process.argv.at(-1)) : (stat(transcript)?.size ?? 0);
  const reply = text ? { text, size } : undefined;
  await attempt(() => {
    decideSharing(project, settings, session);
    markOpen(project, { session, transcript, folder, pid: hostPid() });
    recordWindow(project, session, position.window);
  });
  const glance = await attempt(() => glanceAtTurn(project, session, transcript, size));

  // With nobody at the keyboard the machine may be gone before the worker is done, and the worker may not touch the branch.
  const inline = mode !== 'attended' || sessionMode(settings) === 'branch';
  if (inline) {
    await attempt(async () => {
      if (await work().saveTurn(project, session, transcript, reply)) await work().commitSession(project, settings, session);
    });
  }
  const kind = mode === 'cloud' ? 'last-turn' : 'turn';
  const job = await attempt(() => handOff(project, { kind, session, transcript, folder }, inline ? undefined : reply));
  const output = isLateRun() ? {} : await finishTurn(hook, job, glance);
  if (!inline) await attempt(() => noteQuiet(project, settings));
  return output;
});

/** All that needs somebody to hear it, or changes the branch. */
async function finishTurn(hook: Hook, job: string | undefined, glance: TurnGlance | undefined): Promise<HookOutput> {
  const { payload, project, settings, attempt } = hook;
  const { session_id: session, stop_hook_active: continued = false } = payload;
  const mode = hostMode();
  await attempt(async () => countWaiting(project) > 0 && work().settleWaiting(project, settings));
  const seconds = waitSecs(settings, mode, glance?.cue ?? false, continued);
  if (job && seconds > 0) await waitForJob(project, job, seconds * 1000);

  const hasOffers = await attempt(() => listOffered(project).length > 0);
  if (settings['lessons.accept'] === 'auto') await attempt(() => work().acceptAutomatically(project, settings, 'foreground'));
  // Under `claude -p`, another turn would replace the printed result.
  const mayRaise = hasOffers && !continued && mode !== 'print';
  const proposal = mayRaise ? await attempt(() => work().raiseCandidate(project, settings, session)) : undefined;
  // A cloud sandbox objects to a dirty tree, so its pending line cannot wait for the next Stop.
  if (mode === 'cloud') await attempt(() => work().settleWaiting(project, settings));
  await attempt(async () => {
    const waiting = sessionMode(settings) === 'branch' && (await work().commitSessionsOnBranch(project, session));
    if (waiting)
      leaveNoticeOnce(project, `${session} ${waiting}`, `This session is saved, and will be committed later: ${waiting}.`);
  });
  if (mode === 'cloud') await attempt(() => work().pushFromSandbox(project, settings));

  if (mode === 'print') return {};
  return {
    ...(proposal && continueTurn(proposal, glance?.version)),
    ...tellUser((await attempt(() => takeNotices(project))) ?? []),
  };
}
