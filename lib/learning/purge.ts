import { join } from 'node:path';
import { remove } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { prepareForHooks } from '../context/prepare.ts';
import { lessonsLock } from '../lessons/decide.ts';
import { loadLessons } from '../lessons/store.ts';
import { type Erasure, eraseSession } from '../sessions/erase.ts';
import { exchangeNow } from '../sessions/share.ts';
import { readShareState } from '../sessions/share-state.ts';
import { forgetSessions } from './forget-sessions.ts';

export interface Purge extends Erasure {
  /** Whether the remote's copy of this clone's branch was replaced, if it had to be. */
  remote: 'replaced' | 'waiting' | 'untouched';
  /** Accepted lessons that came from the session. They stay, with their quotes. */
  lessons: string[];
}

export async function purgeSession(project: Project, settings: Settings, id: string): Promise<Purge> {
  const erasure = await eraseSession(project, id);
  const lessons = await withLock(lessonsLock(project), () => {
    const taught = loadLessons(project).filter(({ source }) => source.session === id);
    const undecided = taught.filter(({ scope, status }) => scope === 'personal' && status === 'candidate');
    for (const { path } of undecided) remove(path);
    return taught.filter((lesson) => !undecided.includes(lesson)).map((lesson) => lesson.id);
  });
  remove(join(project.cache, 'envelope-subagent'));
  await forgetSessions(project, [id]);
  await prepareForHooks(project, settings);

  const { pushed, rewritten } = readShareState(project);
  const mustReplace = pushed !== undefined && rewritten === true;
  if (mustReplace) await exchangeNow(project, settings);
  return { ...erasure, lessons, remote: !mustReplace ? 'untouched' : readShareState(project).rewritten ? 'waiting' : 'replaced' };
}
