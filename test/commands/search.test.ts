import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { filesUnder } from '../support/faults.ts';
import { memory } from '../support/sandbox.ts';

const FILE = '.clawlike/sessions/44ded0a8-0000-4000-8000-000000000001.md';
const SESSION = `---
format: 1
started: 2026-03-14T12:00:00Z
branch: main
author: Teammate
files: [src/http.ts]
---
## Summary
Settled how the client copes with failures.

## User — 2026-03-14T12:00:00Z
How often should we retry?

## Assistant — 2026-03-14T12:00:05Z
Retry three times, with backoff.
Never use --force (a.b).

## User — 2026-03-14T12:01:00Z
Agreed.
`;

async function withSession(t) {
  const box = await memory(t);
  box.write(FILE, SESSION);
  return box;
}

const words = (line) => line.split(' ');

test('a result gives the date, author, summary, excerpt and place', async (t) => {
  const box = await withSession(t);
  const stdout = `44ded0a8  2026-03-14  claude  Teammate  main
  Settled how the client copes with failures.
  > assistant, turn 2: Retry three times, with backoff.
  ${FILE}:15

To read on: clawlike show SESSION --turns FROM-TO
`;
  assert.deepEqual(await box.clawlike(words('search what about retries and backoff')), { code: 0, stdout, stderr: '' });
});

test('a turn saved by Stop is found at once', async (t) => {
  const box = (await withSession(t)).useScripts();
  await box.fails(1, ['search', 'flamingo']);
  const chat = box.transcript();
  await chat.turn('name the service flamingo');
  assert.deepEqual(
    (await box.json(['search', 'flamingos'])).map(({ session }) => session),
    [chat.session],
  );
});

test('--fixed and --regex print what grep prints', async (t) => {
  const box = await withSession(t);
  for (const args of [
    ['-F', 'retry'],
    ['-F', '-i', 'retry'],
    ['-F', '--', '--force'],
    ['-F', '-C', '1', '## User'],
    ['-F', '-i', '-C', '3', 'retry'],
    ['-E', '^(Retry|Agreed)[ .]'],
    ['-E', '-i', 'r[[:alpha:]]+y\\b'],
    ['-E', '^$'],
  ])
    assert.equal(await box.ok(['search', ...args]), (await box.run('grep', ['-Hn', ...args, FILE])).stdout);
});

test('filters and --limit apply to --fixed too, and a cut is named', async (t) => {
  const box = await withSession(t);
  const filtered = await box.ok(words('search --fixed -i retry --role user --file ./src --author teammate'));
  assert.equal(filtered, `${FILE}:12:How often should we retry?\n`);
  await box.fails(1, words('search --fixed retry --since 2026-03-20'));
  await box.fails(1, words('search --fixed retry --branch other'));
  const { code, stdout, stderr } = await box.clawlike(words('search --fixed -i retry --limit 1'));
  assert.equal(code, 0);
  assertHolds(stdout + stderr, 'Stopped after 1 line');
  assertLacks(stdout + stderr, 'three times');
});

test('no match exits with 1, and is an empty array in JSON', async (t) => {
  const box = await withSession(t);
  for (const mode of ['-i', '--fixed', '--regex']) assert.equal(await box.fails(1, ['search', mode, 'zebra', '--json']), '[]\n');
});

test('wrong usage exits with 2', async (t) => {
  const box = await withSession(t);
  await box.fails(2, ['search', ' ']);
  for (const line of [
    'search',
    'search --regex (unclosed',
    'search --fixed --regex a',
    'search a -C 1',
    'search a --limit 0',
    'search a --role robot',
    'search a --since soon',
    'search a --since 2026-02 --until 2026-01',
    'show 44ded --turns 3-1',
    'show 44ded --turns 4',
  ])
    await box.fails(2, words(line));
});

test('a pattern that would backtrack for ever is answered', async (t) => {
  const box = (await memory(t)).useScripts();
  box.write(FILE, `${SESSION}${'0'.repeat(5_000)}!\n`);
  await box.fails(1, ['search', '--regex', '^(0+)+$']);
});

test("a teammate's text cannot drive the terminal", async (t) => {
  const box = await withSession(t);
  box.write('.clawlike/sessions/eve.md', '---\nauthor: "Eve\\e[2J"\n---\n## User\nwalrus \x1b]0;title\x07\x1b[31m\n');
  for (const line of ['search walrus', 'search --fixed walrus', 'show eve --all']) {
    const { code, stdout, stderr } = await box.clawlike(words(line));
    assert.equal(code, 0);
    assertLacks(stdout + stderr, '\x1b');
  }
});

test('matches are coloured when colour is asked for', async (t) => {
  const box = await withSession(t);
  assertHolds(await box.ok(['search', 'backoff'], { env: { FORCE_COLOR: '1' } }), 'with \x1b[1;31mbackoff\x1b[0m.');
});

test('show prints the summary, a range of turns, or everything', async (t) => {
  const box = await withSession(t);
  const summary = await box.ok(['show', '44ded']);
  assertHolds(summary, 'Settled how');
  assertLacks(summary, 'Agreed.');
  const range = await box.ok(['show', `${FILE}:15`, '--turns', '2-']);
  assertHolds(range, '## Assistant — 2026-03-14T12:00:05Z (turn 2)\nRetry three times');
  assertLacks(range, 'How often');
  const { turns } = await box.json(['show', '44ded', '--all']);
  assert.deepEqual(
    turns.map(({ role }) => role),
    ['user', 'assistant', 'user'],
  );
});

test('show refuses an unknown or ambiguous id, and a path outside the sessions', async (t) => {
  const box = await withSession(t);
  box.write('.clawlike/sessions/44ff.md', SESSION);
  assertHolds(await box.fails(1, ['show', '44']), 'starts 2 ids');
  await box.fails(1, ['show', '../context/MEMORY']);
  await box.fails(1, ['show', '.clawlike/context/MEMORY.md']);
});

test("a worktree uses the main checkout's index", async (t) => {
  const box = await withSession(t);
  const cwd = join(box.dir, 'tree');
  box.git(['worktree', 'add', '-q', cwd, '-b', 'topic']);
  await box.ok(['search', 'retry']);
  assertHolds(await box.ok(['search', 'retry'], { cwd }), '44ded0a8');
  assert.equal(filesUnder(join(box.home, '.cache')).filter((path) => path.endsWith('.segment')).length, 1);
});

test('filters with no query list their sessions', async (t) => {
  const box = await withSession(t);
  assertHolds(await box.ok(['search', '--file', 'src/http.ts']), '44ded0a8');
  await box.fails(1, ['search', '--author', 'nobody']);
  await box.fails(2, ['search']);
});

test('a printed path opens from the folder in which search ran', async (t) => {
  const box = await withSession(t);
  const cwd = join(box.repo, 'src');
  mkdirSync(cwd);
  assert.equal((await box.ok(['search', '-F', 'backoff'], { cwd })).split(':')[0], `../${FILE}`);
  assert.equal((await box.json(['search', 'backoff'], { cwd }))[0].path, `../${FILE}`);
});

test('as in grep, word edges match, a dash needs --, and an error is not taken for no match', async (t) => {
  const box = await withSession(t);
  assertHolds(await box.ok(['search', '-E', '\\<backoff\\>']), 'with backoff');
  await box.fails(1, ['search', '-E', '\\<ackoff']);
  assertHolds(await box.fails(2, ['search', '-F', '--force']), 'put -- before it');
  await box.fails(2, ['search', '-F', 'backoff'], { cwd: box.home });
});
