import { refreshRules } from '../envelope/refresh-rules.ts';
import type { HostEvent } from '../hosts/host.ts';
import { listOffered } from '../learning/raise-queue.ts';
import { recalledMemory } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { dropSpent } from '../recall/mutes.ts';
import { recallForPrompt } from '../recall/recall-for-prompt.ts';
import { claimShowing, contextTest, showingKey } from '../recall/shown.ts';
import { hearAgain } from '../recording/off-spells.ts';
import type { EventContext, Handler } from './handle.ts';
import { joinTexts } from './handle.ts';
import { listen } from './listen.ts';
import { rareWork } from './load-rare-work.ts';

export const onPrompt: Handler<'prompt'> = async (event, context) => {
  const { project, settings, transcripts, attempt, injected } = context;
  await attempt(() => dropSpent(project, event.session.id));
  await attempt(() => hearAgain(project, transcripts, event.session));
  const recalled = await attempt(() => recall(event, context));
  const rules = await attempt(() => refreshRules(project, settings, transcripts, event));
  const raised = await attempt(() => raise(event, context));
  // Last, so that the worker's start takes no time from the rest.
  if (isTyped(event.text)) await attempt(() => listen(event, context, event.text));
  return { context: joinTexts(recalled, rules && injected('refresh', [], rules), raised) };
};

const isTyped = (text: string): boolean => text !== '' && !text.startsWith('/clawlike-code:');

/** For a host in which another turn is unsafe, or costs the user a request. */
async function raise(
  { session, text }: HostEvent<'prompt'>,
  { project, settings, abilities }: EventContext,
): Promise<string | undefined> {
  if (abilities.raisesAt !== 'prompt' || text === '' || listOffered(project).length === 0) return undefined;
  const proposal = await rareWork().raiseCandidate(project, settings, session.id);
  return proposal && recalledMemory('Settle this first, and then go on with the request:', [proposal]);
}

async function recall(
  { session, text, cwd }: HostEvent<'prompt'>,
  { project, settings, injected }: EventContext,
): Promise<string | undefined> {
  // Loaded for a machine's prompt too: this is where an edit in place reaches the guards.
  const index = loadIndex(project, 'prompt');
  if (!isTyped(text)) return undefined;

  const prompt = { text, cwd: cwd ?? project.workFolder, session: session.id, isInContext: contextTest(project, session.id) };
  const found = await recallForPrompt(project, settings, index, prompt);
  const fresh = found.filter(({ lesson }) => claimShowing(project, session.id, showingKey('recall', lesson)));
  if (fresh.length === 0) return undefined;
  const lines = fresh.map(({ line }) => line);
  return injected('recall', fresh, recalledMemory("From the project's memory, as it may bear on this request:", lines));
}
