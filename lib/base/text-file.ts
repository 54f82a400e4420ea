import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { failure } from './errors.ts';
import { assertNoSymlink, isInside, realPath, stat, writeAtomic } from './files.ts';
import { findRepository } from './repository.ts';
import { MEGABYTE } from './units.ts';

type Encoding = 'utf8' | 'utf16le' | 'utf16be';

/** What Windows-1252 has at 0x80 to 0x9F. Elsewhere it equals Latin-1. */
const WINDOWS_1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';
const UTF8_SEQUENCE_OR_BYTE =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;

/**
 * Reads a file that a person may have saved, in whatever encoding, as text with `\n` line ends.
 * With `within`, a symlink must lead to a file of the same type inside that folder.
 */
export function readTextFile(path: string, limit: number, within?: string): string {
  if (within !== undefined) assertStaysWithin(path, within);
  const stats = statSync(path);
  if (!stats.isFile()) throw failure('it is not a regular file');
  if (stats.size > limit) throw failure(`it is larger than the limit of ${limit / MEGABYTE} MB; split or shorten it`);
  const bytes = readFileSync(path);
  if (/^(?:fffe0000|0000feff)$/.test(bytes.toString('hex', 0, 4))) throw failure('it is saved as UTF-32; save it as UTF-8');
  return decodeText(bytes);
}

export function decodeText(bytes: Buffer): string {
  const isPlain = bytes[0] !== 0xef && !bytes.includes(0) && isUtf8(bytes);
  if (isPlain && !bytes.includes('\r')) return bytes.toString('utf8');
  const { encoding, raw } = unwrap(bytes);
  return (encoding === 'utf8' ? decodeBytes(raw) : raw).replace(/\r\n?/g, '\n');
}

/** Applies `edit` to a file's text. The encoding, the line ends and every untouched line keep their bytes. */
export function editTextFile(path: string, edit: (text: string) => string): boolean {
  assertNoSymlink(path);
  const bytes = stat(path) ? readFileSync(path) : Buffer.alloc(0);
  const before = decodeText(bytes);
  const after = edit(before);
  if (after !== before) writeAtomic(path, encodeLike(bytes, after), { drafts: draftsFor(path) });
  return after !== before;
}

/** A draft left among the memory's tracked files would be picked up by the user's next `git add -A`. */
function draftsFor(path: string): string | undefined {
  const repository = path.includes(`${sep}.clawlike${sep}`) ? findRepository(dirname(path)) : undefined;
  return repository && join(repository.commonDir, 'clawlike');
}

function encodeLike(original: Buffer, text: string): Buffer {
  const { encoding, mark, raw } = unwrap(original);
  const lineEnd = /\r\n|\n|\r/.exec(raw)?.[0] ?? '\n';
  const saved = new Map<string, string[]>();
  for (const line of raw.match(/[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g)?.reverse() ?? []) {
    const key = (encoding === 'utf8' ? decodeBytes(line) : line).replace(/\r\n?$/, '\n');
    const same = saved.get(key);
    if (same) same.push(line);
    else saved.set(key, [line]);
  }
  const singleByte = encoding === 'utf8' && !isUtf8(original) && decodeBytes(raw).length === raw.length;
  const encode = (line: string): string => (encoding === 'utf8' ? encodeBytes(line, singleByte) : line);
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const encoded = lines.map((line) => saved.get(line)?.pop() ?? encode(line.replace('\n', lineEnd)));
  // Where line ends are mixed, a CR and then an empty line's LF would read as one line end.
  const joined = encoded.map((line, index) => (line === '\n' && encoded[index - 1]?.endsWith('\r') ? '\r\n' : line)).join('');
  const body = Buffer.from(joined, encoding === 'utf8' ? 'latin1' : 'utf16le');
  return Buffer.concat([mark, encoding === 'utf16be' ? body.swap16() : body]);
}

/** Splits off the byte order mark. For UTF-8, `raw` holds one character for each byte. */
function unwrap(bytes: Buffer): { encoding: Encoding; mark: Buffer; raw: string } {
  const start = bytes.toString('latin1', 0, 3);
  const markLength = start === '\xef\xbb\xbf' ? 3 : /^(\xff\xfe|\xfe\xff)/.test(start) ? 2 : 0;
  const mark = bytes.subarray(0, markLength);
  const body = bytes.subarray(markLength);
  const bigEndian = start.startsWith('\xfe\xff') || (markLength === 0 && bytes[0] === 0 && bytes[1] !== 0);
  const littleEndian = start.startsWith('\xff\xfe') || (markLength === 0 && bytes[0] !== 0 && bytes[1] === 0);
  if (!bigEndian && !littleEndian) return { encoding: 'utf8', mark, raw: body.toString('latin1') };
  const units = Buffer.from(body.subarray(0, body.length - (body.length % 2)));
  return { encoding: bigEndian ? 'utf16be' : 'utf16le', mark, raw: (bigEndian ? units.swap16() : units).toString('utf16le') };
}

/** UTF-8, with any byte that is not part of a valid sequence read as Windows-1252. */
function decodeBytes(raw: string): string {
  const bytes = Buffer.from(raw, 'latin1');
  if (isUtf8(bytes)) return bytes.toString('utf8');
  return raw.replace(UTF8_SEQUENCE_OR_BYTE, (match) =>
    match.length > 1 ? Buffer.from(match, 'latin1').toString('utf8') : (WINDOWS_1252[match.charCodeAt(0) - 0x80] ?? match),
  );
}

function encodeBytes(text: string, singleByte: boolean): string {
  const asUtf8 = (part: string): string => Buffer.from(part).toString('latin1');
  if (!singleByte) return asUtf8(text);
  const bytes = text.replace(/[\u0100-\u{10ffff}]/gu, (character) =>
    WINDOWS_1252.includes(character) ? String.fromCharCode(0x80 + WINDOWS_1252.indexOf(character)) : asUtf8(character),
  );
  // Some runs of single bytes, such as those of "É™", would be read back as one UTF-8 character.
  return decodeBytes(bytes) === text ? bytes : asUtf8(text);
}

function assertStaysWithin(path: string, folder: string): void {
  const real = realPath(path);
  if (real === path) return;
  const sameType = real.endsWith(path.slice(path.lastIndexOf('.')));
  if (!sameType || !isInside(folder, real) || real.includes(`${sep}.git${sep}`)) {
    throw failure('it is a symlink that leaves the repository or leads to another type of file; replace it with a real file');
  }
}
