import { join } from 'node:path';
import { failure } from '../base/errors.ts';
import { clip, oneLine } from '../base/text.ts';
import { type ContextFile, loadContext, MEMORY } from '../context/files.ts';
import { readPending } from '../context/pending.ts';
import type { Project } from '../project/project.ts';
import { type Lesson, lessonId, newLesson } from './lesson.ts';
import { loadLessons } from './store.ts';

/** The lessons, and as candidates the pending entries in MEMORY.md that came from another clone or an older tool. */
export function withPending(project: Project, lessons: Lesson[], files: ContextFile[]): Lesson[] {
  const ids = new Set(lessons.map(({ id }) => id));
  const entries = readPending(files.find(({ name }) => name === MEMORY)?.body ?? '', lessonId);
  const others = entries.flatMap(({ id, text, target, reason, session, at }): Lesson[] => {
    if (ids.has(id)) return [];
    ids.add(id);
    const content = newLesson({ text, status: 'candidate', target, reason, source: { session }, created: at });
    return [{ ...content, id, scope: 'team', path: join(project.context, MEMORY), problems: [] }];
  });
  return [...lessons, ...others];
}

export function loadAllLessons(project: Project): Lesson[] {
  return withPending(project, loadLessons(project), loadContext(project).files);
}

/** Whether the lesson has no file of its own, only an entry under Pending Lessons. */
export function isPendingOnly(project: Project, lesson: Lesson): boolean {
  return lesson.path === join(project.context, MEMORY);
}

/** By id, or by a prefix that only one id has. */
export function findLesson(lessons: Lesson[], typed: string): Lesson {
  const id = typed.trim().replace(/\.md$/, '');
  const exact = lessons.find((lesson) => lesson.id === id);
  const matches = id === '' ? [] : lessons.filter((lesson) => lesson.id.startsWith(id));
  const inUse = matches.filter(({ status }) => status === 'active' || status === 'candidate');
  const [only, second] = inUse.length > 0 ? inUse : matches;
  if (exact ?? (only && !second)) return (exact ?? only) as Lesson;
  if (!only)
    throw failure(`No lesson has the id "${clip(oneLine(typed), 80)}". "clawlike lessons --all" lists them.`, 'not-found');
  const names = matches.slice(0, 5).map((lesson) => lesson.id);
  throw failure(
    `"${id}" starts ${matches.length} ids: ${names.join(', ')}${matches.length > 5 ? ', …' : ''}. Type more of it.`,
    'ambiguous',
  );
}
