import { basename, dirname, join, relative } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink } from '../base/files.ts';
import { editTextFile, readBytes, readTextFile } from '../base/text-file.ts';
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
import { isBinary, MAX_FILE_BYTES, pastFileLimits, pastPatternLimits } from './totals.ts';
import { costOf, triggerProblems } from './trigger-problems.ts';

export interface LessonFile {
  id: string;
  scope: Scope;
  path: string;
  signature: string;
  size: number;
  /** What is in force in the file's place. */
  cover?: Cover;
}

type Located = Omit<LessonFile, 'signature' | 'size'>;

/** Its patterns are compiled, to find their problems, only once it is known that the totals have room for them. */
type Parsed = Record<string, { signature: string; lesson: Lesson; patterns: number; steps: number; isCompiled?: true }>;

/** How many changed lessons a hook parses without writing them down, which takes longer. */
export const UNSAVED = 20;

/** The files of the lessons in force here. Of two with one id, the first counts. */
export function listLessonFiles(project: Project, scan: Scan = scanLessons(project)): LessonFile[] {
  const covers = loadOverlay(project).covers.filter((cover) => whoWins(cover) === 'cover');
  return SCOPES.flatMap((scope) =>
    foldersOf(project, scope).flatMap((folder) => {
      const { entries = [], stamps = [], sizes = [] } = scan.get(folder) ?? {};
      const files = new Map<string, LessonFile>();
      for (const [index, { name }] of entries.entries()) {
        if (/^(?!readme\.md$)[^.].*\.md$/is.test(name))
          files.set(name, {
            id: name.slice(0, -3),
            scope,
            path: `${folder}/${name}`,
            signature: String(stamps[index]),
            size: sizes[index] ?? 0,
          });
      }
      for (const cover of covers.filter(({ path }) => dirname(path) === folder)) {
        const { path, version, text } = cover;
        if (text === undefined) files.delete(basename(path));
        else
          files.set(basename(path), {
            id: basename(path).slice(0, -3),
            scope,
            path,
            signature: version,
            size: text.length,
            cover,
          });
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

export function readLessonText(project: Project, { scope, path, cover }: Located): string {
  return cover?.text ?? readTextFile(path, MAX_FILE_BYTES, liesInProject(project, scope) ? project.boundary : undefined);
}

/** Reads it anew, because the cached form has passed through JSON, which would turn a date into a string. */
export function rereadLesson(project: Project, { id, scope, path }: Pick<Lesson, 'id' | 'scope' | 'path'>): Lesson {
  return readLesson(project, { id, scope, path, cover: coverAt(project, path) });
}

/** Every lesson, of every status, one for each id. Only changed files are parsed, and up to `unsaved` of those are not cached. */
export function loadLessons(project: Project, files: LessonFile[] = listLessonFiles(project), unsaved: number = 0): Lesson[] {
  const cached = readCache<Parsed>(project, 'lessons') ?? {};
  const parsed: Parsed = {};
  const counted = files.filter(({ scope }) => liesInProject(project, scope));
  const unread = pastFileLimits(counted);
  let changes = Math.abs(files.length - unread.size - Object.keys(cached).length);
  for (const file of files.filter(({ path }) => !unread.has(path))) {
    const known = cached[file.path];
    if (known?.signature === file.signature && known.lesson.scope === file.scope) parsed[file.path] = known;
    else {
      const lesson = parseFile(project, file);
      parsed[file.path] = { signature: file.signature, lesson, ...costOf(lesson) };
      changes++;
    }
  }
  const tooCostly = pastPatternLimits(
    counted.map(({ path }) => ({ path, patterns: parsed[path]?.patterns ?? 0, steps: parsed[path]?.steps ?? 0 })),
  );
  for (const [path, entry] of Object.entries(parsed)) {
    if (!entry.isCompiled && !tooCostly.has(path))
      parsed[path] = { ...entry, lesson: withTriggerProblems(entry.lesson), isCompiled: true };
  }
  if (changes > unsaved) writeCache(project, 'lessons', parsed);
  const { turnedDown } = loadOverlay(project);
  const lessons = files.map((file): Lesson => {
    const lesson = parsed[file.path]?.lesson;
    if (!lesson) return unused(file, unread.get(file.path) ?? []);
    if (tooCostly.has(file.path)) return { ...unused(file, tooCostly.get(file.path) ?? []), text: lesson.text };
    return lesson.status === 'candidate' && turnedDown.includes(lesson.id) ? { ...lesson, status: 'rejected' } : lesson;
  });
  return settlePrecedence(
    project,
    lessons.filter((lesson) => lesson.status !== 'candidate' || isForHere(project, lesson)),
  );
}

export const readLesson = (project: Project, file: Located): Lesson => withTriggerProblems(parseFile(project, file));

const withTriggerProblems = (lesson: Lesson): Lesson => ({
  ...lesson,
  problems: [...lesson.problems, ...triggerProblems(lesson)],
});

const unused = ({ id, scope, path }: Located, problems: string[]): Lesson => ({
  ...newLesson({ text: '', status: 'disabled' }),
  id,
  scope,
  path,
  problems,
});

function parseFile(project: Project, { id, scope, path, cover }: Located): Lesson {
  try {
    const text = readLessonText(project, { id, scope, path, cover });
    if (isBinary(text)) throw failure('it is not text');
    const lesson = parseLesson(text);
    const base = scope === 'team' && relative(project.root, join(path, '../../..'));
    // A repository does not choose that its lesson becomes a global one when it is accepted.
    const was = scope === 'team' && lesson.was === 'global' ? scope : lesson.was;
    return { ...lesson, id, scope, path, was, ...(cover && { blob: cover.version }), ...(base && { base }) };
  } catch (error) {
    return unused({ id, scope, path }, [`it is not used: ${messageOf(error)}`]);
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
