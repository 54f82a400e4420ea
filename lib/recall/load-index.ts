import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { readOwn, stat } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import { fingerprint } from '../base/text.ts';
import { EVENT_CLASSES } from '../guards/literals.ts';
import { lessonFolders } from '../lessons/folders.ts';
import { keysOf, type LessonIndex, openIndex } from '../lessons/index-file.ts';
import { overlayGrounds } from '../lessons/journal/overlay.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { foldersStamp, lessonsStamp, scanLessons } from '../lessons/stamp.ts';
import { listLessonFiles, loadLessons } from '../lessons/store.ts';
import { BUILD, cachePath, scanTime, writeCacheText } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { compileIndex } from './compile-index.ts';

const NAME = 'lesson-index';
const UNSAVED = 20;

/**
 * The compiled lessons, rebuilt if they are out of date. A `quick` check looks at the folders alone, and so sees a
 * command, a pull or a checkout but not an edit in place. A `full` one looks at every file.
 */
export function loadIndex(project: Project, check: 'quick' | 'full'): LessonIndex {
  const asOf = scanTime();
  const grounds = overlayGrounds(project);
  const folders = foldersStamp(project);
  const earlier = readIndex(project);
  let index = earlier?.header.folders === folders ? earlier : undefined;
  if (!index || check === 'full') {
    const scan = scanLessons(project);
    const stamp = lessonsStamp(project, scan, folders);
    if (index?.header.stamp !== stamp) {
      const files = listLessonFiles(project, scan);
      const signatures = new Map(files.map(({ path, signature }) => [path, signature]));
      const markOf = ({ id, path, status, base }: Lesson): string => [id, signatures.get(path), status, base].join();
      const bytes = compileIndex(loadLessons(project, files, UNSAVED), { build: BUILD, stamp, folders }, project.workFolder, {
        index: earlier,
        markOf,
      });
      writeCacheText(project, NAME, bytes);
      index = openIndex(bytes) as LessonIndex;
    }
  }
  publishPrefilter(project, index, grounds, asOf);
  return index;
}

function readIndex(project: Project): LessonIndex | undefined {
  try {
    const index = openIndex(readFileSync(cachePath(project, NAME)));
    return index?.header.build === BUILD ? index : undefined;
  } catch {
    return undefined;
  }
}

/** Writes what hooks/prefilter.sh reads. It trusts a list only while that is newer than the lessons' folders and its `#@` lines. */
function publishPrefilter(project: Project, index: LessonIndex, gitFiles: string[], asOf: Date): void {
  // A folder of global lessons that is moved in keeps its time, and dates the one that holds it.
  const grounds = [
    ...gitFiles,
    configHome(),
    ...project.above.flatMap((root) => [`${root}/.clawlike`, `${root}/.clawlike/lessons`]),
  ];
  const folders = [...lessonFolders(project), dirname(project.lessons), ...grounds];
  const { stamp, build, onlyEdits } = index.header;
  // bash 3.2 compares whole seconds.
  const safelyAfter = Math.max(...folders.map((folder) => stat(folder)?.mtimeMs ?? 0)) + 1_000;
  // Dated as early as it can be, so that a change made after the clock is set back is still the newer one.
  const time = new Date(Math.min(asOf.getTime(), safelyAfter + 1_000));
  for (const table of [...EVENT_CLASSES, 'errors'] as const) {
    const name = `prefilter-${table}` as const;
    const path = cachePath(project, name);
    const ending = `#${build}-${stamp}-${fingerprint(grounds.join())}\n`;
    const written = stat(path)?.mtimeMs ?? 0;
    const text = written > safelyAfter && written <= Date.now() ? readOwn(path) : undefined;
    if (text?.endsWith(ending) && !text.includes('\0')) continue;
    const literals = keysOf(index, table);
    const reach = literals.length === 0 ? 'nothing' : table === 'errors' || literals.includes('') ? 'everything' : 'literals';
    const lines = [
      // A session of 0.1 may still be open on this cache. Its lists lack the newer guards, so neither trusts the other's mark.
      `#clawlike-2 ${reach} ${table === 'other' && onlyEdits ? 'edits' : 'all'}`,
      ...grounds.map((path) => `#@${path}`),
      ...(reach === 'literals' ? literals : []),
    ];
    writeCacheText(project, name, `${lines.join('\n')}\n${ending}`, time);
    // The disk's clock is the one that dates the folders, and ours may be ahead of it.
    const dated = new Date((stat(path)?.ctimeMs ?? Number.POSITIVE_INFINITY) - 10);
    if (dated < time) writeCacheText(project, name, `${lines.join('\n')}\n${ending}`, dated);
  }
}
