import { launcherPath } from '../base/package.ts';
import { shellWord } from '../base/text.ts';
import { loadEnvelope } from '../envelope/load-envelope.ts';
import { type Recap, recapFor } from '../envelope/recap-part.ts';
import { remindToPublish } from '../lessons/news.ts';
import { recordEnvelope } from '../recall/shown.ts';
import { hearAgain } from '../recording/off-spells.ts';
import { markOpen } from '../recording/open-sessions.ts';
import { decideSharing } from '../recording/share-choice.ts';
import { queueCatchUp } from '../worker/catch-up.ts';
import { prepareHandOff } from '../worker/hand-off.ts';
import { listEnding } from '../worker/queue.ts';
import type { EventContext, Handler } from './handle.ts';
import { joinTexts } from './handle.ts';
import { rareWork } from './load-rare-work.ts';
import { tellNews } from './tell-news.ts';

export const onSessionStart: Handler<'session-start'> = async ({ session, start, pid }, context) => {
  const { project, settings, delivery, abilities, part, vouchedStamp, attempt, injected } = context;
  const envelope = await attempt(() => loadEnvelope(project, settings, delivery, 'session', { vouchedStamp }));
  if (part > 1) return { context: envelope?.parts[part - 1] };

  await attempt(() => hearAgain(project, context.transcripts, session));
  // The other slots mostly answer from bash, so this one counts their parts too.
  injected('envelope', [], envelope?.parts.join('') ?? '');
  const hasJobs = await attempt(() => queueCatchUp(context, { session, pid }));
  const recap = start === 'new' ? await attempt(() => makeRecap(session.id, context)) : undefined;
  if (recap?.text) injected('recap', [], recap.text);

  await attempt(() => {
    recordEnvelope(project, session.id, envelope?.versions ?? [], start === 'resumed');
    decideSharing(project, settings, session.id, start !== 'new');
    if (session.transcript) markOpen(project, { session, folder: project.workFolder, pid });
  });
  await attempt(() => {
    const talks = settings.share || settings['team.readSessions'] === 'background';
    if (hasJobs || talks || recap?.isCurrent === false) context.startWorker(prepareHandOff(project));
  });

  if (abilities.showsNotices) await attempt(() => remindToPublish(project));
  return {
    context: joinTexts(envelope?.parts[0], recap?.text, abilities.lendsCommand ? undefined : whereCommandIs()),
    notices: await tellNews(context),
  };
};

async function makeRecap(session: string, context: EventContext): Promise<Recap> {
  const { project, settings, attempt } = context;
  const ending = settings['recap.maxLength'] > 0 ? listEnding(project) : [];
  if (ending.length === 0) return recapFor(project, settings, session);
  await attempt(() => rareWork().saveEnding(context, ending));
  return recapFor(project, settings, session, rareWork().summariseEnding(project, ending));
}

/** A login shell may reset PATH, so what the hook finds there says nothing of what the agent will. */
const whereCommandIs = (): string => `If your shell does not find clawlike, run it as: ${shellWord(launcherPath())}`;
