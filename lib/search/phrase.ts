import { isStopWord, isUnspaced } from '../base/tokens.ts';
import type { Corpus, Occurrences } from './index/corpus.ts';
import type { Phrase } from './query.ts';
import { followedBy } from './sorted.ts';
import { searchStem } from './stem.ts';

/** Whether a session's file holds the text. */
export type HasText = (session: number, text: string) => boolean;

/** Finds words in a row, each in the form given, among `sessions`. */
export function findPhrase(corpus: Corpus, { words, text }: Phrase, sessions: number[], hasText: HasText): Occurrences {
  const known = new Map<string, Occurrences>();
  const begun = new Map<number, number[]>();
  let first: { offset: number; found: Occurrences } | undefined;
  let left = words.length > 0 || text !== undefined ? sessions : [];
  const places = (session: number): number[] => begun.get(session) ?? first?.found.places(session) ?? [];
  // Stop words have the longest postings, and the others mostly leave no session to look for them in.
  for (const stopWords of [false, true]) {
    const group = [...words.entries()].filter(([, word]) => isStopWord(word) === stopWords);
    for (const [, word] of group) {
      if (left.length === 0 || known.has(word)) continue;
      // A character at either end of a phrase in Chinese is half of a pair in the text.
      const found = corpus.find(searchStem(word), (form) => form === word || isUnspaced(word));
      known.set(word, found);
      left = left.filter((session) => found.counts[session]);
    }
    const rarestFirst = group
      .flatMap(([offset, word]) => {
        const found = known.get(word);
        return found ? { offset, found, count: found.counts[left[0] ?? 0] ?? 0 } : [];
      })
      .sort((a, b) => a.count - b.count);
    for (const word of rarestFirst) {
      first ??= word;
      const distance = word.offset - first.offset;
      if (distance === 0) continue;
      left = left.filter((session) => {
        const kept = followedBy(places(session), word.found.places(session), distance);
        return kept.length > 0 && begun.set(session, kept);
      });
    }
  }
  const counts = new Uint32Array(corpus.size);
  for (const session of text === undefined ? left : left.filter((candidate) => hasText(candidate, text))) {
    counts[session] = begun.get(session)?.length ?? first?.found.counts[session] ?? 1;
  }
  return { forms: new Set(words), counts, places: (session) => (counts[session] ? places(session) : []) };
}
