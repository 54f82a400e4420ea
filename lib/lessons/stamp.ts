import { join } from 'node:path';
import { readOwn, signature, stat } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import { readScriptAnswer, scanTime, writeCacheText } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { SCOPES } from './lesson.ts';
import { lessonsFolder, listLessonFiles } from './store.ts';
import { copiesFolder } from './worktree-copies.ts';

const NOTE = 'lessons.stamp';

export function lessonFolders(project: Project): string[] {
  return [...SCOPES.map((scope) => lessonsFolder(project, scope)), copiesFolder(project)];
}

/** Changes when a lesson file is added, removed or replaced, as by a command, a pull or a checkout. */
export function foldersStamp(project: Project): string {
  return fingerprint(lessonFolders(project).map(signature).join());
}

/**
 * Changes whenever any lesson does. `find` looks at a file in a fifth of the time that Node takes, so a hook script
 * checks them against the note that is left here, and says when none is newer.
 */
export function lessonsStamp(project: Project): string {
  const [asOf, folders, path] = [scanTime(), foldersStamp(project), join(project.cache, NOTE)];
  if (
    process.env.CLAWLIKE_CHECKED_NOTE === path &&
    readScriptAnswer() === 'unchanged' &&
    (stat(path)?.mtimeMs ?? 0) <= Date.now()
  ) {
    const noted = readOwn(path);
    if (noted?.startsWith(`${folders} `)) return noted;
  }
  const stamp = `${folders} ${fingerprint(
    listLessonFiles(project)
      .map((file) => file.id + file.signature)
      .join(),
  )}`;
  writeCacheText(project, NOTE, stamp, asOf);
  return stamp;
}
