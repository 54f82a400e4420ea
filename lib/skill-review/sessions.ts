import { messageOf } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { groupBy } from '../base/group.ts';
import { transcribe } from '../recording/transcribe.ts';
import { agentOf, isAmong } from '../sessions/agent.ts';
import { removedSessions } from '../sessions/flags.ts';
import { emptySession, parseSession } from '../sessions/session-file.ts';
import { listSessionFiles, readSessionText } from '../sessions/store.ts';
import { findTranscripts } from '../worker/past-sessions.ts';
import type { Workspace } from '../worker/workspace.ts';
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
 * With `agents`, only theirs are searched.
 * With `deep`, transcripts that are ahead of their session files are read too, redacted and in memory.
 */
export function findSkillSessions(workspace: Workspace, names: string[], deep: boolean, agents?: string[]): SkillSearch {
  const { project } = workspace;
  const files = listSessionFiles(project).filter(({ teammates }) => !teammates);
  const saved = new Map(files.map(({ id, path }) => [id, stat(path)?.mtimeMs ?? 0]));
  const removed = removedSessions(project);
  const transcripts = (deep ? findTranscripts(workspace, 0) : []).filter(
    ({ id, host, changed }) => isAmong(host, agents) && !removed.has(id) && changed > (saved.get(id) ?? -1),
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
      const session = names.some((name) => text.includes(name)) ? parseSession(file.id, text) : undefined;
      return session && isAmong(agentOf(session.fields), agents) ? findUses(session, names) : [];
    }),
  );
  const inTranscripts = transcripts.flatMap((session) =>
    attempt(() => {
      const source = { transcripts: workspace.transcripts, session, folders: [project.workFolder] };
      return findUses(transcribe(emptySession(session.id), undefined, source).session, names);
    }),
  );
  const bySession = groupBy(withoutCopies([...inFiles, ...inTranscripts]), ({ session }) => session);
  return {
    sessions: [...bySession].map(([id, uses]) => ({ id, uses: uses.toReversed() })),
    searched: { sessions: files.length, transcripts: transcripts.length },
    unreadable,
  };
}
