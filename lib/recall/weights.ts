import type { Lesson } from '../lessons/lesson.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';

// Scores come from every session file, which a hook has no time to read. It gets their effect on recall from the cache.

export function readWeights(project: Project): (lesson: Lesson) => number {
  const weights = new Map(readCache<[string, number][]>(project, 'weights'));
  return ({ id }) => weights.get(id) ?? 1;
}

export function writeWeights(project: Project, weights: [id: string, weight: number][]): void {
  writeCache(project, 'weights', weights);
}
