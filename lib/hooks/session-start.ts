import { takeNotices } from '../base/notices.ts';
import { loadEnvelope } from '../context/load-envelope.ts';
import { recapFor } from '../context/recap-part.ts';
import { hostMode, hostPid } from '../host/environment.ts';
import { addContext, tellUser } from '../host/output.ts';
import { queueCatchUp } from '../learning/catch-up.ts';
import { handOff } from '../learning/hand-off.ts';
import { markOpen } from '../learning/marks.ts';
import { announceArrivals } from '../lessons/arrivals.ts';
import { listCarriedHere } from '../lessons/carried.ts';
import { noteEnvelope } from '../lessons/shown.ts';
import { noteSharing } from '../sessions/share-choice.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SessionStart', async ({ payload, project, settings, attempt, injected }) => {
  const { session_id: session, transcript_path: transcript, source = 'startup' } = payload;
  const isNew = source === 'startup' || source === 'clear';
  const envelope = await attempt(() => loadEnvelope(project, settings, 'session'));
  const part = envelope?.parts[slot - 1];
  if (slot > 1) return addContext('SessionStart', part);

  // The other slots mostly answer from bash, so this one counts their parts too.
  injected('envelope', [], envelope?.parts.join('') ?? '');
  const recap = isNew ? await attempt(() => recapFor(project, settings, session)) : undefined;
  const context = addContext('SessionStart', [part, recap?.text && injected('recap', [], recap.text)].filter(Boolean).join('\n'));
  await attempt(() => {
    noteEnvelope(project, session, envelope?.ids ?? [], source === 'resume');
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
