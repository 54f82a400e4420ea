import { createOnce, listFolder, readOwn, remove, writeAtomic } from '../base/files.ts';
import { fingerprint, oneLine, unique } from '../base/text.ts';
import type { Project } from './project.ts';
import { storePath } from './store.ts';

const noticesFolder = (project: Project): string => storePath(project, 'notices');
/** Leaves a line for the user, which the next hook with a person in front of it shows. */
export function leaveNotice(project: Project, text: string): void {
  writeAtomic(storePath(project, 'notices', `${Date.now()}-${fingerprint(text)}`), oneLine(text));
}

/** Like `leaveNotice`, but only the first time for each `key` in this clone. */
export function leaveNoticeOnce(project: Project, key: string, text: string): void {
  if (createOnce(storePath(project, 'told', fingerprint(key)))) leaveNotice(project, text);
}

export function takeNotices(project: Project): string[] {
  const texts = listFolder(noticesFolder(project)).flatMap((name) => {
    const path = storePath(project, 'notices', name);
    const text = readOwn(path);
    remove(path);
    return text ?? [];
  });
  return unique(texts);
}
