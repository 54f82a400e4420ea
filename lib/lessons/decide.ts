import { join } from 'node:path';
import { failure, usageError } from '../base/errors.ts';
import { assertNoSymlink, isInside, remove } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { storePath } from '../base/store.ts';
import { timestamp, unique } from '../base/text.ts';
import { editTextFile } from '../base/text-file.ts';
import { loadContext, MEMORY, requireTarget } from '../context/files.ts';
import { addBullet, readPending, removePending } from '../context/pending.ts';
import { gitAuthor } from '../git/git.ts';
import { type CommitOutcome, commitChange } from '../git/owed.ts';
import { markKnown } from './arrivals.ts';
import type { Backtest } from './backtest.ts';
import { carryDecision } from './carried.ts';
import { commitMessage, type Verb } from './commit-message.ts';
import { contradictedBy, DEFAULT_TARGET } from './curator.ts';
import { findLesson, isPendingOnly, loadAllLessons } from './find.ts';
import {
  type Lesson,
  type LessonContent,
  lessonId,
  lessonLine,
  newLesson,
  renderLesson,
  SCOPES,
  type Scope,
  withChanges,
} from './lesson.ts';
import { assertRewritable, lessonPath, readLesson, writeLesson } from './store.ts';
import { type Receipt, restore, snapshot } from './undo.ts';
import { vetGuard } from './vet.ts';

/** What a person or the agent asks to be different about a lesson. An empty `target` removes it. */
export type Changes = Partial<LessonContent> & { scope?: Scope };

export interface Request {
  project: Project;
  settings: Settings;
  dryRun?: boolean;
  /** Take a guard even though it would stop a large share of ordinary work. */
  force?: boolean;
}

export interface Decision {
  verb: Verb;
  lesson: Lesson;
  /** It was already so, and nothing was written. */
  unchanged: boolean;
  /** The lesson was written as a bullet in its target, and has no file. */
  inline: boolean;
  superseded: Lesson[];
  /** Set when a guard becomes active or changes. */
  backtest?: Backtest;
  commit: CommitOutcome;
  /** Set when something was written. */
  receipt?: Receipt;
}

interface Plan {
  verb: Verb;
  before?: Lesson;
  after: Lesson;
  inline?: boolean;
}

export const lessonsLock = (project: Project): string => storePath(project, 'locks', 'lessons');

export function remember(request: Request, text: string, changes: Changes): Promise<Decision> {
  return decide(request, (lessons) => {
    const id = lessonId(text);
    const same = lessons.find((lesson) => lesson.id === id || lesson.text === text);
    // The id stays with a lesson that was edited, so its first words can be taken again.
    const taken = same?.status === 'active' && lessonId(same.text) !== id;
    const before = same && !taken ? current(request.project, same) : undefined;
    const { source, ...rest } = changes;
    const base =
      before?.status === 'active' ? before : withChanges(before ?? newLesson({ text }), { text, source, created: timestamp() });
    const supersedes = [
      ...new Set([...base.supersedes, ...(changes.supersedes ?? []), ...contradictedBy(text, lessons).map((old) => old.id)]),
    ];
    const scope = changes.scope ?? (before?.status === 'active' ? before.scope : 'team');
    const after = place(request.project, before?.id ?? (taken ? lessonId(`${text} ${timestamp()}`) : id), base, {
      ...rest,
      scope,
      supersedes,
      status: 'active',
    });
    return { verb: before?.status === 'active' ? 'Edit' : 'Learn', before, after };
  });
}

