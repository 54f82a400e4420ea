import { readOpen } from '../learning/marks.ts';
import { decideSharing } from '../recording/share-choice.ts';
import { handOff } from '../worker/hand-off.ts';
import { runHook } from './run.ts';

// The host allows this hook 1.5 s, so it only queues.
runHook('SessionEnd', ({ payload, project, settings }) => {
  const session = payload.session_id;
  const transcript = payload.transcript_path ?? readOpen(project, session)?.transcript;
  decideSharing(project, settings, session);
  if (transcript) handOff(project, { kind: 'end', session, transcript, folder: project.workFolder });
  return {};
});
