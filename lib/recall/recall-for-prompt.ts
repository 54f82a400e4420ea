import { join } from 'node:path';
import { projectPath } from '../guards/globs.ts';
import type { LessonIndex } from '../lessons/index-file.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { findStaleInHook } from '../lessons/stale.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { lessonBullet } from './for-model.ts';
import { mutesIn } from './mutes.ts';
import { type Recalled, rankLessons } from './rank-lessons.ts';
import { readWeights } from './weights.ts';

export interface RecalledLine extends Recalled {
  /** As the model gets it. */
  line: string;
  stale: string | undefined;
}

export interface Prompt {
  text: string;
  cwd: string;
  session: string | undefined;
  isInContext: (lesson: Lesson) => boolean;
}

/** What a prompt brings up: the best few lessons that the context lacks and the character budget holds. */
export async function recallForPrompt(
  project: Project,
  settings: Settings,
  index: LessonIndex,
  prompt: Prompt,
): Promise<RecalledLine[]> {
  if (index.header.count === 0) return [];
  const locate = (path: string, base: string = '.'): string =>
    projectPath(path, prompt.cwd, [join(project.workFolder, base), join(project.root, base)]);
  const ranked = rankLessons(index, prompt.text, { locate, weigh: readWeights(project) });
  const muted = mutesIn(project, prompt.session);
  const best = ranked
    .filter(({ lesson }) => !muted.has(lesson.id) && !prompt.isInContext(lesson))
    .slice(0, settings['recall.maxLessons']);
  const stale = await findStaleInHook(project, best);
  const budget = settings['recall.maxCharacters'];
  let left = budget;
  return best.flatMap((hit) => {
    const line = lessonBullet(hit.lesson, stale, Math.floor(budget * 0.6));
    if (line.length > left) return [];
    left -= line.length + 1;
    return { ...hit, line, stale: stale[hit.lesson.id] };
  });
}
