import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { RE2JS } from 're2js';
import { bytePattern } from '../../lib/search/byte-pattern.ts';
import { findInBytes } from '../../lib/search/grep.ts';
import { check, textOf } from '../support/property.ts';
import { memory } from '../support/sandbox.ts';

const ATOMS =
  String.raw`a b A é 日 😀 . . \d \w \W \s \S \D \b \B \. \- \t \n \pL ^ $ | ( (?: (?i) ) ) [ab] [^a] [^\s] [a-c-] [-a] [\w.] [^-a] [é] [[:alpha:]] [^[:digit:]] [[:punct:]] []a] [a\]] [\d-z] ] } { -`.split(
    ' ',
  );
const TIMES = ['', '', '', '', '*', '+', '?', '*?', '{2}', '{1,2}', '{,2}'];
const pattern = fc
  .array(fc.tuple(fc.constantFrom(' ', ...ATOMS), fc.constantFrom(...TIMES)), { minLength: 1, maxLength: 4 })
  .map((tokens) => tokens.flat().join(''));
const lines = fc.array(textOf([...'aabB1 -.]{\téà日😀_'], 5), { minLength: 1, maxLength: 12 });

test('a pattern finds the same lines in the bytes as RE2 does in the text', async () => {
  let compared = 0;
  const property = fc.property(pattern, fc.boolean(), lines, (source, ignoreCase, all) => {
    let re2 = RE2JS.compile('');
    try {
      re2 = RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    } catch {
      return;
    }
    const quick = bytePattern(source, ignoreCase);
    if (!quick) return;
    compared++;
    const { matching, lines: found } = findInBytes(Buffer.from(`${all.join('\n')}\n`), quick);
    assert.deepEqual(
      matching.map((line) => [line, found[line]]),
      [...all.entries()].filter(([, line]) => re2.test(line)),
    );
  });
  await check(property, 30);
  assert.ok(compared > 500, `${compared} patterns`);
});

test('a pattern that backtracks without end is finished by RE2', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/sessions/one.md', `## User\naab\n`);
  box.write('.clawlike/sessions/two.md', `## User\n${'a'.repeat(60)}\naaab\n`);
  const hits = await box.json(['search', '--regex', '^(a+)+b']);
  assert.deepEqual(
    hits.map(({ excerpt }) => excerpt),
    ['aab', 'aaab'],
  );
});
