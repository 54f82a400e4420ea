import { cachedVersions, loadEnvelope } from '../envelope/load-envelope.ts';
import { noteOpening, openingText } from '../envelope/opening.ts';
import { recapFor } from '../envelope/recap-part.ts';
import { hostMode, hostPid } from '../hosts/claude/environment.ts';
import { addContext, tellUser } from '../hosts/claude/output.ts';
import { markOpen } from '../learning/marks.ts';
import { announceArrivals } from '../lessons/arrivals.ts';
import { listCopiesHere } from '../lessons/worktree-copies.ts';
import { isLateRun } from '../project/late.ts';
import { takeNotices } from '../project/notices.ts';
import { recordEnvelope } from '../recall/shown.ts';
import { decideSharing } from '../recording/share-choice.ts';
import { queueCatchUp } from '../worker/catch-up.ts';
import { handOff } from '../worker/hand-off.ts';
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
    recordEnvelope(project, session, given ?? envelope?.versions ?? [], source === 'resume');
    decideSharing(project, settings, session, !isNew);
    if (transcript) markOpen(project, { session, transcript, folder: project.workFolder, pid: hostPid() });
  });
  await attempt(() => {
    const hasJobs = queueCatchUp(project, { session, pid: hostPid() });
    if (hasJobs || settings.share || recap?.isCurrent === false || listCopiesHere(project).length > 0) handOff(project);
  });
  // Nobody would see a message under `claude -p` or from a late run, so it is kept for a session in which somebody does.
  const isHeard = hostMode() !== 'print' && !isLateRun();
  const arrivals = isHeard ? await attempt(() => announceArrivals(project)) : undefined;
  const notices = isHeard ? await attempt(() => takeNotices(project)) : undefined;
  if (envelope && recap) await attempt(() => noteOpening(project, envelope, recap));
  return { ...addContext('SessionStart', openingText(envelope, recap)), ...tellUser([arrivals ?? [], notices ?? []].flat()) };
});
