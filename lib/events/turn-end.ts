import { recordWindow } from '../envelope/refresh-rules.ts';
import type { HostEvent } from '../hosts/host.ts';
import { hasOwnOffer, listOffered } from '../learning/raise-queue.ts';
import { countDue } from '../lessons/journal/due.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import { mayGuardTurnEnd } from '../recall/prefilter.ts';
import { markOpen } from '../recording/open-sessions.ts';
import { decideSharing } from '../recording/share-choice.ts';
import type { LastReply } from '../recording/transcribe.ts';
import { sessionMode } from '../sessions/mode.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { prepareHandOff, waitForJob } from '../worker/hand-off.ts';
import type { Job } from '../worker/queue.ts';
import { glanceAtTurn } from './glance.ts';
import { type EventContext, type Handler, joinTexts } from './handle.ts';
import { rareWork } from './load-rare-work.ts';
import { tellNews } from './tell-news.ts';

/** Within the timeout that hooks.json gives this hook, with time left to commit and push. */
const LONGEST_WAIT_SECS = 110;

export const onTurnEnd: Handler<'turn-end'> = async (event, context) => {
  const { project, settings, transcripts, abilities, attempt } = context;
  const { session, continued, pid } = event;
  const reply = event.reply ? { text: event.reply, size: transcripts.revision(session)?.position ?? 0 } : undefined;
  await attempt(() => {
    decideSharing(project, settings, session.id);
    markOpen(project, { session, folder: project.workFolder, pid });
    recordWindow(project, session.id, event.window);
  });
  const glance = await attempt(() => glanceAtTurn(project, transcripts, session));
  const job = await saveOrHandOff(event, context, reply);

  await attempt(async () => countDue(project) > 0 && rareWork().catchUpBranch(project, settings));
  // What the classifier made of the prompt is often there already.
  const seconds = waitSecs(context, glance?.hasCue === true && !hasOwnOffer(project, session.id), continued);
  if (job && seconds > 0) await waitForJob(project, job, seconds * 1000);

  const mayContinue = !continued && abilities.continuesTurns;
  const unfinished = await attempt(() =>
    mayContinue && mayGuardTurnEnd(project, glance?.named) ? rareWork().findUnfinished(event, context) : undefined,
  );
  const proposal = await settleOffers(event, context);
  await commitAndPush(session, context);
  return { continueWith: joinTexts(unfinished, proposal), notices: await tellNews(context) };
};

/** Returns the job that classifies the turn. */
async function saveOrHandOff(
  { session, attendance }: HostEvent,
  context: EventContext,
  reply?: LastReply,
): Promise<string | undefined> {
  const { project, settings, transcripts, attempt } = context;
  // With nobody at the keyboard the machine may be gone before the worker is done, and the worker may not touch the branch.
  const inline = attendance !== 'attended' || sessionMode(project, settings) === 'branch';
  await attempt(async () => {
    if (inline && (await rareWork().saveTurn(project, transcripts, session, reply)))
      await rareWork().commitSession(project, settings, session.id);
  });
  return attempt(() => {
    const job: Job = { kind: project.inCloud ? 'last-turn' : 'turn', session, folder: project.workFolder };
    const handOff = prepareHandOff(project, job, inline ? undefined : reply);
    context.startWorker(handOff);
    return handOff.job;
  });
}

function waitSecs({ project, settings }: EventContext, cue: boolean, continued: boolean): number {
  if (project.inCloud) return Math.min(LONGEST_WAIT_SECS, 2 * settings.timeoutSecs + 10);
  const wait = settings['classifier.wait'];
  return !continued && (wait === 'always' || (wait === 'cues' && cue)) ? settings['classifier.waitSecs'] : 0;
}

/** Accepts or raises what the worker has offered, and returns what to tell the agent. */
async function settleOffers(
  { session, continued, reply }: HostEvent<'turn-end'>,
  context: EventContext,
): Promise<string | undefined> {
  const { project, settings, transcripts, delivery, abilities, attempt } = context;
  const hasOffers = await attempt(() => listOffered(project).length > 0);
  // What is on offer may come from a turn that has been rewound since, which the worker has yet to see.
  const lastTurn = await attempt(async () => {
    if (!hasOffers || !hasOwnOffer(project, session.id)) return undefined;
    const saved = await rareWork().saveTurn(project, transcripts, session);
    if (saved) await rareWork().withdrawRewound(project, saved.session);
    return saved?.session.turns.at(-1);
  });
  await attempt(async () => {
    if (settings['lessons.accept'] !== 'auto') return;
    await rareWork().acceptAutomatically(project, settings, 'foreground');
    if (hasOffers) await rareWork().refreshCaches(project, settings, delivery);
  });
  // Older clients do not report the reply.
  const lastWords = reply ?? (lastTurn?.role === 'assistant' ? lastTurn.body : '');
  const mayRaise = hasOffers && !continued && abilities.raisesAt === 'turn-end' && !rareWork().asksUser(lastWords);
  return mayRaise ? attempt(() => rareWork().raiseCandidate(project, settings, session.id)) : undefined;
}

async function commitAndPush({ id }: SessionRef, { project, settings, attempt }: EventContext): Promise<void> {
  // A cloud sandbox objects to a dirty tree, so its pending line cannot wait for the next turn.
  if (project.inCloud) await attempt(() => rareWork().catchUpBranch(project, settings));
  await attempt(async () => {
    const waiting = sessionMode(project, settings) === 'branch' && (await rareWork().commitSessionsOnBranch(project, id));
    if (waiting) leaveNoticeOnce(project, `${id} ${waiting}`, `This session is saved, and will be committed later: ${waiting}.`);
  });
  if (project.inCloud) await attempt(() => rareWork().pushFromSandbox(project, settings));
}
