import { findAtTurnEnd } from '../guards/find-guards.ts';
import type { HostEvent } from '../hosts/host.ts';
import { findStaleInHook } from '../lessons/stale.ts';
import { AT_A_TIME, unfinishedText } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { mutesIn, useUp } from '../recall/mutes.ts';
import type { EventContext } from './handle.ts';
import { situationAt } from './judge-calls.ts';

/** What the agent has yet to do, by the guards on the end of a turn. */
export async function findUnfinished(
  event: HostEvent,
  { project, transcripts, injected }: EventContext,
): Promise<string | undefined> {
  const roots = [project.workFolder, project.root];
  const found = findAtTurnEnd(loadIndex(project, 'quick'), { roots }, situationAt(project, transcripts, event));
  if (found.length === 0) return undefined;
  const mutes = mutesIn(project, event.session.id);
  useUp(
    project,
    found.flatMap(({ lesson }) => mutes.get(lesson.id) ?? []).filter(({ span }) => span === 'once'),
  );
  const shown = found.filter(({ lesson }) => !mutes.has(lesson.id)).slice(0, AT_A_TIME);
  return shown.length > 0 ? injected('finish', shown, unfinishedText(shown, await findStaleInHook(project, shown))) : undefined;
}
