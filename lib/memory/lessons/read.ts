import { loadContext } from '../../context/files.ts';
import { findLesson, loadAllLessons } from '../../lessons/find.ts';
import { type Kind, type Lesson, type Scope, STATUSES, type Status } from '../../lessons/lesson.ts';
import type { Score } from '../../lessons/scores.ts';
import { loadScores, NO_SCORE, roundScore } from '../../lessons/scores.ts';
import { findStale } from '../../lessons/stale.ts';
import { findStandings, type Standing } from '../../lessons/standing.ts';
import { loadIndex } from '../../recall/load-index.ts';
import { listMutes, type Mute, readMuteCounts } from '../../recall/mutes.ts';
import type { RecalledLine } from '../../recall/recall-for-prompt.ts';
import { recallForPrompt } from '../../recall/recall-for-prompt.ts';
import type { Memory } from '../open.ts';

export interface ListedLesson extends Lesson, Score, Standing {
  /** Why it may be stale. */
  stale: string | undefined;
  /** Its mutes that are in force, in whichever session. */
  mutes: Mute[];
  timesMuted: number;
}

/** Every lesson, of every status. */
export async function listLessons({ project }: Memory): Promise<ListedLesson[]> {
  const lessons = loadAllLessons(project);
  const stale = new Map(Object.entries(await findStale(project, lessons)));
  const scores = loadScores(project);
  const [mutes, counts] = [listMutes(project), readMuteCounts(project)];
  const standingOf = findStandings(project, lessons);
  return lessons.map((lesson) => ({
    ...lesson,
    ...standingOf(lesson),
    ...roundScore(scores.get(lesson.id) ?? NO_SCORE),
    stale: stale.get(lesson.id),
    mutes: mutes.filter((mute) => mute.lesson === lesson.id),
    timesMuted: counts.get(lesson.id) ?? 0,
  }));
}

export interface LessonChoice {
  /** Those of every status. Otherwise, without `status`, the active ones and the candidates. */
  all?: boolean;
  stale?: boolean;
  status?: Status;
  scope?: Scope;
  kind?: Kind;
}

/** Candidates come first. */
export function chooseLessons(lessons: ListedLesson[], choice: LessonChoice): ListedLesson[] {
  const statuses: readonly Status[] = choice.status ? [choice.status] : choice.all ? STATUSES : ['active', 'candidate'];
  return lessons
    .filter(({ stale }) => !choice.stale || stale !== undefined)
    .filter(
      ({ status, scope, kind }) =>
        statuses.includes(status) && scope === (choice.scope ?? scope) && kind === (choice.kind ?? kind),
    )
    .sort((a, b) => Number(b.status === 'candidate') - Number(a.status === 'candidate'));
}

/** Every lesson, without asking git or the sessions about them. */
export const readLessons = ({ project }: Memory): Lesson[] => loadAllLessons(project);

/** By id, or by a prefix that only one id has. */
export const lookUpLesson = (memory: Memory, typed: string): Lesson => findLesson(readLessons(memory), typed);

/** The context files that a lesson can be loaded with. */
export function listTargets({ project }: Memory): { name: string; contract: string }[] {
  return loadContext(project).files.map(({ name, contract }) => ({ name, contract }));
}

/** What a prompt would bring up in a session that has been given nothing. */
export function recallLessons(
  { project, settings, cwd, actor }: Memory,
  text: string,
  maxCharacters?: number,
): Promise<RecalledLine[]> {
  const limited = { ...settings, 'recall.maxCharacters': maxCharacters ?? settings['recall.maxCharacters'] };
  return recallForPrompt(project, limited, loadIndex(project, 'full'), {
    text,
    cwd,
    session: actor.session?.id,
    isInContext: () => false,
  });
}

export { describeMute } from '../../recall/mutes.ts';
