import { addTo } from '../../base/group.ts';
import { compareText } from '../../base/text.ts';
import { findPairs } from '../../curation/pairs.ts';
import { findOverlaps, type Overlap } from '../../guards/overlaps.ts';
import { loadAllLessons } from '../../lessons/find.ts';
import type { Lesson } from '../../lessons/lesson.ts';
import { createdAt, isGuard, oldestFirst } from '../../lessons/lesson.ts';
import type { Score } from '../../lessons/scores.ts';
import { loadScores, NO_SCORE } from '../../lessons/scores.ts';
import { findStale } from '../../lessons/stale.ts';
import { findStandings, type Standing } from '../../lessons/standing.ts';
import { mutesSinceDecision, OFTEN_MUTED } from '../../recall/mutes.ts';
import type { Memory } from '../open.ts';

/** Every lesson: first those that need a decision, then the others, each the newest first. */
export async function loadEntries({ project }: Memory): Promise<Entry[]> {
  const lessons = loadAllLessons(project);
  const stale = new Map(Object.entries(await findStale(project, lessons)));
  const [scores, overlaps, timesMuted] = [loadScores(project), findOverlaps(lessons), mutesSinceDecision(project)];
  const opposed = findContradictions(lessons, overlaps);
  const standingOf = findStandings(project, lessons);
  const inUse = new Map(
    lessons.filter(({ status }) => status === 'active' || status === 'candidate').map((one) => [one.id, one]),
  );
  const replacedBy = ({ id, supersedes }: Lesson): Lesson[] => supersedes.flatMap((old) => (old !== id && inUse.get(old)) || []);
  const rank = (entry: Entry): number => {
    const need = needOf(entry);
    return need ? NEEDS.indexOf(need) : NEEDS.length;
  };

  return lessons
    .map(
      (lesson): Entry => ({
        lesson,
        score: scores.get(lesson.id) ?? NO_SCORE,
        stale: stale.get(lesson.id),
        standing: standingOf(lesson),
        contradicts: lesson.status === 'candidate' ? replacedBy(lesson) : (opposed.get(lesson.id) ?? []),
        overlaps: overlaps.filter(
          (overlap) => overlap.lesson === lesson || (overlap.kind === 'conflict' && overlap.other === lesson),
        ),
        oftenMuted:
          lesson.status === 'active' && isGuard(lesson) && timesMuted(lesson.id) >= OFTEN_MUTED ? timesMuted(lesson.id) : 0,
      }),
    )
    .sort((a, b) => rank(a) - rank(b) || createdAt(b.lesson) - createdAt(a.lesson) || compareText(a.lesson.id, b.lesson.id));
}

/** For each active lesson that has any, by id, the active lessons that say the opposite. */
function findContradictions(lessons: Lesson[], overlaps: Overlap[]): Map<string, Lesson[]> {
  const active = oldestFirst(lessons.filter(({ status }) => status === 'active'));
  const found = new Map<string, Lesson[]>();
  const pairs = [
    ...findPairs(active.map(({ text }) => text)).contradictions.map((pair) => pair.map((index) => active[index])),
    ...overlaps.flatMap(({ kind, lesson, other }) => (kind === 'conflict' ? [[lesson, other]] : [])),
  ];
  for (const [one, other] of pairs) {
    if (!one || !other || found.get(one.id)?.includes(other)) continue;
    addTo(found, one.id, other);
    addTo(found, other.id, one);
  }
  return found;
}

/** A lesson, with what a person needs to know to judge it. */
export interface Entry {
  lesson: Lesson;
  score: Score;
  stale: string | undefined;
  standing: Standing;
  /** The lessons that it would replace or, once it is active, that say the opposite. */
  contradicts: Lesson[];
  /** How its guards disagree with another's, or repeat an older one's. */
  overlaps: Overlap[];
  /** How often its guard has been muted since it was last decided on, if that is often. */
  oftenMuted: number;
}

export const repeatedBy = ({ overlaps }: Entry): Lesson[] =>
  overlaps.flatMap(({ kind, other }) => (kind === 'repeat' ? other : []));

/** In the order in which they are listed. */
export const NEEDS = ['candidate', 'contradiction', 'duplicate', 'stale', 'narrowing'] as const;

export type Need = (typeof NEEDS)[number];

export function needOf(entry: Entry): Need | undefined {
  const { lesson, stale, contradicts, oftenMuted } = entry;
  const needs = {
    candidate: lesson.status === 'candidate',
    contradiction: contradicts.length > 0,
    duplicate: repeatedBy(entry).length > 0,
    stale,
    narrowing: oftenMuted,
  };
  return NEEDS.find((need) => needs[need]);
}
