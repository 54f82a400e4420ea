import { isRecord } from '../base/json.ts';
import { clip } from '../base/text.ts';

// A result stays under 20,000 bytes of JSON. Hosts cut a longer one wherever they please, or put it in a file.

/** The rest is for the notes. */
export const ROOM = 17_000;
const NOTES_ROOM = 2_500;

export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** As many whole items from the start as there is room for. */
export function firstThatFit<T>(items: Iterable<T>, room: number = ROOM): T[] {
  const kept: T[] = [];
  let left = room;
  for (const item of items) {
    left -= sizeOf(item) + 1;
    if (left < 0) break;
    kept.push(item);
  }
  return kept;
}

/** The same, where no item may crowd out the others. */
export function shortenedToFit<T>(items: Iterable<T>): T[] {
  function* each(): Generator<T> {
    for (const item of items) yield shortened(item, ROOM / 3);
  }
  return firstThatFit(each());
}

export const shortenedNotes = (notes: string[]): string[] => shortened(notes, NOTES_ROOM);

/** Cuts the longest texts, which then end in "…", and the longest lists, until the value fits. */
export function shortened<T>(value: T, room: number): T {
  let result = value;
  for (let length = Math.floor(room); length >= 24 && sizeOf(result) > room; length = Math.floor(length * 0.8))
    result = cut(value, length) as T;
  return result;
}

function cut(value: unknown, length: number): unknown {
  const most = Math.floor(length / 12);
  if (typeof value === 'string') return clip(value, length);
  if (Array.isArray(value)) return value.slice(0, most).map((item) => cut(item, length));
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cut(inner, length)])) : value;
}
