import { unique } from '../base/text.ts';
import { eachWord, fold, isStopWord, MAX_WORD, words } from '../base/tokens.ts';
import { findDates, type NamedPeriod } from './query-dates.ts';
import { searchStem } from './stem.ts';

export interface Term {
  stem: string;
  word: string;
}

export interface Phrase {
  words: string[];
  /** Set when the words do not say it all, as in `C++`. The index holds only words, so the file has to be read. */
  text?: string;
}

export interface Query {
  terms: Term[];
  /** What stood in quotes. */
  required: Phrase[];
  /** The whole query as typed, which counts for more where it is found. */
  literal: Phrase;
  periods: NamedPeriod[];
  /** It asks for a time and for nothing else. */
  onlyDate: boolean;
}

export const MAX_TERMS = 64;

const QUOTED = /["“]([^"“”]*)["”]/g;
const SYMBOL = /[!-/:-@[-`{-~\u2190-\u2bff\ud83c-\ud83e]/;
const LONG_WORD = new RegExp(`\\w{${MAX_WORD + 1}}`);
/** Punctuation that only joins two words or ends a clause. */
const INCIDENTAL = /(?<=\S)[?!.,;:](?=\s|$)|(?<=[^\s!-/:-@])[-_./':](?=[^\s!-/:-@])/g;

/** A query is only ever text: a pair of quotes is its one piece of syntax. */
export function parseQuery(text: string, now: number): Query {
  const quoted = [...text.matchAll(QUOTED)].map(([, inner = '']) => inner.trim()).filter(Boolean);
  const { periods, rest, subject } = findDates(text.replace(QUOTED, ' '), now);
  const meaningful = unique(words([rest, ...quoted].join(' '))).filter((word) => !isStopWord(word));
  const terms = new Map(meaningful.map((word) => [searchStem(word), word]));
  const typed = text.replace(QUOTED, '$1').trim() || text.trim();
  return {
    terms: [...terms].map(([stem, word]) => ({ stem, word })),
    required: quoted.map((inner) => phraseOf(inner, SYMBOL.test(inner))),
    literal: phraseOf(typed, SYMBOL.test(typed.replace(INCIDENTAL, ''))),
    periods,
    onlyDate: periods.length > 0 && quoted.length === 0 && words(subject).every(isStopWord),
  };
}

/** Text in the form in which a phrase's `text` is looked for. */
export function comparable(text: string): string {
  return fold(text).replace(/\s{2,}|[^\S ]/g, ' ');
}

function phraseOf(text: string, hasSymbols: boolean): Phrase {
  const whole: string[] = [];
  eachWord(text, (word, isPart) => isPart || whole.push(word));
  return { words: whole, text: hasSymbols || whole.length === 0 || LONG_WORD.test(text) ? comparable(text) : undefined };
}
