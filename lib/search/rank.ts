import { DAY } from '../base/units.ts';
import { type Corpus, MIN_COMPLETED, type Occurrences } from './index/corpus.ts';
import { bestPassages, type Evidence, type Passage } from './passage.ts';
import { findPhrase, type HasText } from './phrase.ts';
import { MAX_TERMS, type Query, type Term } from './query.ts';
import type { NamedPeriod } from './query-dates.ts';
import { followedBy } from './sorted.ts';

export interface Ranked {
  session: number;
  score: number;
  /** What to show: the quoted phrase, or else the matches in the best sentence. */
  evidence: Evidence[];
  literal: boolean;
}

export interface Ranking {
  best: Ranked[];
  /** How many sessions matched at all. */
  total: number;
  /** The words that matched, as the sessions spell them. */
  forms: Set<string>;
}

interface Feature extends Occurrences {
  /** Its rarity among sessions, and among passages. */
  inSessions: number;
  inPassages: number;
}

const K1 = 1.2;
const B = 0.75;
const PASSAGE_WORDS = 80;
const SENTENCE_WORDS = 20;
/** Two of the query's words count as a pair with up to two words between them. */
const PAIR_REACH = 3;
const WEIGHTS = { passage: 0.5, sentence: 0.5, pair: 0.5, literal: 1, completion: 0.5, framing: 0.2, date: 1 };
const NEAR_MISS = { weight: 0.7, halfAfter: 3 * DAY };
/** Passages are scored in this many sessions, or in twice as many as were asked for. */
const SHORTLIST = 30;
/** What a match is worth in a turn that was rewound, or that a script gave. */
const LESSER = 0.4;
const NO_PASSAGE: Passage = { score: 0, end: 0 };

/** Ranks `allowed` sessions: all by their counts of words, then the best of them by where those words stand. */
export function rank(corpus: Corpus, query: Query, allowed: number[], limit: number, hasText: HasText): Ranking {
  const words = corpus.wordCounts.reduce((sum, count) => sum + count, 0);
  const weigh = (occurrences: Occurrences, weight: number): Feature => featureOf(occurrences, weight, corpus.size, words);
  let sessions = allowed;
  const phrases = query.required.map((phrase) => {
    const found = findPhrase(corpus, phrase, sessions, hasText);
    sessions = sessions.filter((session) => found.counts[session]);
    return weigh(found, 1);
  });
  const terms = query.terms.slice(0, MAX_TERMS).map((term) => weigh(...findTerm(corpus, term)));
  const literal = weigh(findPhrase(corpus, query.literal, sessions, hasText), WEIGHTS.literal * Math.max(1, terms.length / 2));
  const features = [...terms, literal, ...phrases.slice(0, MAX_TERMS)];

  const { scores, reach } = scoreSessions(corpus, features, words / corpus.size);
  const near = (session: number, periods: NamedPeriod[]): number =>
    nearness(periods, corpus.starts[session] ?? 0, corpus.ends[session] ?? 0);
  const listed = query.onlyDate
    ? listedPeriods(query.periods, (one) => sessions.some((session) => near(session, [one]) === one.weight))
    : [];
  const isListed = (session: number): boolean => listed.some((one) => near(session, [one]) === one.weight);
  const matching = sessions.filter((session) => scores[session] !== 0 || (query.onlyDate && isListed(session)));
  const finalScore = (session: number, text: number): number => {
    if (query.periods.length === 0) return text;
    return query.onlyDate
      ? Number(isListed(session)) + text / (1 + text)
      : text * (1 + WEIGHTS.date * near(session, query.periods));
  };
  const promise = new Float64Array(corpus.size);
  matching.forEach((session) => {
    const isAllLesser = corpus.lesser.get(session)?.[0]?.[0] === 0;
    promise[session] = finalScore(session, ((scores[session] ?? 0) + (reach[session] ?? 0)) * (isAllLesser ? LESSER : 1));
  });
  const newer = (a: number, b: number): number => (corpus.ends[b] ?? 0) - (corpus.ends[a] ?? 0);
  const shortlist = highest(matching, promise, Math.max(SHORTLIST, 2 * limit), newer);
  const isLiteral = (session: number): boolean => literal.counts[session] !== 0;
  if (!shortlist.some(isLiteral)) shortlist.push(...highest(matching.filter(isLiteral), promise, 1, newer));

  const judge = (session: number, worth: number, skipped: [number, number][]): Ranked => {
    const counts = (place: number): boolean => !skipped.some(([from, to]) => from <= place && place < to);
    const kept = (places: number[]): number[] => (skipped.length === 0 ? places : places.filter(counts));
    const evidence = features.map(({ inPassages, places }) => ({ weight: inPassages, places: kept(places(session)) }));
    const found = evidence.reduce((sum, { weight, places }) => sum + (places.length > 0 ? weight : 0), 0);
    const share = skipped.length === 0 ? 1 : found / (reach[session] || 1);
    evidence.push(...pairsOf(evidence.slice(0, terms.length)));
    const [passage = NO_PASSAGE, sentence = NO_PASSAGE] = bestPassages(evidence, [PASSAGE_WORDS, SENTENCE_WORDS]);
    const text = share * (scores[session] ?? 0) + WEIGHTS.passage * passage.score + WEIGHTS.sentence * sentence.score;
    const quoted = phrases[0]?.places(session);
    return {
      session,
      score: finalScore(session, worth * text),
      evidence: quoted
        ? [{ weight: 1, places: quoted.slice(0, 1) }]
        : within(evidence, sentence.end - SENTENCE_WORDS, sentence.end),
      literal: isLiteral(session),
    };
  };
  const ranked = shortlist.map((session): Ranked => {
    const lesser = corpus.lesser.get(session);
    if (!lesser) return judge(session, 1, []);
    const [standing, all] = [judge(session, 1, lesser), judge(session, LESSER, [])];
    return standing.score > all.score ? standing : all;
  });
  ranked.sort((a, b) => b.score - a.score || newer(a.session, b.session));
  const forms = new Set((terms.length > 0 ? terms : [literal]).flatMap((feature) => [...feature.forms]));
  return { best: keepingLiteral(ranked, limit), total: matching.length, forms };
}

