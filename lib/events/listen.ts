import type { HostEvent } from '../hosts/host.ts';
import { prepareHandOff } from '../worker/hand-off.ts';
import type { EventContext, Handler } from './handle.ts';

/** Starts the classifier now, where the end of this turn can raise what it finds. */
export function listen(
  { session, pid }: HostEvent,
  { project, transcripts, abilities, startWorker }: EventContext,
  prompt?: string,
): void {
  if (abilities.raisesAt !== 'turn-end') return;
  const position = transcripts.revision(session)?.position ?? 0;
  startWorker({ ...prepareHandOff(project), early: { session, prompt, position, pid } });
}

/** A subagent's calls are not in the session's transcript. */
export const onPermission: Handler<'permission'> = (event, context) => {
  if (!event.agent) listen(event, context);
  return {};
};
