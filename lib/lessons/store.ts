import { basename, dirname, join, relative } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink } from '../base/files.ts';
import { editTextFile, readBytes, readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { foldersOf, isTeamPath } from './folders.ts';
import { isForHere } from './home.ts';
import { type Cover, loadOverlay, whoWins } from './journal/overlay.ts';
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
import { liesInProject, settlePrecedence } from './precedence.ts';
import { type Scan, scanLessons } from './stamp.ts';
import { triggerProblems } from './trigger-problems.ts';

export interface LessonFile {
  id: string;
  scope: Scope;
  path: string;
  signature: string;
  /** What is in force in the file's place. */
  cover?: Cover;
}

type Parsed = Record<string, { signature: string; lesson: Lesson }>;

/** The files of the lessons in force here. Of two with one id, the first counts. */
export function listLessonFiles(project: Project, scan: Scan = scanLessons(project)): LessonFile[] {
  const covers = loadOverlay(project).covers.filter((cover) => whoWins(cover) === 'cover');
  return SCOPES.flatMap((scope) =>
    foldersOf(project, scope).flatMap((folder) => {
      const { entries = [], stamps = [] } = scan.get(folder) ?? {};
      const files = new Map<string, LessonFile>();
      for (const [index, { name }] of entries.entries()) {
        if (/^(?!readme\.md$)[^.].*\.md$/is.test(name))
          files.set(name, { id: name.slice(0, -3), scope, path: `${folder}/${name}`, signature: String(stamps[index]) });
      }
      for (const cover of covers.filter(({ path }) => dirname(path) === folder)) {
        const { path, version, text } = cover;
        if (text === undefined) files.delete(basename(path));
        else files.set(basename(path), { id: basename(path).slice(0, -3), scope, path, signature: version, cover });
      }
      return [...files.keys()].sort().map((name) => files.get(name) as LessonFile);
    }),
  );
}

function coverAt(project: Project, path: string): Cover | undefined {
  const cover = isTeamPath(project, path) ? loadOverlay(project).covers.find((one) => one.path === path) : undefined;
  return cover && whoWins(cover) === 'cover' ? cover : undefined;
}

/** The bytes that are in force at a path of the memory. */
export function bytesInForce(project: Project, path: string): Buffer | undefined {
  const cover = coverAt(project, path);
  return cover ? (cover.text === undefined ? undefined : Buffer.from(cover.text)) : readBytes(path);
}

export function readLessonText(project: Project, { scope, path, cover }: Omit<LessonFile, 'signature'>): string {
  return cover?.text ?? readTextFile(path, MEGABYTE, liesInProject(project, scope) ? project.boundary : undefined);
}

/** Reads it anew, because the cached form has passed through JSON, which would turn a date into a string. */
export function rereadLesson(project: Project, { id, scope, path }: Pick<Lesson, 'id' | 'scope' | 'path'>): Lesson {
  return readLesson(project, { id, scope, path, cover: coverAt(project, path) });
}

/**
 * Every lesson, of every status, one for each id. Only files that changed since the last call are parsed.
 * A hook leaves up to `unsaved` of those for a later call to write down, which takes longer than parsing them.
 */
export function loadLessons(project: Project, files: LessonFile[] = listLessonFiles(project), unsaved: number = 0): Lesson[] {
  const cached = readCache<Parsed>(project, 'lessons') ?? {};
  const parsed: Parsed = {};
  let changes = Math.abs(files.length - Object.keys(cached).length);
  for (const file of files) {
    const known = cached[file.path];
    const current = known?.signature === file.signature && known.lesson.scope === file.scope;
    parsed[file.path] = current ? known : { signature: file.signature, lesson: readLesson(project, file) };
    if (!current) changes++;
  }
  if (changes > unsaved) writeCache(project, 'lessons', parsed);
  const { turnedDown } = loadOverlay(project);
  const lessons = Object.values(parsed).map(
    ({ lesson }): Lesson =>
      lesson.status === 'candidate' && turnedDown.includes(lesson.id) ? { ...lesson, status: 'rejected' } : lesson,
  );
  return settlePrecedence(
    project,
    lessons.filter((lesson) => lesson.status !== 'candidate' || isForHere(project, lesson)),
  );
}

export function readLesson(project: Project, { id, scope, path, cover }: Omit<LessonFile, 'signature'>): Lesson {
  try {
    const lesson = parseLesson(readLessonText(project, { id, scope, path, cover }));
    const base = scope === 'team' && relative(project.root, join(path, '../../..'));
    const problems = [...lesson.problems, ...triggerProblems(lesson)];
    // A repository does not choose that its lesson becomes a global one when it is accepted.
    const was = scope === 'team' && lesson.was === 'global' ? scope : lesson.was;
    return { ...lesson, id, scope, path, problems, was, ...(cover && { blob: cover.version }), ...(base && { base }) };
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
