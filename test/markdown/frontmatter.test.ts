import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseDocument, renderDocument } from '../../lib/markdown/frontmatter.ts';
import { check, textOf } from '../support/property.ts';

const contractOf = (typed) => parseDocument(`---\n${typed}\n---\nBody`, { contract: 'prose' }).fields.contract;

for (const [typed, meant] of [
  ['contract: Notes on issue #12 and the #ops channel', 'Notes on issue #12 and the #ops channel'],
  ['contract: Lines that start with # are comments', 'Lines that start with # are comments'],
  ['contract: Hard rules    # keep it short', 'Hard rules'],
  ['contract: "Hard rules" # keep it short', 'Hard rules'],
  ['contract: Rules: hard ones', 'Rules: hard ones'],
  ['contract:\n  Rules: hard ones,\n  and #2', 'Rules: hard ones, and #2'],
  ['contract: >\n  Folded #1\n  text', 'Folded #1 text\n'],
  ['contract: |-\n\tIndented with a tab', 'Indented with a tab'],
  ['contract: "Never" means "never"', '"Never" means "never"'],
  ['contract: [draft] rules [v2]', '[draft] rules [v2]'],
  ['contract: &c and other entities', '&c and other entities'],
  ['contract: “Curly quotes”', 'Curly quotes'],
  ["contract: 'It''s quoted'", "It's quoted"],
  ['Contract:No space', 'No space'],
  ['contract：规则', '规则'],
  ['contract:\u00a0Hard space', 'Hard space'],
  ['  contract: Indented\n  globs: *.ts', 'Indented'],
  ['# a remark\ncontract: After it\n#another', 'After it'],
]) {
  test(`the contract ${JSON.stringify(typed)} is read as it was meant`, () => assert.equal(contractOf(typed), meant));
}

test('one invalid value does not cost the other keys', () => {
  const { fields } = parseDocument('---\nglobs: *.ts\nalwaysApply: false\nowner: {name: Ann}\n---\n');
  assert.deepEqual(fields, { globs: '*.ts', alwaysApply: false, owner: { name: 'Ann' } });
});

test('front matter that is not closed is read, and the fault is named', () => {
  const { fields, body, problem } = parseDocument('---\nstatus: disabled\n\nUse pnpm.\n');
  assert.deepEqual([fields, body], [{ status: 'disabled' }, '\nUse pnpm.\n']);
  assert.match(problem, /not closed/);
});

test('a key that is set twice is named', () => {
  assert.match(parseDocument('---\ncommands: a\ncommands: b\n---\n').problem, /"commands" is set twice/);
});

test('prose between two horizontal rules stays in the body', () => {
  const text = '---\nJust a sentence.\n---\nMore.';
  assert.deepEqual(parseDocument(text), { fields: {}, body: text });
});

test('JavaScript front matter is never run', () => {
  const { fields, problem } = parseDocument('---js\n{ contract: (globalThis.ranFrontMatter = "yes") }\n---\n');
  assert.deepEqual([fields, globalThis.ranFrontMatter], [{}, undefined]);
  assert.match(problem, /write YAML/);
});

test('aliases cannot make the fields much larger than the file', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  for (const block of [`a0: &a0 x\n${levels.join('\n')}`, `a: &a ${'x'.repeat(50_000)}\nb: [${Array(5000).fill('*a')}]`]) {
    assert.ok(JSON.stringify(parseDocument(`---\n${block}\n---\n`).fields).length < 5 * block.length);
  }
});

test('any fields and body come back from their rendering', () => {
  const text = textOf([...'#:"\'[]{},\\\n\t\b\f &*!|>', '---', 'null', '0755', '1e3', 'no', '2026-13-45T00:00:00Z', '\u2028']);
  const leaf = fc.oneof(text, fc.integer(), fc.boolean());
  const key = fc.stringMatching(/^[a-z][a-z_-]{0,8}$/);
  const record = (value) => fc.dictionary(key, value, { maxKeys: 4, noNullPrototype: true });
  check(
    fc.property(record(fc.oneof(leaf, fc.array(leaf), record(leaf))), text, (fields, body) => {
      assert.deepEqual(parseDocument(renderDocument(fields, body)), { fields, body });
    }),
    3,
  );
});
