import { takeNotices } from '../base/notices.ts';
import { loadEnvelope } from '../context/load-envelope.ts';
import { hostMode, hostPid } from '../host/environment.ts';
import { addContext, tellUser } from '../host/output.ts';
import { queueCatchUp } from '../learning/catch-up.ts';
import { handOff } from '../learning/hand-off.ts';
import { markOpen } from '../learning/marks.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SessionStart', async ({ payload, project, settings, attempt }) => {
  const part = await attempt(() => loadEnvelope(project, settings, 'session').parts[slot - 1]);
  if (slot > 1) return addContext('SessionStart', part);

  const { session_id: session, transcript_path: transcript } = payload;
  await attempt(() => {
    if (transcript) markOpen(project, { session, transcript, folder: project.workFolder, pid: hostPid() });
    if (queueCatchUp(project, { session, pid: hostPid() })) handOff(project);
  });
  const notices = hostMode() === 'print' ? [] : await attempt(() => takeNotices(project));
  return { ...addContext('SessionStart', part), ...tellUser(notices ?? []) };
});
