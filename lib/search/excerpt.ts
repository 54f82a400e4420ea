import { head, oneLine } from '../base/text.ts';
import { isUnspaced, words } from '../base/tokens.ts';
import type { Evidence } from './passage.ts';
import type { Query } from './query.ts';
import { countUpTo } from './sorted.ts';

export type Range = [start: number, end: number];

export interface Excerpt {
  text: string;
  highlights: Range[];
}

interface Mark {
  start: number;
  end: number;
  term: string;
}

const LENGTH = 240;
const LEAD = 60;
const MAX_MARKS = 10_000;
/** Letters and digits of any script, near enough for a highlight: Unicode classes take milliseconds to compile. */
const RUN = /[A-Za-z0-9\u00c0-\u0dff\u1e00-\u1fff]+|[\u0e00-\u0e7f\u3040-\ud7a3\uff10-\uff9f]+/g;

/** The line that holds the most evidence, if any does. A sentence of twenty words can span several. */
export function bestLine(evidence: Evidence[], lineStarts: number[]): number | undefined {
  const weights = new Map<number, number>();
  for (const { weight, places } of evidence) {
    for (const line of new Set(places.map((place) => countUpTo(lineStarts, place) - 1))) {
      weights.set(line, (weights.get(line) ?? 0) + weight);
    }
  }
  return [...weights].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The stretch of a line that holds most of the words that matched. */
export function excerptOf(line: string, query: Query, forms: Set<string>): Excerpt {
  const text = oneLine(line);
  const marks = marksIn(text, query, forms);
  const from = text.length <= LENGTH ? 0 : startOf(text, densest(marks));
  const cut = head(text.slice(from), LENGTH);
  const kept = from + cut.length < text.length ? cut.replace(/ \S{0,20}$/, '') : cut;
  const opening = from > 0 ? '…' : '';
  const highlights: Range[] = [];
  for (const { start, end } of marks.filter((mark) => mark.start >= from && mark.end <= from + kept.length)) {
    const range: Range = [start - from + opening.length, end - from + opening.length];
    const last = highlights.at(-1);
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
    else highlights.push(range);
  }
  return { text: `${opening}${kept}${from + kept.length < text.length ? '…' : ''}`, highlights };
}

function marksIn(text: string, { required, literal }: Query, forms: Set<string>): Mark[] {
  const marks: Mark[] = [];
  const markAll = (term: string, within: string, offset: number): void => {
    for (let at = within.indexOf(term); at !== -1; at = within.indexOf(term, at + 1)) {
      marks.push({ start: offset + at, end: offset + at + term.length, term });
    }
  };
  for (const { 0: run, index } of text.matchAll(RUN)) {
    if (isUnspaced(run)) for (const form of forms) markAll(form, run, index);
    else for (const term of words(run)) if (forms.has(term)) marks.push({ start: index, end: index + run.length, term });
  }
  const lower = text.toLowerCase();
  for (const phrase of [literal, ...required]) {
    const typed = phrase.text ?? (phrase.words.length > 1 ? phrase.words.join(' ') : '');
    if (typed !== '' && lower.length === text.length) markAll(typed, lower, 0);
  }
  return marks.sort((a, b) => a.start - b.start);
}

/** Where the run of marks with the most distinct terms begins. */
function densest(marks: Mark[]): number {
  let best = { start: 0, terms: 0 };
  marks.slice(0, MAX_MARKS).forEach(({ start }, index) => {
    const near = marks.slice(index, index + 32).filter(({ end }) => end <= start + LENGTH - LEAD);
    const terms = Math.max(1, new Set(near.map(({ term }) => term)).size);
    if (terms > best.terms) best = { start, terms };
  });
  return best.start;
}

/** A little before `mark`, at the start of a word if there is one. */
function startOf(text: string, mark: number): number {
  const from = Math.min(mark - LEAD, text.length - LENGTH + 20);
  if (from <= 0) return 0;
  const space = text.slice(from - 1, Math.min(mark, from + 20)).indexOf(' ');
  return space === -1 ? head(text, from).length : from + space;
}
