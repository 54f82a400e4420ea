import { assertNoSymlink, isInside, remove } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { editTextFile } from '../base/text-file.ts';
import { loadContext, MEMORY } from '../context/files.ts';
import { addBullet, readPending, removePending } from '../context/pending.ts';
import { gitAuthor } from '../git/git.ts';
import { type CommitOutcome, commitChange } from '../git/waiting-commits.ts';
import type { Backtest } from '../guards/backtest.ts';
import { validateGuard } from '../guards/validate-guard.ts';
import { markKnown } from '../lessons/arrivals.ts';
import { isPendingOnly, loadAllLessons } from '../lessons/find.ts';
import { type Lesson, lessonId, lessonLine, newLesson, renderLesson, SCOPES } from '../lessons/lesson.ts';
import { assertRewritable, lessonPath, readLesson, writeLesson } from '../lessons/store.ts';
import { copyForWorktrees } from '../lessons/worktree-copies.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { commitMessage, type Verb } from './commit-message.ts';
import { type Receipt, snapshot } from './undo.ts';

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

export interface Plan {
  verb: Verb;
  before?: Lesson;
  after: Lesson;
  inline?: boolean;
}

export const lessonsLock = (project: Project): string => storePath(project, 'locks', 'lessons');

/** A plan, with all that follows from it. */
interface Effects extends Required<Omit<Plan, 'before'>> {
  superseded: Lesson[];
  /** Those of them whose files are rewritten. */
  archived: Lesson[];
  /** The lesson's file in its earlier scope. */
  leftBehind: Lesson[];
  /** MEMORY.md, if it has a pending line that this settles. */
  incidental: string[];
}

/** Makes a plan from the lessons as they stand, and writes and commits it, all under one lock. */
export function applyDecision(request: Request, makePlan: (lessons: Lesson[]) => Plan): Promise<Decision> {
  const { project, dryRun } = request;
  return withLock(lessonsLock(project), async () => {
    const lessons = loadAllLessons(project);
    const plan = makePlan(lessons);
    const effects = effectsOf(project, plan, lessons);
    const { verb, after, inline, superseded, archived, leftBehind, incidental } = effects;
    const { before } = plan;
    const unchanged =
      incidental.length + superseded.length === 0 && before?.path === after.path && renderLesson(before) === renderLesson(after);
    const backtest = inline ? undefined : validateGuard(project, before, after, request.force ?? false);
    const decision: Decision = { verb, lesson: after, unchanged, inline, superseded, backtest, commit: { state: 'none' } };

    for (const lesson of [after, ...leftBehind, ...archived]) assertRewritable(lesson.path, lesson);
    incidental.forEach(assertNoSymlink);
    // A decision that was cut short may have left the candidate behind.
    if (unchanged && !dryRun && after.scope !== 'personal') removeOutdatedRecord(project, after.id);
    return unchanged || dryRun ? decision : { ...decision, ...(await commitEffects(request, effects)) };
  });
}

function effectsOf(project: Project, { verb, before, after: planned, inline = false }: Plan, lessons: Lesson[]): Effects {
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
  const leftBehind = before && before.path !== after.path && !isPendingOnly(project, before) ? [before] : [];
  const settled = idsOf([after, ...superseded]);
  const memory = loadContext(project).files.find(({ name }) => name === MEMORY);
  const incidental = memory && readPending(memory.body, lessonId).some(({ id }) => settled.includes(id)) ? [memory.path] : [];
  return { verb, after, inline, superseded, archived, leftBehind, incidental };
}

async function commitEffects({ project, settings }: Request, effects: Effects): Promise<Pick<Decision, 'commit' | 'receipt'>> {
  const { verb, after, archived, leftBehind, incidental } = effects;
  const written = [after, ...leftBehind, ...archived];
  const isInBranch = ({ path }: Lesson): boolean => !isInside(project.store, path);
  const paths = written.filter((lesson) => lesson.scope === 'team' && isInBranch(lesson)).map(({ path }) => path);
  // A personal lesson's words stay out of the team's history, even when its pending line has to be taken out of it.
  const isPublic = paths.length > 0 || (verb === 'Reject' && after.kind !== 'preference');
  const published = isPublic ? after : newLesson({ text: 'a personal lesson' });
  const decidedBy = paths.length + incidental.length > 0 && project.repository ? await gitAuthor(project.root) : undefined;
  markKnown(project, after.scope === 'team' ? [after.id] : []);
  const change = { paths, incidental, message: commitMessage(verb, isPublic ? after.id : '', published, decidedBy) };
  const earlier = snapshot([...written.map(({ path }) => path), ...incidental, lessonPath(project, 'personal', after.id)]);
  const commit = await commitChange(project, settings, change, () => writeEffects(project, effects));
  const ids = idsOf([after, ...archived.filter(isInBranch)]);
  for (const id of ids) copyForWorktrees(project, id);
  const isInGit = commit.state === 'committed' || (commit.state === 'left' && commit.retried);
  return { commit, receipt: { before: earlier, after: snapshot(earlier.keys()), ids, change: isInGit ? change : undefined } };
}

/** The new home is written first, so that a crash leaves a lesson twice rather than nowhere. */
function writeEffects(project: Project, { after, inline, superseded, archived, leftBehind, incidental }: Effects): void {
  if (inline) editTextFile(after.path, (text) => addBullet(text, lessonLine(after)));
  else writeLesson(after.path, after);
  for (const old of archived) {
    const was = old.scope === 'personal' && old.status === 'active' ? 'personal' : undefined;
    writeLesson(old.path, { ...current(project, old), status: 'archived', was });
  }
  for (const path of incidental) editTextFile(path, (text) => removePending(text, idsOf([after, ...superseded]), lessonId));
  for (const old of leftBehind) remove(old.path);
  if (after.scope !== 'personal') removeOutdatedRecord(project, after.id);
}

const idsOf = (lessons: Lesson[]): string[] => lessons.map(({ id }) => id);

/** Read from the file, because the cached form has passed through JSON, which would turn a date into a string. */
export function current(project: Project, lesson: Lesson): Lesson {
  return isPendingOnly(project, lesson) ? lesson : readLesson(project, lesson);
}

function removeOutdatedRecord(project: Project, id: string): void {
  const path = lessonPath(project, 'personal', id);
  const { status } = readLesson(project, { id, scope: 'personal', path });
  if (status === 'candidate' || status === 'rejected') remove(path);
}
