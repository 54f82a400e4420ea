import { readFileSync } from 'node:fs';
import { type LessonIndex, openIndex } from '../lessons/index-file.ts';
import { overlayGrounds } from '../lessons/journal/overlay.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { foldersStamp, lookAtLessons, MOST_FILES } from '../lessons/stamp.ts';
import { listLessonFiles, loadLessons, UNSAVED } from '../lessons/store.ts';
import { BUILD, cachePath, scanTime, writeCacheText } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { compileIndex } from './compile-index.ts';
import { publishPrefilter } from './prefilter.ts';

const NAME = 'lesson-index';

/**
 * The compiled lessons, rebuilt if they are out of date. A `quick` check looks at the folders alone, and so sees a
 * command, a pull or a checkout but not an edit in place. A `full` one looks at every file, and so does a `prompt`'s, within a limit.
 */
export function loadIndex(project: Project, check: 'quick' | 'prompt' | 'full'): LessonIndex {
  const asOf = scanTime();
  const grounds = overlayGrounds(project);
  const folders = foldersStamp(project);
  const earlier = readIndex(project);
  let index = earlier?.header.folders === folders ? earlier : undefined;
  if (!index || check !== 'quick') {
    const { stamp, scan } = lookAtLessons(project, folders, check === 'full' ? undefined : MOST_FILES.prompt);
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
