import { readdirSync } from 'node:fs';
import { signature, stampOf, stat } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import { SCOPES } from './lesson.ts';
import { lessonsFolder } from './store.ts';
import { copiesFolder } from './worktree-copies.ts';

export function lessonFolders(project: Project): string[] {
  return [...SCOPES.map((scope) => lessonsFolder(project, scope)), copiesFolder(project)];
}

/** Changes when a lesson file is added, removed or replaced, as by a command, a pull or a checkout. */
export function foldersStamp(project: Project): string {
  return fingerprint(lessonFolders(project).map(signature).join());
}

/** Changes whenever any lesson does. */
export function lessonsStamp(project: Project): string {
  // A prompt waits for this, so the thousands of files are summed as numbers, in whatever order they are listed.
  let sum = 0;
  for (const folder of lessonFolders(project)) {
    for (const name of stat(folder)?.isDirectory() ? readdirSync(folder) : [])
      sum = (sum + stampOf(stat(`${folder}/${name}`))) | 0;
  }
  return `${foldersStamp(project)} ${sum}`;
}
