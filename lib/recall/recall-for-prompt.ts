import { join } from 'node:path';
import { projectPath } from '../guards/globs.ts';
import type { LessonIndex } from '../lessons/index-file.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { findStaleInHook, type Staleness } from '../lessons/stale.ts';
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

/** A lesson that is cut shorter than this says nothing. */
const LEAST_TEXT = 30;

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
    const share = Math.floor(budget * 0.6);
    const line = left === budget ? bulletWithin(hit.lesson, stale, share, budget) : lessonBullet(hit.lesson, stale, share);
    if (line.length > left) return [];
    left -= line.length + 1;
    return { ...hit, line, stale: stale[hit.lesson.id] };
  });
}

/** The best lesson under a small budget. The note that a text was cut takes room too, and can take more than the cut saves. */
function bulletWithin(lesson: Lesson, stale: Staleness, share: number, budget: number): string {
  const usual = lessonBullet(lesson, stale, share);
  if (usual.length <= budget) return usual;
  const whole = lessonBullet(lesson, stale);
  const shorter = Math.min(share, lesson.text.length) - (usual.length - budget);
  return whole.length <= budget || shorter < LEAST_TEXT ? whole : lessonBullet(lesson, stale, shorter);
}
