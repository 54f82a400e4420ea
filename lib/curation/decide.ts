import { basename, join } from 'node:path';
import { failure, usageError } from '../base/errors.ts';
import { withLock } from '../base/lock.ts';
import { timestamp, unique } from '../base/text.ts';
import { findTarget, loadContext, MEMORY, requireTarget } from '../context/files.ts';
import { findLesson, loadAllLessons } from '../lessons/find.ts';
import { lessonPath, lessonsLock } from '../lessons/folders.ts';
import { homeOfLesson, memoryField } from '../lessons/home.ts';
import { type Lesson, type LessonContent, lessonId, newLesson, type Scope, usualScope, withChanges } from '../lessons/lesson.ts';
import type { Project } from '../project/project.ts';
import { applyDecision, current, type Decision, type Request } from './apply-decision.ts';
import type { CommitOutcome } from './commit-due.ts';
import { contradictedBy, DEFAULT_TARGET } from './curator.ts';
import { idAmong } from './flags.ts';
import { type Receipt, restore } from './undo.ts';

/** What a person or the agent asks to be different about a lesson. An empty `target` removes it. */
export type Changes = Partial<LessonContent> & { scope?: Scope };

/** What replaces a lesson that is always loaded must be so too, or the agent would start out knowing neither. */
function inheritedTarget(project: Project, lessons: Lesson[], supersedes: string[]): string | undefined {
  const replaced = lessons.find(({ id, status, target }) => supersedes.includes(id) && status === 'active' && target);
  return (
    replaced?.target &&
    findTarget(
      loadContext(project).files.map(({ name }) => name),
      replaced.target,
    )
  );
}

export function remember(request: Request, text: string, changes: Changes): Promise<Decision> {
  return applyDecision(request, (lessons) => {
    const id = idAmong(text, lessons);
    const same = lessons.find((lesson) => lesson.id === id || lesson.text === text);
    // The id stays with a lesson that was edited, so its first words can be taken again.
    const taken = same?.status === 'active' && lessonId(same.text) !== lessonId(text);
    const before = same && !taken ? current(request.project, same) : undefined;
    const { source, ...rest } = changes;
    const base =
      before?.status === 'active' ? before : withChanges(before ?? newLesson({ text }), { text, source, created: timestamp() });
    const supersedes = unique([
      ...base.supersedes,
      ...(changes.supersedes ?? []),
      ...contradictedBy(text, lessons).map((old) => old.id),
    ]);
    const scope = changes.scope ?? (before?.status === 'active' ? before.scope : usualScope({ kind: changes.kind ?? base.kind }));
    const after = place(request.project, before?.id ?? (taken ? lessonId(`${text} ${timestamp()}`) : id), base, {
      ...rest,
      target: changes.target ?? (base.target ? undefined : inheritedTarget(request.project, lessons, supersedes)),
      scope,
      supersedes,
      status: 'active',
    });
    return { verb: before?.status === 'active' ? 'Edit' : 'Learn', before, after };
  });
}

export function accept(asked: Request, id: string, changes: Changes, inline: boolean = false): Promise<Decision> {
  const request = inItsMemory(asked, id);
  return applyDecision(request, (lessons) => {
    const before = current(request.project, findLesson(lessons, id));
    const undecided =
      before.status === 'candidate' ||
      before.status === 'rejected' ||
      (before.status === 'archived' && before.scope === 'personal');
    const scope = changes.scope ?? (undecided ? usualScope(withChanges(before, changes)) : before.scope);
    // Taking an archived lesson back retires the one that replaced it.
    const successors = lessons.filter((other) => other.status === 'active' && other.supersedes.includes(before.id));
    // What it contradicts may have arrived since it was proposed.
    const contradicted = undecided && !changes.supersedes ? contradictedBy(changes.text ?? before.text, lessons) : [];
    const replaced = [...successors, ...contradicted].map((other) => other.id).filter((other) => other !== before.id);
    const supersedes = unique([...(changes.supersedes ?? before.supersedes), ...replaced]);
    // Accepting an active lesson again says that it still holds, whatever has happened to the files it cites.
    const reviewed = before.status === 'active' && before.cites.length > 0 ? timestamp() : undefined;
    const inherited = before.target ? undefined : inheritedTarget(request.project, lessons, supersedes);
    const after = place(request.project, before.id, before, {
      target: inherited,
      ...changes,
      scope,
      supersedes,
      reviewed,
      status: 'active',
    });
    if (!inline) return { verb: before.status === 'active' ? 'Edit' : 'Learn', before, after };
    const target = requireTarget(request.project, after.target ?? DEFAULT_TARGET[after.kind] ?? MEMORY);
    return {
      verb: 'Learn',
      before,
      inline,
      after: { ...after, target, scope: 'team', path: join(request.project.context, target) },
    };
  });
}

export function edit(request: Request, id: string, changes: Changes): Promise<Decision> {
  return applyDecision(request, (lessons) => {
    const before = current(request.project, findLesson(lessons, id));
    if (changes.status === 'candidate' && before.status !== 'candidate') {
      throw usageError(`${before.id} is no candidate. To switch it off, use --status disabled.`);
    }
    return { verb: 'Edit', before, after: place(request.project, before.id, before, { scope: before.scope, ...changes }) };
  });
}

/** A candidate or a forgotten lesson is accepted into the memory that it came from, wherever the command is run. */
function inItsMemory(request: Request, id: string): Request {
  const lesson = findLesson(loadAllLessons(request.project), id);
  const isUndecided = lesson.scope === 'personal' && lesson.status !== 'active' && lesson.status !== 'disabled';
  return isUndecided ? { ...request, project: homeOfLesson(request.project, lesson) } : request;
}

/** Rejects a candidate or forgets a lesson. Either way a personal record remains, so that it is not proposed again. */
export function discard(request: Request, id: string): Promise<Decision> {
  return applyDecision(request, (lessons) => {
    const before = current(request.project, findLesson(lessons, id));
    const forgotten = before.status === 'candidate' || before.status === 'rejected' ? undefined : timestamp();
    const was = forgotten ? before.scope : undefined;
    const memory =
      before.scope === 'team' ? memoryField(request.project, join(request.project.place, before.base ?? '')) : undefined;
    const after = place(request.project, before.id, before, { scope: 'personal', status: 'rejected', forgotten, was, memory });
    return { verb: forgotten ? 'Forget' : 'Reject', before, after };
  });
}

/** Takes a decision back, byte for byte, unless one of its files has changed since. */
export function undo({ project }: Request, receipt: Receipt): Promise<CommitOutcome> {
  return withLock(lessonsLock(project), () => restore(project, receipt));
}

function place(
  project: Project,
  id: string,
  base: LessonContent & Partial<Lesson>,
  { scope = 'team', ...changes }: Changes,
): Lesson {
  // A repository can give a lesson any name that a file can have, and it must be possible to forget that one too.
  if (basename(base.path ?? '') !== `${id}.md` && !/^[^\0/\\.][^\0/\\]{0,150}$/.test(id))
    throw failure(`"${id}" cannot name a file. Change the id in ${MEMORY}, or use "clawlike remember".`);
  const target = changes.target ? requireTarget(project, changes.target) : changes.target === '' ? undefined : base.target;
  // An inherited lesson is changed where it is.
  const path = scope === 'team' && base.base && base.path ? base.path : lessonPath(project, scope, id);
  return { problems: [], ...withChanges(base, changes), target, id, scope, path };
}
