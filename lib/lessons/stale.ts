import { relative, resolve } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { isInside, signature, stat } from '../base/files.ts';
import { readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import { uptime } from '../base/wait.ts';
import { type FileChange, findChanges, type Question } from '../git/file-history.ts';
import { finderIn } from '../markdown/find-lines.ts';
import { readCache, writeCache } from '../project/cache.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { type Lesson, pathOfCite } from './lesson.ts';

/** Why each lesson may be stale, by id. */
export type Staleness = Record<string, string>;

type Verdicts = Record<string, { stamp: string; change: string }>;

interface Citation {
  lesson: Lesson;
  file: string;
  key: string;
  stamp: string;
}

/** A hook asks git about a few files at a time until its time is up, and the worker finishes the rest. */
export const HOOK_TIME_MS = 300;
const FILES_AT_A_TIME = 20;

export function citedFiles(project: Project, { cites, base = '.' }: Lesson): string[] {
  const paths = cites
    .filter((cite) => !/[*\n]|:\/\//.test(cite))
    .map((cite) => resolve(project.workFolder, base, pathOfCite(cite)));
  return paths.filter((path) => isInside(project.repository?.top ?? project.root, path));
}

/** The lessons whose line has gone, or that cite a file which has been deleted, renamed or largely rewritten since they were last touched. */
export async function findStale(
  project: Project,
  lessons: Lesson[],
  timeMs: number = Number.POSITIVE_INFINITY,
): Promise<Staleness> {
  const citing = lessons.filter(({ cites, status }) => cites.length > 0 && status === 'active');
  if (citing.length === 0) return {};
  const end = uptime() + timeMs;
  const verdicts = readCache<Verdicts>(project, 'stale') ?? {};
  const citations = citing.flatMap((lesson) =>
    citedFiles(project, lesson)
      .slice(0, lesson.enforces ? 1 : undefined)
      .map((file) => citationOf(lesson, file)),
  );
  const unknown = citations.filter(({ key, stamp }) => verdicts[key]?.stamp !== stamp);
  const step = Number.isFinite(timeMs) ? FILES_AT_A_TIME : unknown.length;
  let asked = 0;
  for (; asked < unknown.length && uptime() < end; asked += step) {
    const batch = unknown.slice(asked, asked + step);
    const ofFiles = batch.filter(({ lesson }) => !lesson.enforces);
    const questions = ofFiles.map((citation) => questionOf(project, citation));
    const changes = project.repository && questions.length > 0 ? await findChanges(project.repository, questions) : [];
    for (const [index, citation] of ofFiles.entries())
      verdicts[citation.key] = { stamp: citation.stamp, change: describeChange(citation, changes[index]) };
    for (const { lesson, key, stamp } of batch.filter(({ lesson }) => lesson.enforces))
      verdicts[key] = { stamp, change: enforcedLine(project, lesson) ? '' : 'does not have the line that it enforces' };
  }
  if (asked > 0) writeCache(project, 'stale', verdicts);

  const stale: Staleness = {};
  for (const { lesson, file, key, stamp } of citations) {
    const change = verdicts[key]?.stamp === stamp ? verdicts[key].change : '';
    if (change) stale[lesson.id] ??= `${relative(project.workFolder, file)} ${change}`;
  }
  return stale;
}

/** Where the line that a lesson enforces is now. */
export function enforcedLine(project: Project, lesson: Lesson): number | undefined {
  const [file] = citedFiles(project, lesson);
  try {
    return file ? finderIn(readTextFile(file, MEGABYTE, project.boundary)).lineOf(lesson.enforces ?? '') : undefined;
  } catch {
    return undefined;
  }
}

/** `findStale` for lessons that a hook is about to show. They are shown even if git fails. */
export function findStaleInHook(project: Project, found: { lesson: Lesson }[]): Promise<Staleness> {
  const lessons = found.map(({ lesson }) => lesson);
  return findStale(project, lessons, HOOK_TIME_MS).catch((error) => {
    logError(project, 'staleness', messageOf(error));
    return {};
  });
}

/** A lesson in force may have no file in this checkout, and then only its times show that it was confirmed. */
function citationOf(lesson: Lesson, file: string): Citation {
  const stamp = [lesson.blob ?? signature(lesson.path), lesson.reviewed ?? lesson.created, signature(file)].join(' ');
  return { lesson, file, key: `${lesson.id} ${file}`, stamp };
}

function questionOf(project: Project, { lesson, file }: Citation): Question {
  const since = {
    file: lesson.scope === 'team' && !project.borrowed && !lesson.blob ? lesson.path : undefined,
    time: Date.parse(lesson.reviewed ?? lesson.created ?? '') || (stat(lesson.path)?.mtimeMs ?? 0),
    inclusive: lesson.reviewed !== undefined,
  };
  return { file, since };
}

function describeChange({ lesson, file }: Citation, change: FileChange | undefined): string {
  if (change?.kind === 'renamed') return `was renamed to ${change.to}`;
  if (change) return change.kind === 'deleted' ? 'was deleted' : 'was largely rewritten';
  // A global lesson may cite a file that only other projects have.
  return stat(file) || lesson.scope === 'global' ? '' : 'does not exist';
}
