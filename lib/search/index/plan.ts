import { MEGABYTE } from '../../base/units.ts';
import type { SessionFile } from '../../sessions/store.ts';
import type { Segment } from './segment.ts';

/** The session files as they are now. A session's number is its place in these lists. */
export interface Listing {
  files: SessionFile[];
  stamps: number[];
  numbers: Map<string, number>;
}

export interface SegmentUse {
  segment: Segment;
  /** For each of the segment's sessions, its number in the listing, or -1 if the entry is out of date. */
  numbers: Int32Array;
  currentSize: number;
  holdsRemoved: boolean;
}

export interface Coverage {
  usages: SegmentUse[];
  missing: number[];
}

/** Of session text. It bounds the memory of a build, and the work of dropping one session. */
export const SEGMENT_SIZE = 8 * MEGABYTE;

/** An entry counts while its file's stamp is unchanged, so no other record has to be kept in step with the segments. */
export function coverageOf(segments: Segment[], listing: Listing): Coverage {
  const covered = new Uint8Array(listing.files.length);
  const usages = segments.map((segment) => {
    const { ids, stamps, sizes } = segment.header;
    const usage: SegmentUse = { segment, numbers: new Int32Array(ids.length).fill(-1), currentSize: 0, holdsRemoved: false };
    for (let entry = 0; entry < ids.length; entry++) {
      const number = listing.numbers.get(ids[entry] ?? '');
      if (number === undefined) usage.holdsRemoved = true;
      else if (!covered[number] && listing.stamps[number] === stamps[entry]) {
        covered[number] = 1;
        usage.numbers[entry] = number;
        usage.currentSize += 1 + (sizes[entry] ?? 0);
      }
    }
    return usage;
  });
  const missing: number[] = [];
  for (let number = covered.indexOf(0); number !== -1; number = covered.indexOf(0, number + 1)) missing.push(number);
  return { usages, missing };
}

/** The segments to delete, once their current sessions are indexed anew. That is also how small ones are merged. */
export function toRetire(usages: SegmentUse[], maxSmall: number): SegmentUse[] {
  const spent = ({ currentSize, holdsRemoved }: SegmentUse): boolean => currentSize === 0 || holdsRemoved;
  const small = usages.filter((usage) => !spent(usage) && usage.currentSize < SEGMENT_SIZE / 2);
  return [...usages.filter(spent), ...(small.length > maxSmall ? small : [])];
}
