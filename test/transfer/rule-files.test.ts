import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convert, pieceKeys } from '../../lib/transfer/import/convert.ts';
import { readSource } from '../../lib/transfer/import/source.ts';
import { readStatements } from '../../lib/transfer/import/statements.ts';

const texts = (markdown) => readStatements(markdown).map(({ text }) => text);
const source = (path, text, more = {}) => readSource({ path, text, siblings: [], parentSiblings: [], ...more });
const converted = (path, text, setting = {}) =>
  convert(source(path, text), {
    label: path,
    personal: false,
    loadedByHost: false,
    hostPieces: new Set(),
    settledPieces: new Set(),
    ...setting,
  });
const manyRules = (amount) =>
  Array.from({ length: amount }, (_, index) => `- Keep table t${index} in schema s${index}.`).join('\n');

test('a wrapped bullet with bullets under it is one statement', () => {
  assert.deepEqual(
    texts('* Check **every** change\n  before a push:\n  * `make lint`\n  * `make test`\n* Keep `**/*.sql` files sorted.'),
    ['Check every change before a push: `make lint`; `make test`', 'Keep `**/*.sql` files sorted.'],
  );
});

test('a heading that forbids or limits stays with what is under it', () => {
  const markdown =
    '# Guide\n## Never\n- Push to the release branch\n## When deploying\n### Database\n- Drain the queue workers first\n## Style\n- Wrap lines at eighty columns';
  assert.deepEqual(texts(markdown), [
    'Never: Push to the release branch',
    'When deploying: Drain the queue workers first',
    'Wrap lines at eighty columns',
  ]);
});

test('words that announce a list or a command stay with it', () => {
  assert.deepEqual(texts('Start the API like this:\n\n    make dev\n\nDo not edit:\n- `dist/`\n- `schema.gen.ts`'), [
    'Start the API like this: `make dev`',
    'Do not edit: `dist/`; `schema.gen.ts`',
  ]);
  assert.deepEqual(texts('Never:\n- Change a migration that has been released to customers\n- Log tokens'), [
    'Never: Change a migration that has been released to customers',
    'Never: Log tokens',
  ]);
});

test('table rows, tagged rules, pasted bullets and one rule to a line are all read', () => {
  assert.deepEqual(texts('| Task | Command |\n|-|-|\n| Lint | `make lint` |'), ['Task: Lint; Command: `make lint`']);
  assert.deepEqual(texts('<rules>\n  - Store money as integer cents\n</rules>'), ['Store money as integer cents']);
  assert.deepEqual(texts('• Store money as cents\n• Keep all times in UTC'), ['Store money as cents', 'Keep all times in UTC']);
  assert.deepEqual(texts('Store money as cents.\nKeep all times in UTC.'), ['Store money as cents.', 'Keep all times in UTC.']);
  assert.deepEqual(texts('Store money as cents.\n\nThis avoids rounding.'), ['Store money as cents. This avoids rounding.']);
});

test("Cursor's globs become paths however they are typed", () => {
  for (const globs of [
    '*.ts,*.tsx',
    '*.ts, *.tsx',
    '*.{ts,tsx}',
    '"*.{ts, tsx}"',
    '["*.ts", "*.tsx"]',
    '\n  - "*.ts"\n  - *.tsx',
    '"*.ts", "*.tsx"',
  ]) {
    assert.deepEqual(
      source('a.mdc', `---\ndescription: Types: strict\nglobs: ${globs}\n---\nText`).paths,
      ['*.ts', '*.tsx'],
      globs,
    );
  }
});

test('a Cursor rule is always loaded only if it says so, or covers every file', () => {
  const always = (fields) => source('a.mdc', `---\n${fields}\n---\nText`).always;
  assert.deepEqual(
    ['alwaysApply: true\nglobs: *.go', 'globs: **/*', 'globs: *.go', 'description: Releases\nglobs:\nalwaysApply: false'].map(
      always,
    ),
    [true, true, false, false],
  );
});

