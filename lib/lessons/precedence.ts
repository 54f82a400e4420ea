import { readState, writeState } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { isGuard, type Lesson, SCOPES, type Scope } from './lesson.ts';

// Which lesson gives way to which. One that lies in the project may have come from anybody, so it never puts one of the user's
// own out of force, unless the user decided that in this clone.

/** By the id of a global lesson, the id of the one that the user has put in its place. */
type Replaced = Record<string, string>;

/** Outside git, that goes for personal lessons too. */
export const liesInProject = ({ repository }: Project, scope: Scope): boolean =>
  scope === 'team' || (scope === 'personal' && !repository);

const replacedFile = (project: Project): string => storePath(project, 'replaced-globals.json');

export function noteReplaced(project: Project, by: Lesson, superseded: Lesson[]): void {
  const globals = liesInProject(project, by.scope) ? superseded.filter(({ scope }) => scope === 'global') : [];
  if (globals.length === 0) return;
  const added = Object.fromEntries(globals.map(({ id }) => [id, by.id]));
  writeState(replacedFile(project), { ...readState<Replaced>(replacedFile(project)), ...added });
}

/** One lesson for each id, with those archived that another has replaced. They are given in the order of `SCOPES`. */
export function settlePrecedence(project: Project, lessons: Lesson[]): Lesson[] {
  const winners = breakTies(project, lessons);
  const globals = new Set(winners.flatMap(({ id, scope, status }) => (scope === 'global' && status === 'active' ? id : [])));
  const replaced = globals.size > 0 ? readState<Replaced>(replacedFile(project)) : undefined;
  return applySupersedes(
    winners,
    (by, old) => !globals.has(old) || !liesInProject(project, by.scope) || replaced?.[old] === by.id,
  );
}

function breakTies(project: Project, lessons: Lesson[]): Lesson[] {
  const byId = new Map<string, Lesson>();
  for (const lesson of lessons) {
    const first = byId.get(lesson.id);
    // A candidate or a rejection is about proposing a lesson. It never hides one that has since been accepted.
    const yields = (first?.status === 'candidate' || first?.status === 'rejected') && lesson.status === 'active';
    if (!first || yields) byId.set(lesson.id, lesson);
    else if (lesson.scope === 'global' && liesInProject(project, first.scope) && isWeakenedBy(lesson, first)) {
      const problem = `${first.path} has the same id, and is not used; rename one of them`;
      byId.set(lesson.id, { ...lesson, problems: [...lesson.problems, ...(saysTheSame(lesson, first) ? [] : [problem])] });
    }
  }
  return [...byId.values()];
}

/** The same words get the same id, so a team may well have learned what the user has as a global lesson. */
const isWeakenedBy = (own: Lesson, other: Lesson): boolean => own.status === 'active' && (isGuard(own) || !covers(other, own));

const covers = (one: Lesson, other: Lesson): boolean =>
  one.status === 'active' && one.text === other.text && (other.target ?? one.target) === one.target;

const saysTheSame = (own: Lesson, other: Lesson): boolean => covers(own, other) && other.status === 'active' && !isGuard(other);

/** A lesson replaces those of its own scope or a wider one. */
export function applySupersedes(lessons: Lesson[], may: (by: Lesson, old: string) => boolean = () => true): Lesson[] {
  const replacedFrom = new Map<string, number>();
  for (const lesson of lessons) {
    for (const old of lesson.status === 'active' ? lesson.supersedes : []) {
      if (old !== lesson.id && may(lesson, old))
        replacedFrom.set(old, Math.min(SCOPES.indexOf(lesson.scope), replacedFrom.get(old) ?? SCOPES.length));
    }
  }
  const isReplaced = ({ id, status, scope }: Lesson): boolean =>
    status === 'active' && (replacedFrom.get(id) ?? SCOPES.length) <= SCOPES.indexOf(scope);
  return lessons.map((lesson) => (isReplaced(lesson) ? { ...lesson, status: 'archived' } : lesson));
}
