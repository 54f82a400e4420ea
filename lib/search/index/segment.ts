import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { Facts } from '../facts.ts';
import { countUpTo } from '../sorted.ts';
import { checksum, type Extent } from './bytes.ts';
import type { Card } from './card.ts';
import { type Block, FORMAT, type Header, TRAILER_BYTES } from './format.ts';

interface Entry {
  key: string;
  bytes: Buffer;
}

export interface Segment {
  /** Empty for one that exists only in memory. */
  path: string;
  header: Header;
  facts(): Facts[];
  card(entry: number): Card;
  /** The postings of the keys that start with `prefix` and are wanted. */
  find(prefix: string, wanted: (key: string) => boolean): Entry[];
  close(): void;
}

/** Checksums are tested as bytes are read, so this can come in the middle of a search. */
export class DamagedSegment extends Error {
  constructor(readonly path: string) {
    super(`${path} is damaged. Delete it, and search again.`);
  }
}

type Read = (offset: number, length: number) => Buffer;

/** Reads only the header. The file stays open, so a writer may delete it meanwhile. */
export function openSegment(path: string): Segment | undefined {
  let file: number | undefined;
  try {
    const opened = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    file = opened;
    const read: Read = (offset, length) => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(opened, bytes, 0, length, offset));
    };
    return segmentOver(path, fstatSync(opened).size, read, () => closeSync(opened));
  } catch {
    if (file !== undefined) closeSync(file);
    return undefined;
  }
}

export function segmentInMemory(bytes: Buffer): Segment {
  const read: Read = (offset, length) => bytes.subarray(offset, offset + length);
  return segmentOver('', bytes.length, read, () => {});
}

function segmentOver(path: string, size: number, read: Read, close: () => void): Segment {
  const checked = ([offset, length, sum]: Extent): Buffer => {
    const bytes = offset < 0 ? undefined : read(offset, length);
    if (!bytes || checksum(bytes) !== sum) throw new DamagedSegment(path);
    return bytes;
  };
  const json = <T>(extent: Extent): T => JSON.parse(checked(extent).toString()) as T;
  const trailer = read(size - TRAILER_BYTES, TRAILER_BYTES);
  if (trailer.readUInt32LE(8) !== FORMAT) throw new DamagedSegment(path);
  const header = json<Header>([size - TRAILER_BYTES - trailer.readUInt32LE(0), trailer.readUInt32LE(0), trailer.readUInt32LE(4)]);
  const descend = ({ leaf, keys, extents }: Block, prefix: string, wanted: (key: string) => boolean, found: Entry[]): Entry[] => {
    const end = countUpTo(keys, `${prefix}\uffff`);
    for (let at = Math.max(0, countUpTo(keys, prefix) - 1); at < end; at++) {
      const key = keys[at] ?? '';
      if (!leaf) descend(json<Block>(extentAt(extents, at)), prefix, wanted, found);
      else if (key.startsWith(prefix) && wanted(key)) found.push({ key, bytes: checked(extentAt(extents, at)) });
    }
    return found;
  };
  let facts: Facts[] | undefined;
  return {
    path,
    header,
    close,
    facts: () => (facts ??= json<Facts[]>(header.facts)),
    card: (entry) => json<Card>(extentAt(header.cards, entry)),
    find: (prefix, wanted) => descend(header.root, prefix, wanted, []),
  };
}

function extentAt(extents: number[], index: number): Extent {
  return extents.slice(3 * index, 3 * index + 3) as Extent;
}
