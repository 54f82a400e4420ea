import { takeNotices } from '../base/notices.ts';
import { loadEnvelope } from '../context/load-envelope.ts';
import { hostMode, hostPid } from '../host/environment.ts';
import { addContext, tellUser } from '../host/output.ts';
import { queueCatchUp } from '../learning/catch-up.ts';
import { handOff } from '../learning/hand-off.ts';
import { markOpen } from '../learning/marks.ts';
import { forgetShown, noteEnvelope } from '../lessons/shown.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SessionStart', async ({ payload, project, settings, attempt, injected }) => {
  const envelope = await attempt(() => loadEnvelope(project, settings, 'session'));
  const own = envelope?.parts[slot - 1];
  const part = own && injected('envelope', [], own);
  if (slot > 1) return addContext('SessionStart', part);

  const { session_id: session, transcript_path: transcript } = payload;
  await attempt(() => {
    if (payload.source !== 'resume') forgetShown(project, session);
    noteEnvelope(project, session, envelope?.ids ?? []);
  });
  await attempt(() => {
    if (transcript) markOpen(project, { session, transcript, folder: project.workFolder, pid: hostPid() });
    if (queueCatchUp(project, { session, pid: hostPid() })) handOff(project);
  });
  const notices = hostMode() === 'print' ? [] : await attempt(() => takeNotices(project));
  return { ...addContext('SessionStart', part), ...tellUser(notices ?? []) };
});
