import { join, relative } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink, createOnce, listFolder, stat, writeAtomic } from '../base/files.ts';
import { logError } from '../base/log.ts';
import type { Project } from '../base/project.ts';
import { storePath } from '../base/store.ts';
import { unique } from '../base/text.ts';
import { MEGABYTE, readTextFile } from '../base/text-file.ts';
import { parseSession, type Session } from './session-file.ts';

export interface SessionFile {
  id: string;
  path: string;
}

export const MAX_SESSION_BYTES = 128 * MEGABYTE;

/** Where a session goes on when its file in the folder is tracked, and so must not be changed in the background. */
export const draftsFolder = (project: Project): string => storePath(project, 'sessions');

/** The most current copy comes first. */
function folders(project: Project): string[] {
  return unique([draftsFolder(project), project.sessions, join(project.root, '.clawlike/sessions')]);
}

export function listSessionFiles(project: Project): SessionFile[] {
  const files = new Map<string, SessionFile>();
  for (const folder of folders(project)) {
    for (const name of listFolder(folder, '.md')) {
      const id = name.slice(0, -'.md'.length);
      if (!files.has(id)) files.set(id, { id, path: join(folder, name) });
    }
  }
  return [...files.values()];
}

export function findSessionFile(project: Project, id: string): SessionFile | undefined {
  const path = folders(project)
    .map((folder) => join(folder, `${id}.md`))
    .find(stat);
  return path === undefined ? undefined : { id, path };
}

export function readSessionText({ path }: SessionFile): string {
  try {
    assertNoSymlink(path);
    return readTextFile(path, MAX_SESSION_BYTES);
  } catch (error) {
    throw failure(`${path} cannot be read: ${messageOf(error)}`);
  }
}

export function readSession(file: SessionFile): Session {
  return parseSession(file.id, readSessionText(file));
}

/** Writes into the folder, which ignores itself, so that `git add -A` never picks up a conversation. */
export function writeToFolder(folder: string, id: string, content: string | Buffer): string {
  assertNoSymlink(folder);
  createOnce(join(folder, '.gitignore'), '*\n');
  writeAtomic(join(folder, `${id}.md`), content);
  return join(folder, `${id}.md`);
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
