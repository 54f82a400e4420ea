import { type Period, periodOf } from '../base/dates.ts';
import { DAY } from '../base/units.ts';

export interface NamedPeriod extends Period {
  /** How likely it is that this is the period meant, up to 1. */
  weight: number;
}

export interface Dated {
  periods: NamedPeriod[];
  /** The query without the words that only say when. */
  rest: string;
  /** The query without any date. */
  subject: string;
}

const MAX_WORDS = 6;
const EARLIER_YEARS = 10;
const PREPOSITION = /^(in|on|during|from|of|around|early|late|mid|since|before|after|until|by)$/i;
const RELATIVE = /\b(ago|last|past|this|today|yesterday)\b/i;

/** Finds the dates in a question, taking the longest reading at each word. */
export function findDates(text: string, now: number): Dated {
  const words = text.split(/\s+/);
  const periods: NamedPeriod[] = [];
  const rest: string[] = [];
  const subject: string[] = [];
  for (let index = 0; index < words.length; ) {
    const found = longestDate(words, index, now);
    const taken = words.slice(index, index + (found?.length ?? 1));
    // "March" or "2026-03-14" may also stand in the text, whereas "last week" there means some other week.
    if (!found || !RELATIVE.test(found.phrase)) rest.push(...taken);
    if (found) periods.push(...readings(found.phrase, found.period, words[index - 1] ?? '', now));
    else subject.push(...taken);
    index += taken.length;
  }
  return { periods, rest: rest.join(' '), subject: subject.join(' ') };
}

function longestDate(
  words: string[],
  index: number,
  now: number,
): { phrase: string; period: Period; length: number } | undefined {
  for (let length = Math.min(MAX_WORDS, words.length - index); length > 0; length--) {
    const phrase = words
      .slice(index, index + length)
      .join(' ')
      .replace(/^\(|(?:['’]s)?[?!.,;:)]{0,3}$/g, '');
    const period = phrase.length <= 40 ? periodOf(phrase, now) : undefined;
    if (period && readsAsDate(phrase, period, words[index - 1] ?? '')) return { phrase, period, length };
  }
  return undefined;
}

/** In a sentence, "may" is a verb, "2048" a size and "30 seconds" a timeout. */
function readsAsDate(phrase: string, { start, end }: Period, before: string): boolean {
  if (start === end) return /ago$|^\d{4}-/i.test(phrase);
  return /^(\d{4}|[a-z]{3}|this may)$/i.test(phrase) ? PREPOSITION.test(before) : true;
}

function readings(phrase: string, period: Period, before: string, now: number): NamedPeriod[] {
  const year = new Date(period.start).getFullYear();
  const earlier = Array.from({ length: EARLIER_YEARS }, (_, back) => periodOf(`${phrase} ${year - back - 1}`, now) ?? []).flat();
  if (/^since$/i.test(before)) return [{ start: period.start, end: now, weight: 1 }];
  if (/^after$/i.test(before)) {
    // Said in December, "after December" means the one that has ended.
    const ended = [period, ...earlier].find(({ end }) => end < now);
    return [{ start: ended ? ended.end + 1 : period.start, end: now, weight: 1 }];
  }
  if (/^(before|until)$/i.test(before))
    return [{ start: 0, end: /^until/i.test(before) ? period.end : period.start - 1, weight: 1 }];
  if (period.start === period.end) {
    // "Three weeks ago" is a guess, and a rougher one the further back it goes.
    const slack = /ago$/i.test(phrase) ? (now - period.start) / (/few|couple|several/i.test(phrase) ? 2 : 4) : DAY / 24;
    return [{ start: period.start - slack, end: period.end + slack, weight: 1 }];
  }
  return [{ ...period, weight: 1 }, ...earlier.map((other) => ({ ...other, weight: 0.7 }))];
}
