import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { readRules } from '../support/guards.ts';
import { answering, useModel } from '../support/learning.ts';
import { contextOf, memory, PACKAGE } from '../support/sandbox.ts';

async function withLessons(t, lessons, ...flags) {
  const box = await memory(t, ...flags);
  for (const [id, text] of Object.entries(lessons)) box.write(`.clawlike/lessons/${id}.md`, text);
  return box;
}
const many = (make) => Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`a${n}`, make(n)]));
const recalled = async (box, text) => (await box.json(['recall', text])).map(({ id }) => id);

function caller(box, chat = box.transcript()) {
  const call = async (tool_name, tool_input, fields = {}) =>
    Array.from(
      contextOf(await box.hook('PreToolUse', chat, { tool_name, tool_input, ...fields })).matchAll(/\(lesson ([\w-]+)/g),
      ([, id]) => id,
    );
  const at = (path) => ({ file_path: join(box.repo, path), content: 'x' });
  return {
    run: (command, fields?) => call('Bash', { command }, fields),
    read: (path) => call('Read', at(path)),
    write: (path) => call('Write', at(path)),
  };
}

test('a chosen keyword counts however common it is', async (t) => {
  const box = await withLessons(t, {
    ...many((n) => `Job j${n} reads the last commit.`),
    why: '---\nkeywords: [commit]\n---\nSay why, not what.',
  });
  assert.deepEqual(await recalled(box, 'commit this'), ['why']);
});

test('folder names alone recall nothing, and the file does', async (t) => {
  const lessons = {
    one: 'Helpers in `cmd/zebra/quokka/` return errors.',
    two: '`cmd/zebra/quokka/hooks.go` is slow.',
    own: '`setup.go` asks no questions.',
  };
  const box = await withLessons(t, lessons);
  assert.deepEqual(await recalled(box, 'look at cmd/zebra/quokka/setup.go'), ['own']);
});

test('at least 60 of the 64 prompts that share a word recall their lesson', async (t) => {
  const rows = readRules(join(PACKAGE, 'test/fixtures/rules/recall-dev.jsonl'));
  const box = await withLessons(t, Object.fromEntries(rows.map(({ lesson }, n) => [`l${n}`, lesson])));
  let found = 0;
  for (const [n, { prompts }] of rows.entries()) found += Number((await recalled(box, prompts[0])).includes(`l${n}`));
  assert.ok(found >= 60, `${found}`);
});

test('a lesson about a path or an activity comes once, at the first call that shows it, through the scripts too', async (t) => {
  const box = await withLessons(t, {
    sql: '---\npaths: ["db/**/*.sql"]\n---\nKeep it reversible.',
    cited: '---\ncites: [src/pool.ts]\n---\nIt is shared by all workers.',
    ban: '---\npaths: [gen/]\naction: deny\n---\nHands off.',
    subject: 'Commit messages say why.',
    mention: 'The nightly job reads the last commit.',
    table: '---\nsituations: [writing a test]\n---\nUse tables of cases.',
    loaded: '---\nkeywords: [commit]\ntarget: AGENTS.md\n---\nSign everything.',
  });
  const past = new Date(Date.now() - 3_000);
  for (const folder of ['.clawlike/lessons', '.clawlike']) utimesSync(join(box.repo, folder), past, past);
  const { run, read, write } = caller(box);
  assert.deepEqual(await run('ls'), []);
  box.useHookScripts();
  assert.deepEqual([await read('db/v1/a.sql'), await write('db/v1/a.sql'), await read('gen/a.ts')], [['sql'], [], []]);
  assert.deepEqual([await run('cat src/pool.ts'), await write('src/pool.ts')], [['cited'], []]);
  assert.deepEqual([await run('git status'), await run('git add -A'), await run('git commit -m x')], [[], ['subject'], []]);
  assert.deepEqual([await write('src/a.ts'), await write('src/a.test.ts')], [[], ['table']]);
  assert.deepEqual(await run('git commit -m x', { agent_id: 'helper' }), ['subject']);
});

test('a lesson that a prompt has brought up, or that is muted, does not come with a call', async (t) => {
  const box = await withLessons(t, {
    why: '---\nkeywords: [commit]\n---\nSay why.',
    draft: 'When opening a PR, make it a draft.',
  });
  const chat = box.transcript();
  await box.hook('UserPromptSubmit', chat, { prompt: 'commit this' });
  await box.ok(['mute', 'draft']);
  assert.deepEqual(await caller(box, chat).run('git commit -m x && gh pr create'), []);
  await box.ok(['unmute', 'draft']);
  assert.deepEqual(await caller(box, chat).run('gh pr create'), ['draft']);
});

test('a lesson keeps its lines in recall, a denial and the envelope, and wrapped prose is joined', async (t) => {
  const box = await memory(t);
  const script = 'Reseed the quokka store:\n\n```sh\nmake down\nif true; then\n  make seed\nfi\n```';
  const lines = '\n\n  ```sh\n  make down\n  if true; then\n    make seed\n  fi\n  ```';
  const { id } = await box.json(['remember', script, '--run', 'seed-raw', '--action', 'deny']);
  await box.ok(['remember', 'The zebra job\nis slow.']);
  const prompted = contextOf(await box.hook('UserPromptSubmit', box.transcript(), { prompt: 'quokka zebra' }));
  assertHolds(prompted, `- Reseed the quokka store: (lesson ${id})${lines}`, 'The zebra job is slow.');
  const [{ hookSpecificOutput }] = await box.transcript().bash('seed-raw');
  assertHolds(
    hookSpecificOutput.permissionDecisionReason,
    `Stopped by project memory. Reseed the quokka store: (lesson ${id})${lines}`,
  );
  await box.ok(['edit', id, '--target', 'TOOLS.md']);
  assertHolds(await box.transcript().start(), `- Reseed the quokka store: (${id})${lines}`);
});

for (const mode of ['commit', 'side']) {
  test(`learn --keywords asks in batches with recent requests in view, and is one decision in ${mode} mode`, async (t) => {
    const lessons = Object.fromEntries(
      Array.from({ length: 35 }, (_, n) => [`l${n + 10}`, `---\nkeywords: [own${n}]\n---\nMind queue ${n}.\n`]),
    );
    const box = await withLessons(t, { ...lessons, loaded: '---\ntarget: AGENTS.md\n---\nAlways here.\n' }, '--lessons', mode);
    box.git(['add', '--all']);
    box.git(['commit', '--quiet', '-m', 'Add lessons']);
    await box.transcript().settledTurn('the container keeps getting OOMKilled');
    assert.match(await box.fails(1, ['learn', '--keywords']), /provider is "none"/);
    const written = Array.from({ length: 30 }, (_, n) => ({
      lesson: n + 1,
      keywords: [n === 0 ? 'oomkilled' : `word${n}`],
      situations: ['scaling'],
    }));
    const { requests } = await useModel(t, box, answering({ lessons: written }));
    assert.match(await box.ok(['learn', '--keywords', '--dry-run']), /^Would give keywords to 35 lessons, with 2 model calls/);
    assert.deepEqual((await box.json(['learn', '--keywords'], { env: { CLAWLIKE_DAILY_CALLS: '2' } })).left, 5);
    assertHolds(requests[0].text, 'keeps getting OOMKilled');
    assertLacks(requests[0].text, 'Always here');
    assert.deepEqual([await recalled(box, 'OOMKilled again'), await recalled(box, 'own0')], [['l10'], ['l10']]);
    assert.equal(box.git(['log', '-1', '--format=%s']), mode === 'side' ? 'Add lessons' : 'Edit: Add keywords to 30 lessons');
    assert.equal(box.git(['status', '--porcelain']), '');

    assert.equal((await box.json(['learn', '--keywords'])).lessons.length, 5);
    assert.match(await box.ok(['learn', '--keywords']), /Every lesson/);
    assert.equal(requests.length, 2);
    if (mode === 'side') assert.equal((await box.json(['publish', '--dry-run'])).lessons.length, 35);
  });
}
