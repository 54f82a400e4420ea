import { dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../base/files.ts';
import { ancestors } from '../base/repository.ts';
import { listField } from '../markdown/frontmatter.ts';
import { listPlaces } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import { describeBorrowed, describeProject, hasMemory } from '../project/project.ts';
import type { Session } from '../sessions/session-file.ts';
import { GLOB_LISTS, type Guard } from './guard.ts';
import type { LessonContent } from './lesson.ts';

// A repository's memories share one store of candidates, so each says which memory it is for.

/** Where there is only the memory at the top, none is named. */
export function memoryField({ repository }: Project, place: string): string | undefined {
  if (place !== '' && place !== '.') return place;
  return repository && listPlaces(repository).length > 1 ? '.' : undefined;
}

/** A session that started above a nested memory and edited nothing outside it has worked in that one. */
export function routeLesson({ root, place }: Project, { fields }: Session, lesson: LessonContent): LessonContent {
  const [first, ...others] = listField(fields.files)
    .map((file) => resolve(root, file))
    .filter((file) => isInside(root, file));
  const folders = first === undefined ? [] : ancestors(dirname(first), root);
  const nested = folders.find((folder) => folder !== root && hasMemory(folder) && others.every((file) => isInside(folder, file)));
  if (!nested) return lesson;
  const prefix = `${relative(root, nested)}/`;
  const inner = (path: string): string => path.replace(/^\.?\//, '');
  // One that names a folder elsewhere is about more than the nested memory.
  if (
    [...lesson.paths, ...lesson.cites, ...lesson.guards.flatMap(globsOf)].some(
      (path) => /^[^*]+\//.test(inner(path)) && !inner(path).startsWith(prefix),
    )
  )
    return lesson;
  const rebase = (path: string): string =>
    inner(path).startsWith(prefix) ? `/${inner(path).slice(prefix.length) || '**'}` : path;
  const cites = lesson.cites.map((cite) => relative(nested, join(root, cite)));
  const rebased = (guard: Guard): Guard => ({
    ...guard,
    ...Object.fromEntries(
      [...GLOB_LISTS, ...(guard.run ? [] : (['unless'] as const))].flatMap((key) =>
        guard[key] ? [[key, guard[key].map(rebase)]] : [],
      ),
    ),
  });
  const memory = join(place, relative(root, nested));
  // Its examples name files from the old place.
  const examples = lesson.guards.flatMap(globsOf).length > 0 ? undefined : lesson.examples;
  return { ...lesson, memory, paths: lesson.paths.map(rebase), guards: lesson.guards.map(rebased), examples, cites };
}

const globsOf = (guard: Guard): string[] => GLOB_LISTS.flatMap((key) => guard[key] ?? []);

/** Whether a candidate is for this memory, or for one above or below it. */
export function isForHere({ place }: Project, { memory = '' }: LessonContent): boolean {
  return isInside(`/${memory}`, `/${place}`) || isInside(`/${place}`, `/${memory}`);
}

/** The memory that takes the lesson when it is accepted. */
export function homeOfLesson(project: Project, { memory }: LessonContent): Project {
  const { repository, boundary } = project;
  const root = memory === undefined ? project.root : resolve(boundary, memory);
  if (repository && project.above.includes(root) && !hasMemory(root)) return describeBorrowed(root, repository);
  if (!repository || root === project.root || !isInside(boundary, root) || !hasMemory(root)) return project;
  return { ...describeProject(root, join(repository.top, relative(boundary, root)), repository), inCloud: project.inCloud };
}
