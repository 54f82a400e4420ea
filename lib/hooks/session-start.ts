import { takeNotices } from '../base/notices.ts';
import { loadEnvelope } from '../context/load-envelope.ts';
import { recapForSlot } from '../context/recap-part.ts';
import { hostMode, hostPid } from '../host/environment.ts';
import { addContext, tellUser } from '../host/output.ts';
import { queueCatchUp } from '../learning/catch-up.ts';
import { handOff } from '../learning/hand-off.ts';
import { markOpen } from '../learning/marks.ts';
import { announceArrivals } from '../lessons/arrivals.ts';
import { listCarriedHere } from '../lessons/carried.ts';
import { forgetShown, noteEnvelope } from '../lessons/shown.ts';
import { noteSharing } from '../sessions/share-choice.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SessionStart', async ({ payload, project, settings, attempt, injected }) => {
  const { session_id: session, transcript_path: transcript, source = 'startup' } = payload;
  const isNew = source === 'startup' || source === 'clear';
  const envelope = await attempt(() => loadEnvelope(project, settings, 'session'));
  const part = envelope?.parts[slot - 1];
  const recap = isNew && envelope ? await attempt(() => recapForSlot(project, settings, envelope, slot, session)) : undefined;
  const texts = [part && injected('envelope', [], part), recap?.text && injected('recap', [], recap.text)];
  const context = addContext('SessionStart', texts.filter(Boolean).join('\n'));
  if (slot > 1) return context;

  await attempt(() => {
    if (source !== 'resume') forgetShown(project, session);
    noteEnvelope(project, session, envelope?.ids ?? []);
    noteSharing(project, settings, session, !isNew);
    if (transcript) markOpen(project, { session, transcript, folder: project.workFolder, pid: hostPid() });
  });
  await attempt(() => {
    const hasJobs = queueCatchUp(project, { session, pid: hostPid() });
    if (hasJobs || settings.share || recap?.isCurrent === false || listCarriedHere(project).length > 0) handOff(project);
  });
  // Nobody would see a message under `claude -p`, so it is kept for a session in which somebody does.
  if (hostMode() === 'print') return context;
  const arrivals = await attempt(() => announceArrivals(project));
  return { ...context, ...tellUser([arrivals ?? [], (await attempt(() => takeNotices(project))) ?? []].flat()) };
});
