import { unique } from '../base/text.ts';
import { gitAuthor } from '../git/git.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { readCursor, writeCursor } from './cursor.ts';
import { heardFrom, settleHeardFrom } from './off-spells.ts';
import { withFired } from './record-fired.ts';
import { updateSession } from './save.ts';
import type { LastReply, Transcription } from './transcribe.ts';
import { transcribe } from './transcribe.ts';
import type { Transcripts } from './transcripts.ts';

/** Brings the session file up to date with the transcript, and with the lessons that fired. Nothing if there is no conversation. */
export async function saveTurn(
  project: Project,
  transcripts: Transcripts,
  session: SessionRef,
  reply?: LastReply,
): Promise<Transcription | undefined> {
  if (!transcripts.revision(session)) return undefined;
  const folders = unique([project.workFolder, project.root]);
  const fromScripts = loadSettings(project)['learn.fromScripts'];
  let result: Transcription | undefined;
  await updateSession(
    project,
    session.id,
    async (stored) => {
      if (stored.turns.length === 0) stored.fields.author ??= await gitAuthor(project.root);
      const cursor = readCursor(project, session.id);
      const from = (cursor ? heardFrom : settleHeardFrom)(project, transcripts, session);
      result = transcribe(stored, cursor, { transcripts, session, folders, reply, from, fromScripts });
      result.session = withFired(project, result.session);
      return result.session;
    },
    () => result?.cursor && writeCursor(project, session.id, result.cursor),
  );
  return result?.session.turns.length ? result : undefined;
}
