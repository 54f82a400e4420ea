import type { Extent } from './bytes.ts';

// The index is a folder of segments. A segment is written once, covers some sessions, and describes itself:
//
//   postings     for each key and session: the session's number, how many places, their length in bytes, the places
//   blocks       JSON: the sorted keys, as a tree of `Block`s
//   facts        JSON: agent, branch, author and files of each session
//   cards        JSON: a `Card` for each session
//   header       JSON: `Header`
//   trailer      the header's length, its checksum, and `FORMAT`, four bytes each
//
// A place is the distance in words from the previous one, times four, plus the index of its part in `PARTS`.

/** Raise it when the layout, the tokenizer or the stems change. Segments of any other format are rebuilt. */
export const FORMAT = 5;
export const TRAILER_BYTES = 12;

/** The lists about sessions are parallel, since that parses several times faster than an object for each. */
export interface Header {
  ids: string[];
  stamps: number[];
  /** Of the text, in characters. */
  sizes: number[];
  wordCounts: number[];
  starts: number[];
  ends: number[];
  /** The runs of places that count for less, of the few sessions that have any. */
  lesser: [session: number, runs: [from: number, to: number][]][];
  facts: Extent;
  /** Extents, three numbers for each. */
  cards: number[];
  root: Block;
}

/** A node in the tree of keys. A leaf leads to postings, any other to the blocks that start with its keys. */
export interface Block {
  leaf: boolean;
  keys: string[];
  /** Three numbers for each key. */
  extents: number[];
}

/** Marks a part of an identifier or of a pair of characters, which shares the place of the whole. */
export const PART_MARK = '+';

/** The stem comes first, so that the forms of a word are neighbours and each is still told apart. */
export const wordKey = (stem: string, form: string): string => `${stem} ${form === stem ? '' : form}`;

export function formOf(key: string): string {
  const gap = key.indexOf(' ');
  return key.slice(gap + 1) || key.slice(0, gap);
}
