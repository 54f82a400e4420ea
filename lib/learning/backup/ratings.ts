import { readState } from '../../base/files.ts';
import type { Project } from '../../base/project.ts';
import { storePath } from '../../base/store.ts';
import type { Evidence } from '../../lessons/scores.ts';

export const ratingsFile = (project: Project): string => storePath(project, 'ratings.json');

export function readRatings(project: Project): Evidence[] {
  const ratings = readState<Evidence[]>(ratingsFile(project));
  return Array.isArray(ratings) ? ratings : [];
}
