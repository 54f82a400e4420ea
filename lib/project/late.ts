import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remove, stat } from '../base/files.ts';
import { waitUntil } from '../base/wait.ts';
import { writeCacheText } from './cache.ts';
import { type Project, packageRoot } from './project.ts';
import { storePath } from './store.ts';

// A hook's program can leave a note of what it would answer next time. While the note holds, the hook's script gives that
// answer itself and runs the program late: after the hook has returned, with nobody to hear it. See hooks/late.sh.

/** A late run takes some 60 ms, so one whose mark is this old was killed. */
const LONGEST_RUN_MS = 5_000;

const marksFolder = (project: Project): string => join(project.cache, 'late');

export const isLateRun = (): boolean => process.env.CLAWLIKE_LATE === '1';

/** Whether each path is there (`+`) or not (`-`). Take this before reading, as a file that goes meanwhile leaves no time. */
export const watch = (paths: string[]): string[] => paths.map((path) => (stat(path) ? '+' : '-') + path);

/**
 * Writes `lines`, and then what the note rests on: this copy of the package (`=`), this clone (`>`), and that no watched
 * path changes, goes or appears after `asOf`.
 */
export function writeNote(project: Project, name: string, lines: string[], watched: string[], asOf: Date): void {
  const grounds = [`=${packageRoot()}`, `>${markClone(project)}`, ...watch([join(packageRoot(), 'package.json')]), ...watched];
  // The shell reads a path to a line. Without the closing word, it trusts nothing.
  const ending = grounds.some((line) => line.includes('\n')) ? [] : [...grounds, 'end'];
  writeCacheText(project, name, `${[...lines, ...ending].join('\n')}\n`, asOf);
  if (!stat(marksFolder(project))) writeCacheText(project, 'late/.keep', '');
}

/** The cache goes by path, so another clone that is moved there is known by having an older mark than the note. */
function markClone(project: Project): string {
  try {
    const path = storePath(project, 'noted');
    mkdirSync(project.store, { recursive: true });
    writeFileSync(path, '');
    return path;
  } catch {
    // Without the mark the note is not trusted, and the hooks go through Node.
    return '';
  }
}

/** Waits for what a session's last hook, or that of any session, has left to do. */
export async function waitForLateRuns(project: Project, session?: string): Promise<void> {
  for (const name of session === undefined ? listFolder(marksFolder(project)) : [session]) {
    const mark = join(marksFolder(project), name);
    const began = stat(mark)?.mtimeMs;
    if (began === undefined) continue;
    if (!(await waitUntil(() => !stat(mark), LONGEST_RUN_MS - Math.abs(Date.now() - began), 5))) remove(mark);
  }
}
