import { crc32 } from 'node:zlib';

/** Where a run of bytes lies in a segment, and its checksum. */
export type Extent = [offset: number, length: number, sum: number];

/** CRC-32. zlib's is far quicker in a process that has just started, but Node 21 and early 22 lack it. */
export function checksum(bytes: Uint8Array): number {
  if (typeof crc32 === 'function') return crc32(bytes);
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (0xedb88320 & -(sum & 1));
  }
  return ~sum >>> 0;
}

export interface Cursor {
  bytes: Uint8Array;
  at: number;
}

/** Writes a number below 2^32 as LEB128: seven bits to a byte, lowest first. */
export function putNumber(cursor: Cursor, value: number): void {
  let rest = value;
  for (; rest > 127; rest >>>= 7) cursor.bytes[cursor.at++] = (rest & 127) | 128;
  cursor.bytes[cursor.at++] = rest;
}

/** Makes room for `length` more bytes. */
export function reserve(cursor: Cursor, length: number): void {
  if (cursor.at + length <= cursor.bytes.length) return;
  const larger = new Uint8Array(2 * (cursor.at + length));
  larger.set(cursor.bytes);
  cursor.bytes = larger;
}

export function nextNumber(cursor: Cursor): number {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    const byte = cursor.bytes[cursor.at++] ?? 0;
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
}
