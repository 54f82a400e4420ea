import type { Facts } from '../facts.ts';
import { PARTS, type Part } from '../outline.ts';
import { type Cursor, nextNumber } from './bytes.ts';
import type { Card } from './card.ts';
import { formOf, PART_MARK, wordKey } from './format.ts';
import type { SegmentUse } from './plan.ts';

/** Where something occurs, by session number. Places count words from the start of the file, and are sorted. */
export interface Occurrences {
  /** The words that were found, as they are spelled. */
  forms: Set<string>;
  counts: Uint32Array;
  places(session: number): number[];
}

/** All segments as one. Its lists go by session number; a session that could not be read has no words. */
export interface Corpus {
  size: number;
  wordCounts: Uint32Array;
  starts: Float64Array;
  ends: Float64Array;
  /** The runs of places that count for less, for the sessions that have any. */
  lesser: Map<number, [from: number, to: number][]>;
  facts(session: number): Facts;
  /** Every form of a word, or those of them that are wanted. */
  find(stem: string, wanted?: (form: string) => boolean): Occurrences;
  /** The words that begin with `start`. */
  complete(start: string): Occurrences;
  card(session: number): Card | undefined;
}

/** One form of a word in one segment. Its lists go by the segment's own numbering of sessions. */
interface Postings {
  form: string;
  counts: number[];
  bytes: Buffer;
  /** Where each session's record starts, plus one. */
  records: number[];
}

/** No suffix rule changes a word's first letters. */
export const MIN_COMPLETED = 4;

/** With `only`, words in the other parts of a session do not count. */
export function corpusOf(usages: SegmentUse[], size: number, only?: Part): Corpus {
  const part = only && PARTS.indexOf(only);
  const [homes, entries, wordCounts] = [new Int32Array(size).fill(-1), new Uint32Array(size), new Uint32Array(size)];
  const [starts, ends] = [new Float64Array(size), new Float64Array(size)];
  const lesser: Corpus['lesser'] = new Map();
  usages.forEach(({ segment: { header }, numbers }, home) => {
    for (const [entry, runs] of header.lesser) lesser.set(numbers[entry] ?? -1, runs);
    for (let entry = 0; entry < numbers.length; entry++) {
      const session = numbers[entry] ?? -1;
      if (session === -1) continue;
      homes[session] = home;
      entries[session] = entry;
      wordCounts[session] = header.wordCounts[entry] ?? 0;
      starts[session] = header.starts[entry] ?? 0;
      ends[session] = header.ends[entry] ?? 0;
    }
  });

  const gather = (prefix: string, wanted: (form: string) => boolean): Postings[][] =>
    usages.map(({ segment, numbers }) =>
      segment.find(prefix, (key) => wanted(formOf(key))).map(({ key, bytes }) => tally(formOf(key), bytes, numbers, part)),
    );
  // A query looks each word up twice: for all its forms, and as typed.
  const gathered = new Map<string, Postings[][]>();
  const formsOf = (stem: string): Postings[][] => {
    const lists = gathered.get(stem) ?? gather(wordKey(stem, stem), () => true);
    gathered.set(stem, lists);
    return lists;
  };
  const occurrences = (lists: Postings[][]): Occurrences => {
    const counts = new Uint32Array(size);
    const forms = new Set<string>();
    usages.forEach(({ numbers }, home) => {
      for (const postings of lists[home] ?? [])
        if (addCounts(counts, postings.counts, numbers)) forms.add(postings.form.replace(PART_MARK, ''));
    });
    const places = (session: number): number[] => {
      let found: number[] = [];
      const inSegment = lists[homes[session] ?? -1] ?? [];
      for (let index = 0; index < inSegment.length; index++) {
        const { bytes, records } = inSegment[index] as Postings;
        const record = records[entries[session] ?? 0];
        if (record) found = merged(found, placesAt(bytes, record - 1, part));
      }
      return found;
    };
    return { forms, counts, places };
  };
  const segmentOf = (session: number): SegmentUse['segment'] | undefined => usages[homes[session] ?? -1]?.segment;

  return {
    size,
    wordCounts,
    starts,
    ends,
    lesser,
    facts: (session) => segmentOf(session)?.facts()[entries[session] ?? 0] ?? { agent: '', files: [] },
    find: (stem, wanted = () => true) => occurrences(formsOf(stem).map((list) => list.filter(({ form }) => wanted(form)))),
    complete: (start) => occurrences(gather(start.slice(0, MIN_COMPLETED), (form) => form.startsWith(start))),
    card: (session) => segmentOf(session)?.card(entries[session] ?? 0),
  };
}

/** Reads the counts, stepping over the places. */
function tally(form: string, bytes: Buffer, numbers: Int32Array, part: number | undefined): Postings {
  const counts = new Array<number>(numbers.length).fill(0);
  const records = counts.slice();
  for (const cursor: Cursor = { bytes, at: 0 }; cursor.at < bytes.length; ) {
    const start = cursor.at;
    const entry = nextNumber(cursor);
    const count = nextNumber(cursor);
    const length = nextNumber(cursor);
    cursor.at += length;
    if (numbers[entry] === -1) continue;
    records[entry] = start + 1;
    counts[entry] = part === undefined ? count : placesAt(bytes, start, part).length;
  }
  return { form, counts, bytes, records };
}

/** Says whether there was anything to add. */
function addCounts(totals: Uint32Array, counts: number[], numbers: Int32Array): boolean {
  let any = false;
  for (let entry = 0; entry < counts.length; entry++) {
    const count = counts[entry];
    if (!count) continue;
    const session = numbers[entry] ?? 0;
    totals[session] = (totals[session] ?? 0) + count;
    any = true;
  }
  return any;
}

function placesAt(bytes: Buffer, record: number, part: number | undefined): number[] {
  const cursor: Cursor = { bytes, at: record };
  nextNumber(cursor);
  nextNumber(cursor);
  const end = nextNumber(cursor) + cursor.at;
  const places: number[] = [];
  // `nextNumber` is written out: a phrase of common words decodes 100,000 places, mostly before V8 has inlined anything.
  for (let at = cursor.at, place = 0, value = 0, shift = 0; at < end; at++) {
    const byte = bytes[at] as number;
    value |= (byte & 127) << shift;
    shift += 7;
    if (byte > 127) continue;
    place += value >>> 2;
    if (part === undefined || part === (value & 3)) places.push(place);
    value = shift = 0;
  }
  return places;
}

function merged(some: number[], others: number[]): number[] {
  return some.length === 0 ? others : Array.from(new Uint32Array(some.concat(others)).sort());
}
