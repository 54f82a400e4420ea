import { MEGABYTE } from '../base/units.ts';
import { type RecapEntry, toRecapEntry } from '../envelope/recap.ts';
import { extractSummary } from '../learning/extract/summary.ts';
import type { Project } from '../project/project.ts';
import { readCursor } from '../recording/cursor.ts';
import { saveTurn } from '../recording/save-turn.ts';
import { describeSession } from '../sessions/catalog.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { findSessionFile, readSessions } from '../sessions/store.ts';
import { renderSummary } from '../sessions/summary-text.ts';
import type { Workspace } from './workspace.ts';

// When a conversation is cleared, the next session starts at once, and the digest of the last is seconds away.

/** More of a transcript than this is not worth making a session's start wait for. */
const MAX_UNREAD = 4 * MEGABYTE;

/** Saves what no Stop has, such as a last turn that was interrupted. */
export async function saveEnding({ project, transcripts }: Workspace, sessions: SessionRef[]): Promise<void> {
  for (const session of sessions) {
    const unread = (transcripts.revision(session)?.position ?? 0) - (readCursor(project, session.id)?.position ?? 0);
    if (unread > 0 && unread <= MAX_UNREAD) await saveTurn(project, transcripts, session);
  }
}

/** Each session as the recap tells it, in its own words where no summary covers all its turns yet. */
export function summariseEnding(project: Project, sessions: SessionRef[]): RecapEntry[] {
  return sessions
    .flatMap(({ id }) => findSessionFile(project, id) ?? [])
    .flatMap((file) =>
      Array.from(readSessions(project, [file]), (session) => {
        const isCovered = session.summary !== '' && Number(session.fields.summarized) === session.turns.length;
        const summary = isCovered ? session.summary : renderSummary(extractSummary(session));
        return toRecapEntry(describeSession(file, { ...session, summary }));
      }),
    );
}
