import type { Lesson } from '../../lessons/lesson.ts';
import type { Score } from '../../lessons/scores.ts';

/** A lesson, with what a person needs to know to judge it. */
export interface Entry {
  lesson: Lesson;
  score: Score;
  stale: string | undefined;
  /** The lessons that it would replace or, once it is active, that say the opposite. */
  contradicts: Lesson[];
}

/** In the order in which they are listed. */
export const NEEDS = ['candidate', 'contradiction', 'stale'] as const;
export type Need = (typeof NEEDS)[number];

export function needOf({ lesson, stale, contradicts }: Entry): Need | undefined {
  if (lesson.status === 'candidate') return 'candidate';
  return contradicts.length > 0 ? 'contradiction' : stale ? 'stale' : undefined;
}