export function accept(request: Request, id: string, changes: Changes, inline: boolean = false): Promise<Decision> {
  return decide(request, (lessons) => {
    const before = current(request.project, findLesson(lessons, id));
    const undecided =
      before.status === 'candidate' ||
      before.status === 'rejected' ||
      (before.status === 'archived' && before.scope === 'personal');
    const usual = (changes.kind ?? before.kind) === 'preference' ? 'personal' : 'team';
    const scope = changes.scope ?? (undecided ? (before.was ?? usual) : before.scope);
    // Taking an archived lesson back retires the one that replaced it.
    const successors = lessons.filter((other) => other.status === 'active' && other.supersedes.includes(before.id));
    // What it contradicts may have arrived since it was proposed.
    const contradicted = undecided && !changes.supersedes ? contradictedBy(changes.text ?? before.text, lessons) : [];
    const replaced = [...successors, ...contradicted].map((other) => other.id).filter((other) => other !== before.id);
    const supersedes = unique([...(changes.supersedes ?? before.supersedes), ...replaced]);
    // Accepting an active lesson again says that it still holds, whatever has happened to the files it cites.
    const reviewed = before.status === 'active' && before.cites.length > 0 ? timestamp() : undefined;
    const after = place(request.project, before.id, before, { ...changes, scope, supersedes, reviewed, status: 'active' });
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
  return decide(request, (lessons) => {
    const before = current(request.project, findLesson(lessons, id));
    if (changes.status === 'candidate' && before.status !== 'candidate') {
      throw usageError(`${before.id} is no candidate. To switch it off, use --status disabled.`);
    }
    return { verb: 'Edit', before, after: place(request.project, before.id, before, { scope: before.scope, ...changes }) };
  });
}

/** Rejects a candidate or forgets a lesson. Either way a personal record remains, so that it is not proposed again. */
export function discard(request: Request, id: string): Promise<Decision> {
  return decide(request, (lessons) => {
    const before = current(request.project, findLesson(lessons, id));
    const forgotten = before.status === 'candidate' || before.status === 'rejected' ? undefined : timestamp();
    const was = forgotten ? before.scope : undefined;
    const after = place(request.project, before.id, before, { scope: 'personal', status: 'rejected', forgotten, was });
    return { verb: forgotten ? 'Forget' : 'Reject', before, after };
  });
}

/** Takes a decision back, byte for byte, unless one of its files has changed since. */
export function undo({ project, settings }: Request, receipt: Receipt): Promise<CommitOutcome> {
  return withLock(lessonsLock(project), () => restore(project, settings, receipt));
}

function decide(request: Request, makePlan: (lessons: Lesson[]) => Plan): Promise<Decision> {
  const { project, settings, dryRun } = request;
  return withLock(lessonsLock(project), async () => {
    const lessons = loadAllLessons(project);
    const { verb, before, after: planned, inline = false } = makePlan(lessons);
    // An id holds a lesson's first words, so a team file never names a personal one. That one is archived all the same.
    const isPersonal = (id: string): boolean => lessons.some((other) => other.id === id && other.scope === 'personal');
    const after =
      planned.scope === 'team' ? { ...planned, supersedes: planned.supersedes.filter((id) => !isPersonal(id)) } : planned;
    const replaces = (old: Lesson): boolean =>
      after.status === 'active' &&
      old.id !== after.id &&
      planned.supersedes.includes(old.id) &&
      (old.status === 'active' || old.status === 'candidate');
    const superseded = lessons.filter(replaces);
    // A lesson of a wider scope still holds for other people or repositories, so here it is only hidden.
    const archived = superseded.filter(
      (old) => SCOPES.indexOf(old.scope) <= SCOPES.indexOf(after.scope) && !isPendingOnly(project, old),
    );
    const settled = [after.id, ...superseded.map((old) => old.id)];
    const memory = loadContext(project).files.find(({ name }) => name === MEMORY);
    const hasLine = readPending(memory?.body ?? '', lessonId).some((entry) => settled.includes(entry.id));
    const unchanged =
      !hasLine && superseded.length === 0 && before?.path === after.path && renderLesson(before) === renderLesson(after);
    const backtest = inline ? undefined : vetGuard(project, before, after, request.force ?? false);
    const decision: Decision = { verb, lesson: after, unchanged, inline, superseded, backtest, commit: { state: 'none' } };

    const leftBehind = before && before.path !== after.path && !isPendingOnly(project, before) ? [before] : [];
    for (const lesson of [after, ...leftBehind, ...archived]) assertRewritable(lesson.path, lesson);
    if (hasLine && memory) assertNoSymlink(memory.path);
    // A decision that was cut short may have left the candidate behind.
    if (unchanged && !dryRun && after.scope !== 'personal') removeOutdatedRecord(project, after.id);
    if (unchanged || dryRun) return decision;

    const paths = [after, ...leftBehind, ...archived]
      .filter(({ scope, path }) => scope === 'team' && !isInside(project.store, path))
      .map(({ path }) => path);
    const incidental = hasLine && memory ? [memory.path] : [];
    // A personal lesson's words stay out of the team's history, even when its pending line has to be taken out of it.
    const published =
      paths.length > 0 || (verb === 'Reject' && after.kind !== 'preference') ? after : newLesson({ text: 'a personal lesson' });
    const decidedBy = paths.length + incidental.length > 0 && project.repository ? await gitAuthor(project.root) : undefined;
    markKnown(project, after.scope === 'team' ? [after.id] : []);
    const change = { paths, incidental, message: commitMessage(verb, published === after ? after.id : '', published, decidedBy) };
    const written = [after, ...leftBehind, ...archived].map(({ path }) => path);
    const earlier = snapshot([...written, ...incidental, lessonPath(project, 'personal', after.id)]);
    const commit = await commitChange(project, settings, change, () => {
      // The new home is written first, so that a crash leaves a lesson twice rather than nowhere.
      if (inline) editTextFile(after.path, (text) => addBullet(text, lessonLine(after)));
      else writeLesson(after.path, after);
      for (const old of archived)
        writeLesson(old.path, {
          ...current(project, old),
          status: 'archived',
          was: old.scope === 'personal' && old.status === 'active' ? 'personal' : undefined,
        });
      for (const path of incidental) editTextFile(path, (text) => removePending(text, settled, lessonId));
      for (const old of leftBehind) remove(old.path);
      if (after.scope !== 'personal') removeOutdatedRecord(project, after.id);
    });
    const ids = [after, ...archived.filter(({ path }) => !isInside(project.store, path))].map(({ id }) => id);
    for (const id of ids) carryDecision(project, id);
    const isInGit = commit.state === 'committed' || (commit.state === 'left' && commit.retried);
    const receipt = { before: earlier, after: snapshot(earlier.keys()), ids, change: isInGit ? change : undefined };
    return { ...decision, commit, receipt };
  });
}

function place(project: Project, id: string, base: LessonContent, { scope = 'team', ...changes }: Changes): Lesson {
  if (!/^[^\0/\\.][^\0/\\]{0,150}$/.test(id))
    throw failure(`"${id}" cannot name a file. Change the id in ${MEMORY}, or use "clawlike remember".`);
  const target = changes.target ? requireTarget(project, changes.target) : changes.target === '' ? undefined : base.target;
  return { problems: [], ...withChanges(base, changes), target, id, scope, path: lessonPath(project, scope, id) };
}

/** Read from the file, because the cached form has passed through JSON, which would turn a date into a string. */
function current(project: Project, lesson: Lesson): Lesson {
  return isPendingOnly(project, lesson) ? lesson : readLesson(project, lesson);
}

function removeOutdatedRecord(project: Project, id: string): void {
  const path = lessonPath(project, 'personal', id);
  const { status } = readLesson(project, { id, scope: 'personal', path });
  if (status === 'candidate' || status === 'rejected') remove(path);
}
