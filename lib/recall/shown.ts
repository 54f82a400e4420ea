import { createOnce, listFolder, readOwn, remove, signature, writeAtomic } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import type { Lesson } from '../lessons/lesson.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

// What one session's context already holds, as a file for each thing shown, so that racing hooks agree.

const folderOf = (project: Project, session: string): string => storePath(project, 'shown', session);

/** True once for each key, until the context is emptied. With no way to remember, showing twice beats never. */
export function claimShowing(project: Project, session: string, key: string): boolean {
  try {
    return createOnce(`${folderOf(project, session)}/${fingerprint(key)}`);
  } catch {
    return true;
  }
}

/** A lesson that has been reworded is new again. */
export const showingKey = (how: string, { id, text, status }: Lesson, agent: string = ''): string =>
  [how, agent, id, status, text].join('\n');

/** A lesson whose file has changed since the session started may say something else now. */
export const versionOf = ({ id, path, blob }: Lesson): string => `${id} ${blob ?? signature(path)}`;

/** Whether the session was given the lesson: by recall, or in the envelope that it started with. */
export function contextTest(project: Project, session: string, agent?: string): (lesson: Lesson) => boolean {
  const shown = new Set(listFolder(folderOf(project, session)));
  const envelope = readOwn(`${folderOf(project, session)}/envelope`);
  const isInEnvelope = (lesson: Lesson): boolean =>
    lesson.status === 'active' &&
    lesson.target !== undefined &&
    (envelope === undefined || envelope.includes(`\n${versionOf(lesson)}\n`));
  return (lesson) => isInEnvelope(lesson) || shown.has(fingerprint(showingKey('recall', lesson, agent)));
}

/** Unless the session is resumed, its context now holds the envelope and nothing else. */
export function recordEnvelope(project: Project, session: string, versions: string[], resumed: boolean): void {
  const [folder, text] = [folderOf(project, session), `\n${versions.join('\n')}\n`];
  for (const name of resumed ? [] : listFolder(folder)) if (name !== 'envelope') remove(`${folder}/${name}`);
  if (readOwn(`${folder}/envelope`) !== text) writeAtomic(`${folder}/envelope`, text);
}

export function forgetShown(project: Project, session: string): void {
  remove(folderOf(project, session));
}
