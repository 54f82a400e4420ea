import { addTo, groupBy } from '../../base/group.ts';
import { unique } from '../../base/text.ts';
import type { LessonContent } from '../../lessons/lesson.ts';
import { allWays } from '../literals.ts';
import { firesOn, knowsErrorOf, type PastCall } from './replay.ts';

/** Returns a function that gives the calls on which a lesson fires. It tries only those that hold the lesson's literals. */
export function replayer(calls: PastCall[]): (lesson: LessonContent) => PastCall[] {
  const same = [...groupBy(calls, ({ tool, subject }) => `${tool} ${subject}`).values()];
  const failures = [
    ...groupBy(
      calls.filter(({ outcome }) => outcome === 'failed'),
      ({ tool, error }) => `${tool} ${error}`,
    ).values(),
  ];
  const order = new Map(calls.map((call, index) => [call, index]));
  const holders = new Map<string, PastCall[][]>();
  for (const group of same) {
    const text = `${group[0]?.tool} ${group[0]?.subject}`.replace(/["'\\]/g, '').toLowerCase();
    for (const word of unique(text.match(/[\w.-]+/g) ?? [])) addTo(holders, word, group);
  }
  const vocabulary = ` ${[...holders.keys()].join(' ')} `;
  const known = new Map<string, PastCall[][]>();
  const holding = (piece: string): PastCall[][] => {
    const groups = known.get(piece) ?? wordsWith(vocabulary, piece.toLowerCase()).flatMap((word) => holders.get(word) ?? []);
    known.set(piece, groups);
    return groups;
  };
  const fewest = (pieces: string[]): PastCall[][] =>
    pieces.map(holding).reduce((best, groups) => (groups.length < best.length ? groups : best), same);

  return (lesson) => {
    const likely = unique(allWays(lesson).flatMap(fewest));
    // An entry's conditions may hold for one of two calls that are alike.
    const groups =
      lesson.guards.length > 0
        ? likely
            .flat()
            .sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))
            .map((call) => [call])
        : likely;
    const caught = groups.filter(([call]) => call && firesOn(lesson, call));
    const failed = lesson.errors.length > 0 ? failures.filter(([call]) => call && knowsErrorOf(lesson, call)) : [];
    return unique([...caught, ...failed].flat());
  };
}

function wordsWith(vocabulary: string, piece: string): string[] {
  const found: string[] = [];
  for (let at = vocabulary.indexOf(piece); at !== -1; ) {
    const end = vocabulary.indexOf(' ', at);
    found.push(vocabulary.slice(vocabulary.lastIndexOf(' ', at) + 1, end));
    at = vocabulary.indexOf(piece, end);
  }
  return found;
}
