import { isUtf8 } from 'node:buffer';

/** Lines are cut before they are decoded, so that each can be written back as it was. */
interface Saved {
  encoding: 'utf8' | 'utf16le' | 'utf16be';
  mark: Buffer;
  /** One character for each code unit, which for UTF-8 is a byte. */
  raw: string;
}

/** A lead byte with as many bytes as it announces, or else one byte. */
const SEQUENCE = /[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf7][\x80-\xbf]{3}|[\x80-\xff]/g;

/** Node 20's `TextDecoder` reads Windows-1252 as Latin-1, and iconv-lite loses its five unassigned bytes. */
const windows1252 = (): typeof import('windows-1252') => require('windows-1252');

/** UTF-8, UTF-16 or Windows-1252, as text with `\n` line ends. */
export function decodeText(bytes: Buffer): string {
  if (isPlain(bytes)) return bytes.toString('utf8');
  const { encoding, raw } = unwrap(bytes);
  return (encoding === 'utf8' ? decodeBytes(raw) : raw).replace(/\r\n?/g, '\n');
}

const isPlain = (bytes: Buffer): boolean => bytes[0] !== 0xef && !bytes.includes(0) && !bytes.includes(0x0d) && isUtf8(bytes);

/** The same text as UTF-8. */
export const asUtf8 = (bytes: Buffer): Buffer => (isPlain(bytes) ? bytes : Buffer.from(decodeText(bytes)));

/** Encodes text as `original` was. A line that `original` has too keeps its bytes. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const { encoding, mark, raw } = unwrap(original);
  const lineEnd = /\r\n|\n|\r/.exec(raw)?.[0] ?? '\n';
  const saved = new Map<string, string[]>();
  for (const line of raw.match(/[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g)?.reverse() ?? []) {
    const key = (encoding === 'utf8' ? decodeBytes(line) : line).replace(/\r\n?$/, '\n');
    const same = saved.get(key);
    if (same) same.push(line);
    else saved.set(key, [line]);
  }
  const isWindows = encoding === 'utf8' && !isUtf8(original) && decodeBytes(raw).length === raw.length;
  const encode = (line: string): string => (isWindows ? toWindows1252(line) : encoding === 'utf8' ? toUtf8(line) : line);
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const encoded = lines.map((line) => saved.get(line)?.pop() ?? encode(line.replace('\n', lineEnd)));
  // Where line ends are mixed, a CR and then an empty line's LF would read as one line end.
  const joined = encoded.map((line, index) => (line === '\n' && encoded[index - 1]?.endsWith('\r') ? '\r\n' : line)).join('');
  const body = Buffer.from(joined, encoding === 'utf8' ? 'latin1' : 'utf16le');
  return Buffer.concat([mark, encoding === 'utf16be' ? body.swap16() : body]);
}

/** Without a byte order mark, UTF-16 shows in the zero byte of its first character. */
function unwrap(bytes: Buffer): Saved {
  const start = bytes.toString('latin1', 0, 3);
  const markLength = start === '\xef\xbb\xbf' ? 3 : /^(\xff\xfe|\xfe\xff)/.test(start) ? 2 : 0;
  const mark = bytes.subarray(0, markLength);
  const body = bytes.subarray(markLength);
  const bigEndian = start.startsWith('\xfe\xff') || (bytes[0] === 0 && bytes[1] !== 0);
  const littleEndian = start.startsWith('\xff\xfe') || (bytes[0] !== 0 && bytes[1] === 0);
  if (!bigEndian && !littleEndian) return { encoding: 'utf8', mark, raw: body.toString('latin1') };
  const units = Buffer.from(body.subarray(0, body.length - (body.length % 2)));
  return { encoding: bigEndian ? 'utf16be' : 'utf16le', mark, raw: (bigEndian ? units.swap16() : units).toString('utf16le') };
}

/** UTF-8, with any byte that is not part of a valid sequence read as Windows-1252. */
function decodeBytes(raw: string): string {
  const text = fromUtf8(raw);
  if (text !== undefined) return text;
  const { decode } = windows1252();
  return raw.replace(SEQUENCE, (bytes) => (bytes.length > 1 && fromUtf8(bytes)) || decode(bytes));
}

function fromUtf8(raw: string): string | undefined {
  const bytes = Buffer.from(raw, 'latin1');
  return isUtf8(bytes) ? bytes.toString('utf8') : undefined;
}

const toUtf8 = (text: string): string => Buffer.from(text).toString('latin1');

/** A character that Windows-1252 lacks is written as UTF-8. */
function toWindows1252(text: string): string {
  const { encode } = windows1252();
  const raw = text.replace(/[\u0100-\u{10ffff}]/gu, (character) => {
    const byte = String.fromCharCode(...encode(character, { mode: 'replacement' }));
    return byte.includes('\ufffd') ? toUtf8(character) : byte;
  });
  // Some runs of single bytes, such as those of "É™", would be read back as one UTF-8 character.
  return decodeBytes(raw) === text ? raw : toUtf8(text);
}
