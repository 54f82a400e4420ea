import { readOpen } from '../recording/open-sessions.ts';
import { decideSharing } from '../recording/share-choice.ts';
import { prepareHandOff } from '../worker/hand-off.ts';
import type { Handler } from './handle.ts';

/** Hosts allow this event a second or so, so it only queues. */
export const onSessionEnd: Handler<'session-end'> = (event, { project, settings, startWorker }) => {
  const session = event.session.transcript ? event.session : readOpen(project, event.session.id)?.session;
  decideSharing(project, settings, event.session.id);
  if (session) startWorker(prepareHandOff(project, { kind: 'end', session, folder: project.workFolder }));
  return {};
};
