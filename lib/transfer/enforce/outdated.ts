import { relative } from 'node:path';
import { realPath } from '../../base/files.ts';
import { askGit } from '../../git/git.ts';
import { type Lesson, lessonId } from '../../lessons/lesson.ts';
import { citedFiles, enforcedLine } from '../../lessons/stale.ts';
import type { Project } from '../../project/project.ts';
import type { Rule } from './rules.ts';

export const fileOf = ({ cites }: Lesson): string => (cites[0] ?? '').replace(/:\d+$/, '');

/** The guards whose line has gone, or stands under a heading that says something else now. With `among`, only those of these files. */
export async function findOutdated(project: Project, lessons: Lesson[], rules: Rule[], among?: string[]): Promise<Lesson[]> {
  const outdated: Lesson[] = [];
  for (const lesson of lessons.filter(({ status, enforces, base }) => status === 'active' && enforces && !base)) {
    const [path] = citedFiles(project, lesson);
    if (!path || (among && !among.map(realPath).includes(realPath(path)))) continue;
    const ofLine = rules.filter(({ line }) => line?.file === fileOf(lesson) && line.text === lesson.enforces);
    const isReworded = ofLine.length > 0 && lessonId(lesson.text) === lesson.id && ofLine.every(({ id }) => id !== lesson.id);
    if (isReworded || (!enforcedLine(project, lesson) && !(await isOnOtherBranch(project, path, lesson)))) outdated.push(lesson);
  }
  return outdated;
}

/** A lesson is in force on every branch, so a branch that is older than its line must not end it. */
async function isOnOtherBranch({ repository }: Project, path: string, { enforces = '' }: Lesson): Promise<boolean> {
  if (!repository) return false;
  // It may be wrapped, or be the items of a list.
  const pattern = enforces.replace(/[\\^$.*+?()[\]{|]/g, '\\$&').replace(/\s+/g, '([[:space:]>*+-]|[0-9]+[.)])+');
  const everHad = async (revision: string): Promise<boolean> => {
    const args = ['log', '-1', '--format=%h', '--pickaxe-regex', `-S${pattern}`, revision, '--', relative(repository.top, path)];
    return (await askGit(repository.top, args)) !== undefined;
  };
  return !(await everHad('HEAD')) && (await everHad('--all'));
}
