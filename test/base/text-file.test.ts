import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { decodeText } from '../../lib/base/encoding.ts';
import { editTextFile, readTextFile } from '../../lib/base/text-file.ts';
import { MEGABYTE } from '../../lib/base/units.ts';
import { check, textOf } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';

const path = join(scratchFolder(), 'file.md');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => utf16(text),
  (text) => utf16(text).swap16(),
  (text) => utf16(`\ufeff${text}`),
  (text) => utf16(`\ufeff${text}`).swap16(),
  (text) => Buffer.from(text.replaceAll('€', '\x80'), 'latin1'),
];

test('an edit gives the bytes that the editor of the file would have saved', () => {
  const line = fc.array(fc.constantFrom('rule', 'café', '5 €', '-'), { maxLength: 3 }).map((words) => words.join(' '));
  const saving = fc.tuple(fc.constantFrom(...ENCODINGS), fc.constantFrom('\n', '\r\n', '\r'));
  check(
    fc.property(saving, fc.array(line), line, fc.nat(), ([encode, lineEnd], lines, added, place) => {
      const textFor = (some, end = '\n') => ['# Größe', ...some, ''].join(end);
      const edited = lines.toSpliced(place % (lines.length + 1), place % 2, added);
      writeFileSync(path, encode(textFor(lines, lineEnd)));
      assert.equal(readTextFile(path, MEGABYTE), textFor(lines));
      editTextFile(path, () => textFor(edited));
      assert.deepEqual(readFileSync(path), encode(textFor(edited, lineEnd)));
    }),
  );
});

test('whatever mix of encodings and line ends a file has, an edit reads back as it was made', () => {
  const bytes = fc.array(fc.constantFrom('a', '\n', '\r', '\r\n', '\xe9', '\xc3\xa9', '\xe0\x80\x80', '\x93'), { maxLength: 12 });
  const addition = textOf(['\n', 'É™', 'é', '規']).map((text) => text.replaceAll('\r', ''));
  check(
    fc.property(bytes, addition, fc.nat(12), (pieces, added, place) => {
      writeFileSync(path, Buffer.from(`# ${pieces.join('')}`, 'latin1'));
      const before = readTextFile(path, MEGABYTE);
      const after = before.slice(0, place + 2) + added + before.slice(place + 2);
      editTextFile(path, () => after);
      assert.equal(readTextFile(path, MEGABYTE), after);
    }),
    3,
  );
});

test('a stray Windows byte does not spoil the UTF-8 around it', () => {
  assert.equal(decodeText(Buffer.concat([Buffer.from('規則 '), Buffer.from([0x93, 0xe0, 0x80, 0x80])])), '規則 “à€€');
});

test('a UTF-32 file is refused with the way out', () => {
  writeFileSync(path, Buffer.from('fffe000061000000', 'hex'));
  assert.throws(() => readTextFile(path, MEGABYTE), /save it as UTF-8/);
});

test('every Windows-1252 byte is read and written back, the five unassigned ones too', () => {
  const line = Array.from({ length: 128 }, (_, index) => String.fromCharCode(0x80 + index)).join(' ');
  writeFileSync(path, Buffer.from(line, 'latin1'));
  assert.match(readTextFile(path, MEGABYTE), /^€ \u0081 ‚ ƒ .* Ÿ \u00a0 .* ÿ$/);
  editTextFile(path, (text) => `- ${text}`);
  assert.equal(readFileSync(path, 'latin1'), `- ${line}`);
});
