import type { Project } from '../base/project.ts';
import { saveTranscript } from '../sessions/save.ts';
import type { LastReply, Transcription } from '../sessions/transcribe.ts';
import { withFired } from './record-fired.ts';

/** Brings the session file up to date, with the lessons that fired in it. */
export function saveTurn(
  project: Project,
  session: string,
  transcript: string,
  reply?: LastReply,
): Promise<Transcription | undefined> {
  return saveTranscript(project, session, transcript, reply, (saved) => withFired(project, saved));
}
