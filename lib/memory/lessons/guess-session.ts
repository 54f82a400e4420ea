import { failure } from '../../base/errors.ts';
import { listFolder, stat } from '../../base/files.ts';
import { compareText } from '../../base/text.ts';
import { readInjections } from '../../lessons/fired.ts';
import { storePath } from '../../project/store.ts';
import { listOpen } from '../../recording/open-sessions.ts';
import type { Memory } from '../open.ts';

/** A guard that fired longer ago than this many sessions is not what the user has in mind. */
const LOOKED_AT = 50;

/** The session that a person in a terminal means: the one in which the guard last fired, or else the latest that is open. */
export function guessSession({ project, transcripts }: Memory, lesson: string): string {
  const open = listOpen(project);
  const hasEnded = (id: string): boolean =>
    !open.some(({ session }) => session.id === id) && stat(storePath(project, 'ledger', id)) !== undefined;
  const timeOf = (path: string): number => stat(path)?.mtimeMs ?? 0;
  const [fired] = listFolder(storePath(project, 'injected'), '.jsonl')
    .map((name) => ({ id: name.slice(0, -'.jsonl'.length), time: timeOf(storePath(project, 'injected', name)) }))
    .sort((a, b) => b.time - a.time)
    .slice(0, LOOKED_AT)
    .filter(({ id }) => !hasEnded(id))
    .flatMap(({ id }) => {
      const last = readInjections(project, id).findLast(
        ({ how, lessons }) => ['deny', 'ask', 'warn'].includes(how) && lessons.includes(lesson),
      );
      return last ? { id, at: last.at } : [];
    })
    .sort((a, b) => compareText(b.at, a.at));
  const [latest] = open
    .map(({ session }) => ({
      id: session.id,
      time: Math.max(transcripts.revision(session)?.changed ?? 0, timeOf(storePath(project, 'open', `${session.id}.json`))),
    }))
    .sort((a, b) => b.time - a.time);
  const id = fired?.id ?? latest?.id;
  if (!id) throw failure('No session is open here. Use --for once, or a duration such as --for 2h.', 'not-found');
  return id;
}
