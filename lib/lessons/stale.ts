import { relative, resolve } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { isInside, signature, stat } from '../base/files.ts';
import { findChange } from '../git/file-history.ts';
import { readCache, writeCache } from '../project/cache.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import type { Lesson } from './lesson.ts';

/** Why each lesson may be stale, by id. */
export type Staleness = Record<string, string>;

type Verdicts = Record<string, { stamp: string; change: string }>;

/** Asking git takes some 20 ms for each file. A hook asks until its time is up, and the worker finishes the rest. */
export const HOOK_TIME_MS = 300;

export function citedFiles(project: Project, { cites }: Lesson): string[] {
  const paths = cites
    .filter((cite) => !/[*\n]|:\/\//.test(cite))
    .map((cite) => resolve(project.workFolder, cite.replace(/(?::\d+(?:-\d+)?|#.*)$/, '')));
  return paths.filter((path) => isInside(project.repository?.top ?? project.root, path));
}

/** The lessons that cite a file which has been deleted, renamed or largely rewritten since they were last touched. */
export async function findStale(
  project: Project,
  lessons: Lesson[],
  timeMs: number = Number.POSITIVE_INFINITY,
): Promise<Staleness> {
  const citing = lessons.filter(({ cites, status }) => cites.length > 0 && status === 'active');
  if (citing.length === 0) return {};
  const end = performance.now() + timeMs;
  const verdicts = readCache<Verdicts>(project, 'stale') ?? {};
  const stale: Staleness = {};
  let changed = false;
  for (const lesson of citing) {
    for (const file of citedFiles(project, lesson)) {
      const [key, stamp] = [`${lesson.id} ${file}`, `${signature(lesson.path)} ${signature(file)}`];
      if (verdicts[key]?.stamp !== stamp && performance.now() < end) {
        verdicts[key] = { stamp, change: await describeChange(project, lesson, file) };
        changed = true;
      }
      const change = verdicts[key]?.stamp === stamp ? verdicts[key].change : '';
      if (change) stale[lesson.id] ??= `${relative(project.workFolder, file)} ${change}`;
    }
  }
  if (changed) writeCache(project, 'stale', verdicts);
  return stale;
}

/** The same for lessons that a hook is about to show. They are shown even if git fails. */
export function findStaleInHook(project: Project, found: { lesson: Lesson }[]): Promise<Staleness> {
  const lessons = found.map(({ lesson }) => lesson);
  return findStale(project, lessons, HOOK_TIME_MS).catch((error) => {
    logError(project, 'staleness', messageOf(error));
    return {};
  });
}

async function describeChange(project: Project, lesson: Lesson, file: string): Promise<string> {
  const written = Date.parse(lesson.reviewed ?? lesson.created ?? '') || (stat(lesson.path)?.mtimeMs ?? 0);
  const since = {
    file: lesson.scope === 'team' && !project.borrowed ? lesson.path : undefined,
    time: written,
    inclusive: lesson.reviewed !== undefined,
  };
  const change = project.repository && (await findChange(project.repository, file, since));
  if (change?.kind === 'renamed') return `was renamed to ${change.to}`;
  if (change) return change.kind === 'deleted' ? 'was deleted' : 'was largely rewritten';
  // A global lesson may cite a file that only other projects have.
  return stat(file) || lesson.scope === 'global' ? '' : 'does not exist';
}
