import { straightQuotes, unique } from '../base/text.ts';
import { eachWord, fold, isStopWord, MAX_WORD, words } from '../base/tokens.ts';
import { findDates, type NamedPeriod } from './query-dates.ts';
import { searchStem } from './stem.ts';

export interface Term {
  stem: string;
  word: string;
  /** It asks about a conversation, as "decide" or "talk" do, and says little of which one. */
  frames: boolean;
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

/** After a digit, a quotation mark means inches. */
const QUOTED = /(?<!\d)["“]([^"“”]*)["”]/g;
const FRAMING = new Set(
  `agree chat conclude conversation decide decision discuss done happen mention recall recap remember remind say session settle
  summarise summarize summary talk tell anything everything`
    .split(/\s+/)
    .map(searchStem),
);
/** These only frame a question that names a time and nothing else. */
const DOING = new Set('work go get look change finish stuff thing up show list earlier'.split(' ').map(searchStem));
const WHEN = /^(?:since|until|during|around|early|late|mid)$/;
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
  const asksNothing = (word: string): boolean =>
    isStopWord(word) || WHEN.test(word) || FRAMING.has(searchStem(word)) || DOING.has(searchStem(word));
  const onlyDate = periods.length > 0 && quoted.length === 0 && words(subject).every(asksNothing);
  const hasSubject = [...terms.keys()].some((stem) => !FRAMING.has(stem));
  return {
    terms: onlyDate ? [] : [...terms].map(([stem, word]) => ({ stem, word, frames: hasSubject && FRAMING.has(stem) })),
    required: quoted.map((inner) => phraseOf(inner, SYMBOL.test(inner))),
    literal: phraseOf(typed, SYMBOL.test(typed.replace(INCIDENTAL, ''))),
    periods,
    onlyDate,
  };
}

/** What a search with filters and no words asks for. */
export function anyTime(): Query {
  const periods = [{ start: 0, end: Number.POSITIVE_INFINITY, weight: 1 }];
  return { terms: [], required: [], literal: { words: [] }, periods, onlyDate: true };
}

/** Text in the form in which a phrase's `text` is looked for. */
export function comparable(text: string): string {
  return straightQuotes(fold(text)).replace(/\s{2,}|[^\S ]/g, ' ');
}

function phraseOf(text: string, hasSymbols: boolean): Phrase {
  const whole: string[] = [];
  eachWord(text, (word, isPart) => isPart || whole.push(word));
  return { words: whole, text: hasSymbols || whole.length === 0 || LONG_WORD.test(text) ? comparable(text) : undefined };
}
