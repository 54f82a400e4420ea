import { addTo, pastTotal } from '../base/group.ts';
import { CIRCUMSTANCES, type Examples, isOutright } from '../lessons/guard.ts';
import { isGuard, type Lesson, oldestFirst } from '../lessons/lesson.ts';
import { costOf } from '../lessons/trigger-problems.ts';
import { describeTriggers } from './describe.ts';
import { type Entry, entriesOf } from './entries.ts';
import { allExamples, tryExample } from './examples.ts';
import { allWays, pickLiteral } from './literals.ts';

/** In a conflict, `other` denies the line `example`, which `lesson` is written to allow. In a repeat, `other` is the older. */
export interface Overlap {
  kind: 'conflict' | 'repeat';
  lesson: Lesson;
  other: Lesson;
  example?: string;
}

/** Each pattern gives an example, which is tried on each pattern. Past this sum of squares the largest guards are left out. */
const MOST_WORK = 100_000;
/** Of the guards with one literal, each meets only the newest. */
const MOST_ALIKE = 64;

const circumstancesOf = (entry: Entry): string => JSON.stringify(CIRCUMSTANCES.map((key) => entry[key]));

/** Runs each active guard's examples through the others. With `only`, just the pairs which that lesson is in. */
export function findOverlaps(lessons: Lesson[], only?: string): Overlap[] {
  const active = lessons.filter((lesson) => lesson.status === 'active' && isGuard(lesson));
  const tooMany = new Set(pastTotal(active, (lesson) => (lesson.id === only ? 0 : costOf(lesson).patterns ** 2), MOST_WORK));
  const guards = oldestFirst(active.filter((lesson) => !tooMany.has(lesson)));
  const known = new Map<Lesson, Examples>();
  const examplesOf = (lesson: Lesson): Examples =>
    known.get(lesson) ?? (known.set(lesson, allExamples(lesson)).get(lesson) as Examples);
  const stopsAll = (one: Lesson, other: Lesson): boolean =>
    examplesOf(other).stop.length > 0 &&
    examplesOf(other).stop.every((line) => {
      const [own, theirs] = [tryExample(one, line), tryExample(other, line)];
      return own && theirs && circumstancesOf(own.entry) === circumstancesOf(theirs.entry);
    });
  const conflict = (lesson: Lesson, other: Lesson): Overlap[] => {
    // A narrow guard's examples show where it ends, and do not speak for what lies beyond.
    const allowsSome = entriesOf(lesson).some((entry) => entry.unless || entry.needs || entry.with || entry.unread);
    const example = (allowsSome || !stopsAll(other, lesson) ? examplesOf(lesson).pass : []).find((line) => {
      const found = tryExample(other, line);
      // Two guards that ask for different things before one command do not disagree.
      return found?.action === 'deny' && isOutright(found.entry);
    });
    return example === undefined ? [] : [{ kind: 'conflict', lesson, other, example }];
  };

  return neighbours(guards, only).flatMap(([earlier, later]): Overlap[] => {
    const [disagreement] = [...conflict(later, earlier), ...conflict(earlier, later)];
    if (disagreement) return [disagreement];
    const isSame =
      describeTriggers(earlier) === describeTriggers(later) || (stopsAll(earlier, later) && stopsAll(later, earlier));
    return isSame && earlier.base === later.base ? [{ kind: 'repeat', lesson: later, other: earlier }] : [];
  });
}

/** The pairs in which one's literal is among the other's words. No others can meet. */
function neighbours(guards: Lesson[], only: string | undefined): [Lesson, Lesson][] {
  const ways = guards.map(allWays);
  const uses = new Map<string, number>();
  for (const piece of ways.flat(2)) uses.set(piece, (uses.get(piece) ?? 0) + 1);
  const holders = new Map<string, number[]>();
  for (const [index, own] of ways.entries()) for (const pieces of own) addTo(holders, pickLiteral(pieces, uses), index);

  const pairs = new Map<string, [Lesson, Lesson]>();
  for (const [index, guard] of guards.entries()) {
    const words =
      JSON.stringify([ways[index], guard.guards, guard.unless, guard.examples])
        .toLowerCase()
        .match(/[\w.-]+/g) ?? [];
    const alike = (word: string): number[] => holders.get(word)?.slice(guard.id === only ? 0 : -MOST_ALIKE) ?? [];
    for (const other of new Set(['', ...words].flatMap(alike))) {
      const pair = [guards[Math.min(index, other)], guards[Math.max(index, other)]] as [Lesson, Lesson];
      if (other !== index && (!only || pair.some(({ id }) => id === only))) pairs.set(`${pair[0].id} ${pair[1].id}`, pair);
    }
  }
  return [...pairs.values()];
}
