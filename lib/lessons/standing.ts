import { relative } from 'node:path';
import type { Project } from '../project/project.ts';
import { isPendingOnly } from './find.ts';
import type { Entry } from './journal/format.ts';
import { isInConflict, isInReview } from './journal/format.ts';
import { loadOverlay, versionsOfFile } from './journal/overlay.ts';
import { surveyProject } from './journal/resolve.ts';
import type { Survey } from './journal/survey.ts';
import { versionIn } from './journal/survey.ts';
import type { Lesson } from './lesson.ts';

export const SOURCES = ['checkout', 'default-branch', 'journal'] as const;
export const PROGRESSES = ['published', 'in-review', 'unpublished', 'conflict'] as const;

/** How a team lesson stands with git. A lesson of another scope, or outside git, has none of this. */
export interface Standing {
  /** Where the version in force here comes from. */
  from?: (typeof SOURCES)[number];
  /** Whether the default branch has that version. */
  published?: boolean;
  progress?: (typeof PROGRESSES)[number];
}

export function findStandings(project: Project, lessons: Lesson[]): (lesson: Lesson) => Standing {
  const isTeams = (lesson: Lesson): boolean => lesson.scope === 'team' && !isPendingOnly(project, lesson);
  const survey = project.repository && lessons.some(isTeams) ? surveyIfPossible(project) : undefined;
  const sources = new Map(loadOverlay(project).covers.map(({ path, from }) => [path, from]));
  return (lesson) => {
    if (!survey || !isTeams(lesson)) return {};
    const path = relative(survey.repository.top, lesson.path);
    const onDefault = versionIn(survey.trees.team, path);
    const published = (lesson.blob ? [lesson.blob] : versionsOfFile(lesson.path, onDefault)).includes(onDefault);
    const entry = survey.ledger.entries[path];
    const progress = published ? 'published' : entry && !entry.closed ? progressOf(survey, path, entry) : 'unpublished';
    return { from: lesson.blob ? sources.get(lesson.path) : 'checkout', published, progress };
  };
}

export function progressOf({ trees, ledger }: Survey, path: string, entry: Entry): (typeof PROGRESSES)[number] {
  const onDefault = versionIn(trees.team, path);
  if (entry.closed || entry.version === onDefault) return 'published';
  if (isInConflict(entry, onDefault)) return 'conflict';
  return isInReview(ledger, path) ? 'in-review' : 'unpublished';
}

/** How many of the clone's decisions have got how far. */
export function countProgress(project: Project): { unpublished: number; inReview: number; conflicts: number } {
  const survey = project.repository && surveyIfPossible(project);
  const all = survey ? Object.entries(survey.ledger.entries).map(([path, entry]) => progressOf(survey, path, entry)) : [];
  const amount = (wanted: string): number => all.filter((progress) => progress === wanted).length;
  return { unpublished: amount('unpublished'), inReview: amount('in-review'), conflicts: amount('conflict') };
}

/** Lessons can be listed while git does not run, and `doctor` says that it does not. */
export function surveyIfPossible(project: Project): Survey | undefined {
  try {
    return surveyProject(project);
  } catch {
    return undefined;
  }
}
