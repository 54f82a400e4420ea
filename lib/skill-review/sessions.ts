import { messageOf } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { groupBy } from '../base/group.ts';
import type { Project } from '../project/project.ts';
import { transcribe } from '../recording/transcribe.ts';
import { removedSessions } from '../sessions/flags.ts';
import { emptySession, parseSession } from '../sessions/session-file.ts';
import { listSessionFiles, readSessionText } from '../sessions/store.ts';
import { findTranscripts } from '../worker/past-sessions.ts';
import { findUses, type SkillUse, withoutCopies } from './uses.ts';

export interface SkillSession {
  id: string;
  /** The earliest first. */
  uses: SkillUse[];
}

export interface SkillSearch {
  /** The latest first. */
  sessions: SkillSession[];
  searched: { sessions: number; transcripts: number };
  unreadable: string[];
}

/**
 * Finds the uses in this clone's sessions; a teammate's are never learned from.
 * With `deep`, transcripts that are ahead of their session files are read too, redacted and in memory.
 */
export function findSkillSessions(project: Project, names: string[], deep: boolean): SkillSearch {
  const files = listSessionFiles(project).filter(({ teammates }) => !teammates);
  const saved = new Map(files.map(({ id, path }) => [id, stat(path)?.mtimeMs ?? 0]));
  const removed = removedSessions(project);
  const transcripts = (deep ? findTranscripts(project, 0) : []).filter(
    ({ session, changed }) => !removed.has(session) && changed > (saved.get(session) ?? -1),
  );
  const unreadable: string[] = [];
  const attempt = (read: () => SkillUse[]): SkillUse[] => {
    try {
      return read();
    } catch (error) {
      unreadable.push(messageOf(error));
      return [];
    }
  };
  const inFiles = files.flatMap((file) =>
    attempt(() => {
      const text = readSessionText(file);
      return names.some((name) => text.includes(name)) ? findUses(parseSession(file.id, text), names) : [];
    }),
  );
  const inTranscripts = transcripts.flatMap(({ session, path }) =>
    attempt(() => {
      const source = { transcript: path, folders: [project.workFolder] };
      return findUses(transcribe(emptySession(session), undefined, source).session, names);
    }),
  );
  const bySession = groupBy(withoutCopies([...inFiles, ...inTranscripts]), ({ session }) => session);
  return {
    sessions: [...bySession].map(([id, uses]) => ({ id, uses: uses.toReversed() })),
    searched: { sessions: files.length, transcripts: transcripts.length },
    unreadable,
  };
}
