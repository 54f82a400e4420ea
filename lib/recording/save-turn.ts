import type { Project } from '../project/project.ts';
import { withFired } from './record-fired.ts';
import { saveTranscript } from './save.ts';
import type { LastReply, Transcription } from './transcribe.ts';

/** Brings the session file up to date, with the lessons that fired in it. */
export function saveTurn(
  project: Project,
  session: string,
  transcript: string,
  reply?: LastReply,
): Promise<Transcription | undefined> {
  return saveTranscript(project, session, transcript, reply, (saved) => withFired(project, saved));
}
