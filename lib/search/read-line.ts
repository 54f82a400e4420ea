import { readFileSync } from 'node:fs';
import { decodeText } from '../base/encoding.ts';
import { assertNoSymlink } from '../base/files.ts';
import type { SessionFile } from '../sessions/store.ts';

/** One line of a file that has been indexed, counted from 0. Decoding is most of the cost of reading, so only it is decoded. */
export function readLine({ path }: SessionFile, line: number): string {
  assertNoSymlink(path);
  const bytes = readFileSync(path);
  const lineIn = (text: string): string => text.split('\n', line + 1)[line] ?? '';
  const isUtf16OrHasCr = bytes.includes(0) || bytes.includes('\r');
  return isUtf16OrHasCr ? lineIn(decodeText(bytes)) : decodeText(Buffer.from(lineIn(bytes.toString('latin1')), 'latin1'));
}
