import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readNumbers } from '../../lib/commands/confirm.ts';
import { agentIn, checkOf } from '../support/guards.ts';
import { answering, useModel } from '../support/learning.ts';
import { memory } from '../support/sandbox.ts';

const RULES = `# Notes

The API is written in Go.

## Git

- Keep functions short.
- Never use
  \`git add -A\`.
- Use pnpm, never npm.

## Forbidden

- \`git stash\`
`;

async function withRules(t, files = { 'CLAUDE.md': RULES }) {
  const box = await memory(t, '--lessons', 'side');
  const commit = (changed) => {
    for (const [path, text] of Object.entries(changed)) box.write(path, text);
    box.git(['add', '--all']);
    box.git(['commit', '--quiet', '-m', 'Write rules']);
  };
  commit(files);
  return { box, commit };
}

const offered = async (box, ...flags) =>
  (await box.json(['enforce', ...flags])).guards.map(({ place, sentence }) => `${place} ${sentence}`);

test('the preview leads with what past sessions broke, and changes nothing without --yes', async (t) => {
  const { box } = await withRules(t);
  const agent = agentIn(box);
  for (const line of ['npm i', 'npm test', 'git stash', 'ls']) await agent.run(line);
  await agent.finish();
  await box.sync();
  const preview = await box.ok(['enforce']);
  assert.match(
    preview,
    /^3 rules can be checked\. In 1 past session the agent broke 2 of them, 3 times in all\.\n\n 1\. Broken 2 times: Use pnpm, never npm\./,
  );
  assert.deepEqual(await offered(box), [
    'CLAUDE.md:10 deny `npm`',
    'CLAUDE.md:14 deny `git stash`',
    'CLAUDE.md:8 deny `git add -A`',
  ]);
  assert.deepEqual(await box.lessons('id'), []);
});

test('accepted guards stop calls, and leave the files, the envelope, recall and exports as they were', async (t) => {
  const { box } = await withRules(t);
  const envelope = await box.transcript().start();
  await box.ok(['enforce', '--yes']);
  assert.match(await agentIn(box).run('git add -A'), /Never use `git add -A`/);
  assert.equal(box.git(['status', '--porcelain']), '');
  assert.equal(await box.transcript().start(), envelope);
  assert.deepEqual(await box.json(['recall', 'Should I use pnpm or npm?']), []);
  await box.ok(['export', 'AGENTS.md', '--dry-run']).then((said) => assert.doesNotMatch(said, /3 lessons/));
  assert.deepEqual((await box.lessons('cites')).flat().sort(), ['CLAUDE.md:10', 'CLAUDE.md:14', 'CLAUDE.md:8']);
  assert.deepEqual(await offered(box), []);
});

test('a guard goes stale with its line and not with its file, and the next run replaces it', async (t) => {
  const { box, commit } = await withRules(t);
  await box.ok(['enforce', '--yes']);
  commit({
    'CLAUDE.md':
      '\ufeff* Never use `git add -A`.\r\n* Use pnpm, never npm. Except in `docs/`.\r\n* Never use yarn.\r\n\r\n### Allowed\r\n\r\n* `git stash`\r\n',
  });
  assert.deepEqual(await box.lessons('text', ['--stale']), ['Use pnpm, never npm.']);
  const { guards, outdated } = await box.json(['enforce', '--yes']);
  assert.deepEqual(outdated.map(({ text, retired }) => [text, retired]).sort(), [
    ['Forbidden: `git stash`', true],
    ['Use pnpm, never npm.', true],
  ]);
  assert.deepEqual(
    guards.map(({ sentence }) => sentence),
    ['deny `yarn`'],
  );
  const agent = agentIn(box);
  assert.deepEqual([await agent.run('npm i'), await agent.run('git stash')], [undefined, undefined]);

  commit({ 'CLAUDE.md': RULES });
  await box.ok(['enforce', '--yes']);
  assert.ok(await agent.run('npm i'));
});

test('a branch that is older than a line does not retire its guard', async (t) => {
  const { box, commit } = await withRules(t, { 'CLAUDE.md': '# Notes\n' });
  box.git(['branch', 'old']);
  commit({ 'CLAUDE.md': RULES });
  await box.ok(['enforce', '--yes']);
  box.git(['switch', '--quiet', 'old']);
  assert.deepEqual((await box.json(['enforce', '--yes'])).outdated, []);
  assert.ok(await agentIn(box).run('git add -A'));
});

test("a nested or scoped file's rules hold only there, and a local file's only for its owner", async (t) => {
  const { box } = await withRules(t, {
    'web/AGENTS.md': '- Never use npm.\n- Never edit `dist/`.\n- Run `pnpm test` before every commit.\n',
    '.cursor/rules/rust.mdc': '---\nglobs: "*.rs"\n---\n- No `dbg!`.\n',
    'CLAUDE.local.md': 'Never run `make deploy`.\n',
  });
  await box.ok(['enforce', '--yes']);
  const agent = agentIn(box);
  for (const line of ['npm i', 'echo x > dist/a.js', 'git commit -am x', 'echo "dbg!(1)" > a.py'])
    assert.equal(await agent.run(line), undefined, line);
  for (const line of ['cd web && npm i', 'echo x > web/dist/a.js', 'echo "dbg!(1)" > a.rs'])
    assert.ok(await agent.run(line), line);
  await agent.write('web/a.ts');
  assert.match(await agent.run('git add -A && git commit -m x'), /Run `pnpm test` first/);
  assert.deepEqual(await box.lessons('text', ['--scope', 'personal']), ['Never run `make deploy`.']);
});

