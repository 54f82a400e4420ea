import { join, relative } from 'node:path';
import { asUtf8 } from '../base/encoding.ts';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink, createOnce, ignoresAll, isTaken, listFolder, realPath, stat, writeAtomic } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { readSaved } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { hasFlag, listFlagged } from './flags.ts';
import { belongsElsewhere } from './home.ts';
import { parseSession, type Session } from './session-file.ts';

export interface SessionFile {
  id: string;
  path: string;
  /** It was fetched from another clone, and is read but never learned from or changed. */
  teammates?: boolean;
}

export const MAX_SESSION_BYTES = 128 * MEGABYTE;

/** Where a session goes on when its file in the folder is tracked, and so must not be changed in the background. */
export const draftsFolder = (project: Project): string => storePath(project, 'sessions');

export const teamFolder = (project: Project): string => join(project.sessions, 'team');

/** The most current copy comes first. */
export function sessionFolders(project: Project): string[] {
  const inProject = [project.sessions, join(project.root, '.clawlike/sessions'), teamFolder(project)];
  return unique([draftsFolder(project), ...inProject.filter((folder) => realPath(folder) === folder)]);
}

/** A purged session is left out even where a pull or a checkout has brought its file back. */
export function listSessionFiles(project: Project): SessionFile[] {
  const files: SessionFile[] = [];
  const taken = new Set(listFlagged(project, 'purged'));
  for (const folder of sessionFolders(project)) {
    const origin = folder === teamFolder(project) && { teammates: true };
    const isShared = folder === draftsFolder(project);
    for (const name of listFolder(folder, '.md')) {
      const id = name.slice(0, -'.md'.length);
      if (isShared && belongsElsewhere(project, id)) continue;
      if (!taken.has(id)) files.push({ id, path: `${folder}/${name}`, ...origin });
      taken.add(id);
    }
  }
  return files;
}

export function findSessionFile(project: Project, id: string): SessionFile | undefined {
  const folder = hasFlag(project, 'purged', id) ? undefined : sessionFolders(project).find((one) => stat(join(one, `${id}.md`)));
  return folder === undefined ? undefined : { id, path: join(folder, `${id}.md`), teammates: folder === teamFolder(project) };
}

export const readSessionText = (file: SessionFile): string => readSessionBytes(file).toString('utf8');

/** As UTF-8 with `\n` line ends, however it is saved. */
export function readSessionBytes({ path }: SessionFile): Buffer {
  try {
    assertNoSymlink(path);
    return asUtf8(readSaved(path, MAX_SESSION_BYTES));
  } catch (error) {
    throw failure(`${path} cannot be read: ${messageOf(error)}`);
  }
}

export function readSession(file: SessionFile): Session {
  return parseSession(file.id, readSessionText(file));
}

/** The folder ignores itself, so that `git add -A` never picks up a conversation. */
export function prepareFolder(folder: string): void {
  assertNoSymlink(folder);
  createOnce(join(folder, '.gitignore'), '*\n');
}

/** Whether the folder's ignore rule has been replaced, as a checkout or a pull can do. */
export function isExposed(folder: string): boolean {
  const rule = join(folder, '.gitignore');
  return isTaken(rule) && !ignoresAll(rule);
}

/** Writes a session where git does not pick it up. */
export function writeUntracked(project: Project, id: string, content: string | Buffer): void {
  if (isExposed(project.sessions)) writeAtomic(join(draftsFolder(project), `${id}.md`), content);
  else writeToFolder(project.sessions, id, content);
}

export function writeToFolder(folder: string, id: string, content: string | Buffer): void {
  prepareFolder(folder);
  writeAtomic(join(folder, `${id}.md`), content);
}

/** A session's path in the main checkout, as git names it. */
export function trackedPath(project: Project, id: string): string {
  return relative(project.repository?.mainTop ?? project.root, join(project.sessions, `${id}.md`));
}

/** One at a time, so that memory stays bounded. A file that cannot be read is logged and passed over. */
export function* readSessions(project: Project, files: SessionFile[] = listSessionFiles(project)): Generator<Session> {
  for (const file of files) {
    try {
      yield readSession(file);
    } catch (error) {
      logError(project, 'sessions', messageOf(error));
    }
  }
}
