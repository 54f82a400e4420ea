import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { readOwn, stat } from '../base/files.ts';
import { keysOf, type LessonIndex, openIndex } from '../lessons/index-file.ts';
import { foldersStamp, lessonFolders, lessonsStamp } from '../lessons/stamp.ts';
import { loadLessons } from '../lessons/store.ts';
import { BUILD, cachePath, scanTime, writeCacheText } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { compileIndex } from './compile-index.ts';

const NAME = 'lesson-index';

/**
 * The compiled lessons, rebuilt if they are out of date. A `quick` check looks at the folders alone, and so sees a
 * command, a pull or a checkout but not an edit in place. A `full` one looks at every file.
 */
export function loadIndex(project: Project, check: 'quick' | 'full'): LessonIndex {
  const asOf = scanTime();
  const folders = foldersStamp(project);
  let index = readIndex(project);
  if (index?.header.build !== BUILD || index.header.folders !== folders) index = undefined;
  if (!index || check === 'full') {
    const stamp = lessonsStamp(project);
    if (index?.header.stamp !== stamp) {
      const bytes = compileIndex(loadLessons(project), { build: BUILD, stamp, folders });
      writeCacheText(project, NAME, bytes);
      index = openIndex(bytes) as LessonIndex;
    }
  }
  publishPrefilter(project, index, [...lessonFolders(project), dirname(project.lessons)], asOf);
  return index;
}

function readIndex(project: Project): LessonIndex | undefined {
  try {
    return openIndex(readFileSync(cachePath(project, NAME)));
  } catch {
    return undefined;
  }
}

/** Writes what hooks/prefilter.sh reads. It trusts a list only while that is newer than the lessons' folders. */
function publishPrefilter(project: Project, index: LessonIndex, folders: string[], asOf: Date): void {
  const { stamp, build, onlyEdits } = index.header;
  // bash 3.2 compares whole seconds.
  const safelyAfter = Math.max(...folders.map((folder) => stat(folder)?.mtimeMs ?? 0)) + 1_000;
  // Dated as early as it can be, so that a change made after the clock is set back is still the newer one.
  const time = new Date(Math.min(asOf.getTime(), safelyAfter + 1_000));
  for (const table of ['bash', 'other', 'errors'] as const) {
    const name = `prefilter-${table}` as const;
    const path = cachePath(project, name);
    const ending = `#${build}-${stamp}\n`;
    const written = stat(path)?.mtimeMs ?? 0;
    const text = written > safelyAfter && written <= Date.now() ? readOwn(path) : undefined;
    if (text?.endsWith(ending) && !text.includes('\0')) continue;
    const literals = keysOf(index, table);
    const reach = literals.length === 0 ? 'nothing' : table === 'errors' || literals.includes('') ? 'everything' : 'literals';
    const lines = [
      `#clawlike ${reach} ${table === 'other' && onlyEdits ? 'edits' : 'all'}`,
      ...(reach === 'literals' ? literals : []),
    ];
    writeCacheText(project, name, `${lines.join('\n')}\n${ending}`, time);
  }
}