test('context files, imported files and unguarded lessons are read, and candidates are not', async (t) => {
  const { box } = await withRules(t, {
    'CLAUDE.md': '@docs/style.md\n',
    'AGENTS.md': '- Never run `make nuke`.\n',
    'docs/style.md': 'Never run `make nuke`, it is slow.\n\nNever use yarn.\n',
    '.clawlike/context/MEMORY.md':
      '# Memory\n\n- Never run `make wipe`.\n\n## Pending Lessons\n\n- 2026-12-25T08:40:00Z | Never run `make drop`. | id: drop-1a2b3c\n',
  });
  const { id } = await box.json(['remember', 'Never edit `gen/`.']);
  assert.deepEqual((await offered(box)).sort(), [
    '.clawlike/context/MEMORY.md:3 deny `make wipe`',
    'AGENTS.md:1 deny `make nuke`',
    'docs/style.md:3 deny `yarn`',
    `${id} deny writing \`gen/\``,
  ]);
  await box.ok(['enforce', '--only', id, '--only', 'AGENTS.md:1', '--action', 'ask']);
  assert.deepEqual(await box.lessons('action', ['--status', 'active']), ['ask', 'ask']);
  assert.match(await box.fails(2, ['enforce', '--only', 'CLAUDE.md:9']), /no guard is offered for "CLAUDE.md:9"/);
  assert.match(await box.fails(1, ['enforce', 'nothing.md']), /nothing.md is not a file/);
});

test('a guard that was forgotten, or that goes against a lesson, is not offered', async (t) => {
  const { box } = await withRules(t);
  await box.ok(['enforce', '--only', 'CLAUDE.md:14']);
  await box.ok(['forget', 'forbidden-git-stash']);
  await box.ok(['remember', 'Use npm, never pnpm.']);
  const { guards, words, passedOver } = await box.json(['enforce', 'CLAUDE.md']);
  assert.deepEqual([guards.map(({ place }) => place), passedOver], [['CLAUDE.md:8'], 1]);
  assert.match(words.find(({ place }) => place === 'CLAUDE.md:10').why, /use-npm-never-pnpm\S* says otherwise/);
  assert.ok((await offered(box, 'CLAUDE.md', '--all')).includes('CLAUDE.md:14 deny `git stash`'));
});

test('a model gets rules in batches, a failed example goes back once, and a later run sends only what has changed', async (t) => {
  const advice = Array.from({ length: 30 }, (_, n) => `- Always keep module m${n} tidy.\n`).join('');
  const { box, commit } = await withRules(t, { 'CLAUDE.md': `${advice}- Do not let the big suite loose on a laptop.\n` });
  const reply = (response) => {
    const prompt = JSON.stringify(requests.at(-1).body.messages);
    const rule = Number(/number=\\"(\d+)\\">\\nDo not let/.exec(prompt)?.[1]);
    const check = checkOf(
      { event: 'run', on: [prompt.includes('was refused') ? 'make all-tests' : 'make'] },
      ['make all-tests'],
      ['make unit'],
    );
    response.end(JSON.stringify(answering({ checks: rule ? [{ rule, check }] : [] }).body));
  };
  const { requests } = await useModel(t, box, reply);
  const { stderr, stdout } = await box.clawlike(['enforce']);
  assert.match(stderr, /asking the model about 31 rules, in 2 to 4 calls/);
  assert.match(stdout, /deny `make all-tests`/);
  assert.equal(requests.length, 3);
  assert.match(JSON.stringify(requests[2].body.messages), /make unit/);

  commit({ 'CLAUDE.md': `- Always be kind.\n${box.read('CLAUDE.md')}` });
  assert.deepEqual(await offered(box, '--yes'), ['CLAUDE.md:32 deny `make all-tests`']);
  assert.deepEqual(JSON.stringify(requests.slice(3).map(({ body }) => body.messages)).match(/Always [^.]*/g), ['Always be kind']);
});

test("a run leaves half of the day's calls, and the grammar reads the rest", async (t) => {
  const advice = Array.from({ length: 80 }, (_, n) => `- Always keep module m${n} tidy.\n`).join('');
  const { box } = await withRules(t, { 'CLAUDE.md': `${advice}- Never use yarn.\n` });
  const { requests } = await useModel(t, box, answering({ checks: [] }));
  const { guards, model } = await box.json(['enforce'], { env: { CLAWLIKE_DAILY_CALLS: '8' } });
  assert.deepEqual([requests.length, model.asked, model.unasked, guards.length], [2, 50, 31, 1]);
  await box.ok(['enforce', '--no-model']);
  assert.equal(requests.length, 2);
});

test('numbers are picked as people type them', () => {
  const picks = {
    all: [1, 2, 3, 4],
    N: [],
    '1,3': [1, 3],
    '2 - 4': [2, 3, 4],
    '4. 1.': [1, 4],
    '': undefined,
    5: undefined,
    '3-1': undefined,
    one: undefined,
  };
  for (const [typed, numbers] of Object.entries(picks)) assert.deepEqual(readNumbers(typed, 4), numbers, typed);
});
