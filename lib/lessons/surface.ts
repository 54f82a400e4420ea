import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { lessonBullet } from './for-model.ts';
import { projectPath } from './globs.ts';
import type { LessonIndex } from './index-file.ts';
import type { Lesson } from './lesson.ts';
import { type Recalled, rankLessons } from './recall.ts';
import { findStaleInHook } from './stale.ts';
import { readWeights } from './weights.ts';

export interface Surfaced extends Recalled {
  /** As the model gets it. */
  line: string;
  stale: string | undefined;
}

export interface Prompt {
  text: string;
  cwd: string;
  isInContext: (lesson: Lesson) => boolean;
}

/** What a prompt brings up: the best few lessons that the context lacks and the character budget holds. */
export async function surface(project: Project, settings: Settings, index: LessonIndex, prompt: Prompt): Promise<Surfaced[]> {
  if (index.header.count === 0) return [];
  const locate = (path: string): string => projectPath(path, prompt.cwd, [project.workFolder, project.root]);
  const ranked = rankLessons(index, prompt.text, { locate, weigh: readWeights(project) });
  const best = ranked.filter(({ lesson }) => !prompt.isInContext(lesson)).slice(0, settings['recall.maxLessons']);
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