test('a nested rule file is about its own folder', () => {
  assert.deepEqual(source('/r/app/[id]/AGENTS.md', 'Text', { subfolder: 'app/[id]' }).paths, ['app/\\[id\\]/**']);
  const rule = '---\nglobs: *.css, src/*.ts\n---\nText';
  assert.deepEqual(source('/r/web/.cursor/rules/a.mdc', rule, { subfolder: 'web/.cursor/rules' }).paths, [
    'web/**/*.css',
    'web/src/*.ts',
  ]);
  assert.deepEqual(source('/r/.cursor/rules/ui/a.mdc', rule, { subfolder: '.cursor/rules/ui' }).paths, ['*.css', 'src/*.ts']);
});

test('a renamed file is recognised by what it holds', () => {
  const formats = [
    '---\nglobs: *.go\n---\nText',
    '---\nname: x\nmetadata:\n  type: feedback\n---\nText',
    '# SOUL.md - Who You Are\nText',
    'Text',
  ];
  assert.deepEqual(
    formats.map((text) => source('/tmp/copy.txt', text).format),
    ['cursor', 'memory', 'openclaw', 'rules'],
  );
});

test("a memory topic's Why is the reason, and its How to apply is never lost", () => {
  const topic = (how) =>
    `---\ndescription: Fake clocks\ntype: feedback\n---\nUse the fake clock in tests.\n**Why:** CI is slow.\n\n**How to apply:** ${how}`;
  const [short, ...others] = converted('clock.md', topic('Call `freeze()` first.')).proposals;
  assert.deepEqual(
    [short.text, short.reason, others],
    ['Use the fake clock in tests. Call `freeze()` first.', 'CI is slow. (from clock.md)', []],
  );

  const steps = Array.from({ length: 40 }, (_, index) => `Advance timer number ${index} by hand.`);
  const long = converted('clock.md', topic(steps.join(' '))).proposals.map(({ text }) => text);
  assert.deepEqual(
    steps.filter((step) => !long.join().includes(step)),
    [],
  );
  assert.ok(long.slice(1).every((text) => text.startsWith('Fake clocks: ') && text.length <= 600));
});

test('a long file is kept whole: loaded if it always applies, and pointed to if not', () => {
  assert.equal(converted('AGENTS.md', manyRules(12)).as, 'candidates');
  assert.equal(converted('AGENTS.md', manyRules(13)).as, 'context');
  assert.equal(converted('AGENTS.md', 'Write handlers so:\n```js\nfunction a() {\n  b();\n}\n```').as, 'context');
  assert.equal(converted('a.mdc', `---\nglobs: *.sql\n---\n${manyRules(30)}`).as, 'pointer');
});

test('a personal file, or one that the host loads, never becomes a context file', () => {
  assert.equal(converted('CLAUDE.local.md', manyRules(30), { personal: true }).proposals.length, 30);
  const { proposals } = converted('CLAUDE.md', manyRules(30), { loadedByHost: true });
  assert.deepEqual([proposals.length, proposals.filter(({ target }) => target)], [30, []]);
});

test('what the host loads from another file is taken out, with its heading, and counted', () => {
  const hostPieces = new Set(pieceKeys('* Sign every release tag'));
  const { body, notes } = converted('AGENTS.md', `## Releases\n- Sign every release tag.\n\n## Data\n\n${manyRules(13)}`, {
    hostPieces,
  });
  assert.equal(body, `## Data\n\n${manyRules(13)}`);
  assert.deepEqual(notes, ['passed over: 1 passage that Claude Code loads from another file']);
});

test('a plain ban on a command comes with its guard', () => {
  const [{ guards }] = converted('AGENTS.md', '- Never run `git stash`.').proposals;
  assert.deepEqual(guards, [{ run: ['git stash'], action: 'deny' }]);
});

test('bullets pasted with no-break spaces are still bullets', () => {
  const { proposals } = converted('AGENTS.md', '-\u00a0Store money as cents\n-\u00a0Keep all times in UTC');
  assert.deepEqual(
    proposals.map(({ text }) => text),
    ['Store money as cents', 'Keep all times in UTC'],
  );
});

test('quotes nested without end do not overflow the stack', () => {
  assert.deepEqual(texts(`${'>'.repeat(100_000)} Store money as cents`), ['Store money as cents']);
});