/** A word that no session holds may be the start of one, such as a short commit hash. */
function findTerm(corpus: Corpus, { stem, word, frames }: Term): [Occurrences, number] {
  const found = corpus.find(stem);
  if (frames) return [found, WEIGHTS.framing];
  return word.length < MIN_COMPLETED || found.counts.some(Boolean) ? [found, 1] : [corpus.complete(word), WEIGHTS.completion];
}

function featureOf(occurrences: Occurrences, weight: number, sessions: number, words: number): Feature {
  const { counts } = occurrences;
  let holding = 0;
  let total = 0;
  for (let session = 0; session < sessions; session++) {
    if (counts[session]) holding++;
    total += counts[session] ?? 0;
  }
  const passages = Math.max(sessions, words / PASSAGE_WORDS);
  // The index counts no passages. This is how many would hold the word if it were scattered at random.
  const passagesHolding = passages * (1 - Math.exp(-total / passages));
  return {
    ...occurrences,
    inSessions: weight * rarity(holding, sessions),
    inPassages: weight * rarity(passagesHolding, passages),
  };
}

function rarity(holding: number, all: number): number {
  return Math.log(1 + (all - holding + 0.5) / (holding + 0.5));
}

/** BM25, and as `reach` about what a session's passages could add to it. */
function scoreSessions(corpus: Corpus, features: Feature[], average: number): { scores: Float64Array; reach: Float64Array } {
  const [scores, reach] = [new Float64Array(corpus.size), new Float64Array(corpus.size)];
  const { wordCounts } = corpus;
  for (const { counts, inSessions, inPassages } of features) {
    counts.forEach((count, session) => {
      if (count === 0) return;
      const length = 1 - B + (B * (wordCounts[session] ?? 0)) / average;
      scores[session] = (scores[session] ?? 0) + (inSessions * count * (K1 + 1)) / (count + K1 * length);
      reach[session] = (reach[session] ?? 0) + inPassages;
    });
  }
  return { scores, reach };
}

function within(evidence: Evidence[], from: number, to: number): Evidence[] {
  return evidence.map(({ weight, places }) => ({ weight, places: followedBy(places, [to], 0, to - from) }));
}

function pairsOf(terms: Evidence[]): Evidence[] {
  return terms.flatMap((term, index) => {
    const next = terms[index + 1];
    if (!next) return [];
    return {
      weight: WEIGHTS.pair * Math.min(term.weight, next.weight),
      places: followedBy(term.places, next.places, 0, PAIR_REACH),
    };
  });
}

/** Those of the likeliest readings that hold a session or, failing that, the next one that does. */
function listedPeriods(periods: NamedPeriod[], holdsAny: (period: NamedPeriod) => boolean): NamedPeriod[] {
  const filled = periods.filter(holdsAny);
  const likeliest = filled.filter(({ weight }) => weight === 1);
  return likeliest.length > 0 ? likeliest : filled.slice(0, 1);
}

/** 1 inside a period, and less with each day outside it: people misremember, and talk of a thing after it happened. */
function nearness(periods: NamedPeriod[], start: number, end: number): number {
  let best = 0;
  for (const period of periods) {
    const gap = Math.max(0, period.start - end, start - period.end);
    best = Math.max(best, gap === 0 ? period.weight : (NEAR_MISS.weight * period.weight) / (1 + gap / NEAR_MISS.halfAfter));
  }
  return best;
}

/** Sorting thousands with a comparator is slow, so a typed sort finds the cut first. */
function highest(sessions: number[], scores: Float64Array, amount: number, tie: (a: number, b: number) => number): number[] {
  const cut = new Float64Array(sessions.map((session) => scores[session] ?? 0)).sort().at(-amount) ?? 0;
  const above = sessions.filter((session) => (scores[session] ?? 0) >= cut);
  return above.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || tie(a, b)).slice(0, amount);
}

/** If a session holds the query as typed, one such session is always shown. */
function keepingLiteral(ranked: Ranked[], limit: number): Ranked[] {
  const first = ranked.findIndex(({ literal }) => literal);
  return first < limit ? ranked.slice(0, limit) : [...ranked.slice(0, limit - 1), ...ranked.slice(first, first + 1)];
}
