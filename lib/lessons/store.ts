import { join } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink, listFolder, realPath, signature } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import { editTextFile, readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import {
  LESSON_FORMAT,
  type Lesson,
  type LessonContent,
  newLesson,
  parseLesson,
  renderLesson,
  SCOPES,
  type Scope,
} from './lesson.ts';
import { triggerProblems } from './patterns.ts';
import { listCopiesHere } from './worktree-copies.ts';

export interface LessonFile {
  id: string;
  scope: Scope;
  path: string;
  signature: string;
}

type Parsed = Record<string, { signature: string; lesson: Lesson }>;

export function lessonsFolder(project: Project, scope: Scope): string {
  if (scope === 'team') return project.lessons;
  // The user's own folders may well be symlinks, into a dotfiles repository for one.
  return realPath(scope === 'personal' ? storePath(project, 'lessons') : join(configHome(), 'lessons'));
}

export function lessonPath(project: Project, scope: Scope, id: string): string {
  return join(lessonsFolder(project, scope), `${id}.md`);
}

export function listLessonFiles(project: Project): LessonFile[] {
  const own = SCOPES.flatMap((scope) => {
    const folder = lessonsFolder(project, scope);
    const names = listFolder(folder, '.md').filter((name) => name.toLowerCase() !== 'readme.md');
    return names.map((name) => ({
      id: name.slice(0, -3),
      scope,
      path: `${folder}/${name}`,
      signature: signature(`${folder}/${name}`),
    }));
  });
  const carried = listCopiesHere(project).map(
    ({ id, path }): LessonFile => ({ id, scope: 'team', path, signature: signature(path) }),
  );
  return own.concat(carried);
}

/** Every lesson, of every status, one for each id. Only files that changed since the last call are parsed. */
export function loadLessons(project: Project, files: LessonFile[] = listLessonFiles(project)): Lesson[] {
  const cached = readCache<Parsed>(project, 'lessons') ?? {};
  const parsed: Parsed = {};
  let changed = files.length !== Object.keys(cached).length;
  for (const file of files) {
    const known = cached[file.path];
    const current = known?.signature === file.signature && known.lesson.scope === file.scope;
    parsed[file.path] = current ? known : { signature: file.signature, lesson: readLesson(project, file) };
    changed ||= !current;
  }
  if (changed) writeCache(project, 'lessons', parsed);
  return applySupersedes(breakTies(Object.values(parsed).map(({ lesson }) => lesson)));
}

export function readLesson(project: Project, { id, scope, path }: Omit<LessonFile, 'signature'>): Lesson {
  try {
    const lesson = parseLesson(readTextFile(path, MEGABYTE, scope === 'team' ? project.boundary : undefined));
    return { ...lesson, id, scope, path, problems: [...lesson.problems, ...triggerProblems(lesson)] };
  } catch (error) {
    return { ...newLesson({ text: '', status: 'disabled' }), id, scope, path, problems: [`it is not used: ${messageOf(error)}`] };
  }
}

export function writeLesson(path: string, lesson: LessonContent): void {
  assertRewritable(path, lesson);
  editTextFile(path, () => renderLesson(lesson));
}

export function assertRewritable(path: string, lesson: LessonContent): void {
  assertNoSymlink(path);
  if (lesson.format > LESSON_FORMAT) {
    throw failure(
      `${path} has format ${lesson.format}, from a newer clawlike, and is left as it is. Update clawlike, or edit it by hand.`,
      'refused',
    );
  }
}

/** A personal candidate or rejection is about proposing a lesson. It never hides one that has since been accepted. */
function breakTies(lessons: Lesson[]): Lesson[] {
  const byId = new Map<string, Lesson>();
  for (const lesson of lessons) {
    const first = byId.get(lesson.id);
    const yields = (first?.status === 'candidate' || first?.status === 'rejected') && lesson.status === 'active';
    if (!first || yields) byId.set(lesson.id, lesson);
  }
  return [...byId.values()];
}

/** A team lesson cannot switch off a personal one: it may have come from anybody. */
function applySupersedes(lessons: Lesson[]): Lesson[] {
  const replacedFrom = new Map<string, number>();
  for (const { id, status, scope, supersedes } of lessons) {
    for (const old of status === 'active' ? supersedes : []) {
      if (old !== id) replacedFrom.set(old, Math.min(SCOPES.indexOf(scope), replacedFrom.get(old) ?? SCOPES.length));
    }
  }
  const isReplaced = ({ id, status, scope }: Lesson): boolean =>
    status === 'active' && (replacedFrom.get(id) ?? SCOPES.length) <= SCOPES.indexOf(scope);
  return lessons.map((lesson) => (isReplaced(lesson) ? { ...lesson, status: 'archived' } : lesson));
}
