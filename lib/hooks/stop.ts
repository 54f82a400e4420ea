import { stat } from '../base/files.ts';
import { takeNotices } from '../base/notices.ts';
import { noteWindow } from '../context/refresh.ts';
import { hostMode, hostPid } from '../host/environment.ts';
import { continueTurn, tellUser } from '../host/output.ts';
import { glanceAtTurn } from '../learning/cues.ts';
import { handOff, waitForJob } from '../learning/hand-off.ts';
import { markOpen } from '../learning/marks.ts';
import { raiseCandidate, settleOwed } from '../learning/raise.ts';
import { saveTurn } from '../learning/save-turn.ts';
import { commitSession } from '../sessions/save.ts';
import { runHook } from './run.ts';

runHook('Stop', async ({ payload, project, settings, position, attempt }) => {
  const { session_id: session, transcript_path: transcript, last_assistant_message: text, stop_hook_active: continued } = payload;
  if (!transcript) return {};
  const mode = hostMode();
  const folder = project.workFolder;
  const reply = text ? { text, size: stat(transcript)?.size ?? 0 } : undefined;
  await attempt(() => markOpen(project, { session, transcript, folder, pid: hostPid() }));
  noteWindow(project, session, position.window);
  const glance = await attempt(() => glanceAtTurn(project, session, transcript));

  // With nobody at the keyboard, the machine may be gone before a background process has finished.
  const inline = mode !== 'attended';
  if (inline) {
    await attempt(async () => {
      if (await saveTurn(project, session, transcript, reply)) await commitSession(project, settings, session);
    });
  }
  const job = await attempt(() => handOff(project, { kind: 'turn', session, transcript, folder }, inline ? undefined : reply));
  await attempt(() => settleOwed(project, settings));

  const wait = settings['classifier.wait'];
  const worthWaiting = mode === 'cloud' || wait === 'always' || (wait === 'cues' && glance?.cue);
  if (job && worthWaiting && !continued) await waitForJob(project, job, settings['classifier.waitSecs'] * 1000);

  // Under `claude -p`, another turn would replace the printed result.
  if (mode === 'print') return {};
  const proposal = continued ? undefined : await attempt(() => raiseCandidate(project, settings, session));
  return {
    ...(proposal && continueTurn(proposal, glance?.version)),
    ...tellUser((await attempt(() => takeNotices(project))) ?? []),
  };
});
