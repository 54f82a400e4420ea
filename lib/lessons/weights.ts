import { readCache, writeCache } from '../base/cache.ts';
import type { Project } from '../base/project.ts';
import type { Lesson } from './lesson.ts';

// Scores come from every session file, which a hook has no time to read. It gets their effect on recall from the cache.

export function readWeights(project: Project): (lesson: Lesson) => number {
  const weights = new Map(readCache<[string, number][]>(project, 'weights'));
  return ({ id }) => weights.get(id) ?? 1;
}

export function writeWeights(project: Project, weights: [id: string, weight: number][]): void {
  writeCache(project, 'weights', weights);
}
