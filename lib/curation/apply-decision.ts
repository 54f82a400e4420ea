import { assertNoSymlink, remove } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { editedBytes, readBytes } from '../base/text-file.ts';
import { loadContext, MEMORY } from '../context/files.ts';
import { addBullet, readPending, removePending } from '../context/pending.ts';
import { gitAuthor } from '../git/git.ts';
import type { Backtest, PastCalls } from '../guards/history/backtest.ts';
import { validateGuard } from '../guards/validate-guard.ts';
import { isPendingOnly, loadAllLessons } from '../lessons/find.ts';
import { lessonPath, lessonsLock } from '../lessons/folders.ts';
import { type Lesson, lessonId, lessonLine, renderLesson, SCOPES } from '../lessons/lesson.ts';
import { noteReplaced } from '../lessons/precedence.ts';
import { assertRewritable, readLesson, rereadLesson } from '../lessons/store.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { commitMessage, type Verb } from './commit-message.ts';
import { assertGuardsKept } from './keep-guards.ts';
import { type Change, type Recorded, recordChange, type Snapshot } from './record.ts';
import { type Receipt, snapshot } from './undo.ts';

export interface Request {
  project: Project;
  settings: Settings;
  dryRun?: boolean;
  /** Take a guard even though it would stop a large share of ordinary work. */
  force?: boolean;
  /** Refuse to weaken a guard that stops calls. */
  keepGuards?: boolean;
  /** For a backtest, where the caller has read them already. */
  history?: PastCalls;
}

export interface Decision extends Recorded {
  verb: Verb;
  lesson: Lesson;
  /** It was already so, and nothing was written. */
  unchanged: boolean;
  /** The lesson was written as a bullet in its target, and has no file. */
  inline: boolean;
  superseded: Lesson[];
  /** Set when a guard becomes active or changes. */
  backtest?: Backtest;
  /** Set when something was written. */
  receipt?: Receipt;
}

export interface Plan {
  verb: Verb;
  before?: Lesson;
  after: Lesson;
  inline?: boolean;
}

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
    if (request.keepGuards) assertGuardsKept(before, after, superseded);
    const unchanged =
      incidental.length + superseded.length === 0 && before?.path === after.path && renderLesson(before) === renderLesson(after);
    const backtest = inline ? undefined : validateGuard(project, before, after, request);
    const decision: Decision = {
      verb,
      lesson: after,
      unchanged,
      inline,
      superseded,
      backtest,
      commit: { state: 'none' },
      waits: false,
    };

    for (const lesson of [after, ...leftBehind, ...archived]) assertRewritable(lesson.path, lesson);
    incidental.forEach(assertNoSymlink);
    // A decision that was cut short may have left the candidate behind.
    if (unchanged && !dryRun) outdatedRecord(project, after).forEach(remove);
    if (unchanged || dryRun) return decision;
    noteReplaced(project, after, superseded);
    return { ...decision, ...(await recordEffects(project, effects)) };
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
    // If it named a global lesson before and that is still in force, the name came with the project.
    !(old.scope === 'global' && before?.status === 'active' && before.supersedes.includes(old.id)) &&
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

async function recordEffects(project: Project, effects: Effects): Promise<Recorded & Pick<Decision, 'receipt'>> {
  const { verb, after, superseded, leftBehind, incidental } = effects;
  const files = filesAfter(project, effects);
  const settled = (bytes: Buffer): Buffer =>
    editedBytes(bytes, (text) => removePending(text, idsOf([after, ...superseded]), lessonId));
  const pending: Snapshot = new Map(incidental.map((path) => [path, settled(files.get(path) ?? bytesAt(path))]));
  for (const [path, bytes] of pending) if (files.has(path)) files.set(path, bytes);

  const isShared = [after, ...leftBehind].some(({ scope }) => scope === 'team');
  const decidedBy = isShared && project.repository ? await gitAuthor(project.root) : undefined;
  const change: Change = {
    files,
    pending: pending.size > 0 ? { files: pending, of: { verb: verb === 'Reject' ? verb : 'Settle', id: after.id } } : undefined,
    message: isShared ? commitMessage(verb, after.id, after, decidedBy) : '',
  };
  const before = snapshot(project, [...files.keys(), ...pending.keys()]);
  const recorded = await recordChange(project, change);
  const noCommit = recorded.commit.state === 'left' && !recorded.commit.retried;
  return { ...recorded, receipt: { before, after: snapshot(project, before.keys()), change: { ...change, noCommit } } };
}

function filesAfter(project: Project, { after, inline, archived, leftBehind }: Effects): Snapshot {
  const rewritten = (lesson: Lesson): [string, Buffer] => [
    lesson.path,
    editedBytes(bytesAt(lesson.path), () => renderLesson(lesson)),
  ];
  const archive = (old: Lesson): Lesson => ({
    ...current(project, old),
    status: 'archived',
    was: old.scope === 'personal' && old.status === 'active' ? 'personal' : undefined,
  });
  return new Map<string, Buffer | undefined>([
    inline ? [after.path, editedBytes(bytesAt(after.path), (text) => addBullet(text, lessonLine(after)))] : rewritten(after),
    ...archived.map(archive).map(rewritten),
    ...[...leftBehind.map(({ path }) => path), ...outdatedRecord(project, after)].map((path) => [path, undefined] as const),
  ]);
}

const bytesAt = (path: string): Buffer => readBytes(path) ?? Buffer.alloc(0);
const idsOf = (lessons: Lesson[]): string[] => lessons.map(({ id }) => id);

export const current = (project: Project, lesson: Lesson): Lesson =>
  isPendingOnly(project, lesson) ? lesson : rereadLesson(project, lesson);

/** The personal candidate or rejection of a lesson that now has a wider scope. */
function outdatedRecord(project: Project, { id, scope }: Lesson): string[] {
  const path = lessonPath(project, 'personal', id);
  const { status } = readLesson(project, { id, scope: 'personal', path });
  return scope !== 'personal' && (status === 'candidate' || status === 'rejected') ? [path] : [];
}
