import { join } from 'node:path';
import { readOwn, stat } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { readScriptAnswer, scanTime, writeCacheText } from '../../project/cache.ts';
import type { Project } from '../../project/project.ts';
import { listSessionFiles, sessionFolders } from '../../sessions/store.ts';
import { type Listing, stampOf } from './plan.ts';

// Looking at thousands of files is the largest part of a search, and `find` does it in a third of the time, while Node
// starts. So each full look leaves a note of its stamps, and bin/clawlike says which files are newer than that note:
//
//   the folders, one to a line; an empty line; a line of JSON with the stamps and then the folders' inodes;
//   the files' paths, parted by NULs

export const LISTING_NOTE = 'sessions.stamps';
/** With fewer sessions the note saves nothing, and past this many changes it is renewed. */
const MANY_FILES = 100;

/** The session files, with their stamps as they are now. */
export function listSessions(project: Project): Listing {
  const asOf = scanTime();
  const files = listSessionFiles(project);
  const numbers = new Map<string, number>();
  const folders = sessionFolders(project).filter(stat);
  // Files in a folder that was moved into place look unchanged.
  const inodes = folders.map((folder) => stat(folder)?.ino).join();
  const known = files.length > MANY_FILES ? unchangedStamps(project, inodes) : undefined;
  const stamps = files.map(({ id, path }, number) => {
    numbers.set(id, number);
    return known?.get(path) ?? stampOf(stat(path));
  });
  if (!known && files.length > MANY_FILES && !folders.join().includes('\n')) {
    const paths = files.map(({ path }) => path).join('\0');
    writeCacheText(project, LISTING_NOTE, `${folders.join('\n')}\n\n${JSON.stringify([...stamps, inodes])}\n${paths}`, asOf);
  }
  return { files, stamps, numbers };
}

function unchangedStamps(project: Project, inodes: string): Map<string, number> | undefined {
  if (process.env.CLAWLIKE_CHECKED_SESSIONS !== '1') return undefined;
  const note = join(project.cache, LISTING_NOTE);
  const changed = readScriptAnswer().split('\0');
  const isFromPast = (stat(note)?.mtimeMs ?? 0) <= Date.now();
  if (changed.pop() !== note || changed.length > MANY_FILES || !isFromPast) return undefined;
  const text = readOwn(note) ?? '';
  const start = text.indexOf('\n\n') + 2;
  const end = text.indexOf('\n', start);
  const stamps = parseJson(text.slice(start, end));
  if (!Array.isArray(stamps) || stamps.pop() !== inodes) return undefined;
  const known = new Map<string, number>();
  text
    .slice(end + 1)
    .split('\0')
    .forEach((path, index) => void known.set(path, stamps[index]));
  for (const path of changed) known.delete(path);
  return known;
}
