import { isLateRun } from '../base/late.ts';
import { takeNotices } from '../base/notices.ts';
import { cachedVersions, loadEnvelope } from '../context/load-envelope.ts';
import { noteOpening, openingText } from '../context/opening.ts';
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
  // The memory may have changed since bash answered.
  const given = isLateRun() ? cachedVersions(project) : undefined;
  const envelope = await attempt(() => loadEnvelope(project, settings, 'session'));
  if (slot > 1) return addContext('SessionStart', envelope?.parts[slot - 1]);

  // The other slots mostly answer from bash, so this one counts their parts too.
  injected('envelope', [], envelope?.parts.join('') ?? '');
  const recap = isNew ? await attempt(() => recapFor(project, settings, session)) : undefined;
  if (recap?.text) injected('recap', [], recap.text);
  await attempt(() => {
    noteEnvelope(project, session, given ?? envelope?.versions ?? [], source === 'resume');
    noteSharing(project, settings, session, !isNew);
    if (transcript) markOpen(project, { session, transcript, folder: project.workFolder, pid: hostPid() });
  });
  await attempt(() => {
    const hasJobs = queueCatchUp(project, { session, pid: hostPid() });
    if (hasJobs || settings.share || recap?.isCurrent === false || listCarriedHere(project).length > 0) handOff(project);
  });
  // Nobody would see a message under `claude -p` or from a late run, so it is kept for a session in which somebody does.
  const isHeard = hostMode() !== 'print' && !isLateRun();
  const arrivals = isHeard ? await attempt(() => announceArrivals(project)) : undefined;
  const notices = isHeard ? await attempt(() => takeNotices(project)) : undefined;
  if (envelope && recap) await attempt(() => noteOpening(project, envelope, recap));
  return { ...addContext('SessionStart', openingText(envelope, recap)), ...tellUser([arrivals ?? [], notices ?? []].flat()) };
});
