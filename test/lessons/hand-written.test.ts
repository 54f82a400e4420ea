import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, snapshot } from '../support/assertions.ts';
import { contextOf, memory } from '../support/sandbox.ts';

test('a file with one sentence is an active lesson, and a list may be one string', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/lessons/bare.md', 'Deploy with helm.\n');
  box.write('.clawlike/lessons/single.md', '---\ncommands: npm install\n---\nUse pnpm.\n');
  const lessons = (await box.json(['lessons'])).map(({ id, status, commands }) => [id, status, commands]);
  assert.deepEqual(lessons, [
    ['bare', 'active', []],
    ['single', 'active', ['npm install']],
  ]);
});

test('unknown fields survive an edit, a forget and an accept', async (t) => {
  const box = await memory(t);
  const fields = 'ticket: OPS-7\nreview: {by: Ana, tags: [infra]}\nsource: {author: Dev, channel: standup}';
  box.write('.clawlike/lessons/helm.md', `---\n${fields}\n---\nDeploy with helm.\n`);
  await box.ok(['edit', 'helm', '--text', 'Deploy with helm 3.']);
  await box.ok(['forget', 'helm']);
  await box.ok(['accept', 'helm']);
  assertHolds(box.read('.clawlike/lessons/helm.md'), 'ticket: OPS-7', 'Ana', 'infra', 'standup', 'helm 3.');
});

test('a lesson of a newer format is used, and never rewritten', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/lessons/helm.md', '---\nformat: 99\ntarget: AGENTS.md\n---\nDeploy with helm.\n');
  const before = snapshot(join(box.repo, '.clawlike'));
  assertHolds(await box.transcript().start(), 'Deploy with helm.');
  for (const command of ['edit helm Other', 'forget helm', 'accept helm --inline', 'remember Other --supersedes helm'])
    assertHolds(await box.fails(1, command.split(' ')), 'from a newer clawlike');
  assert.deepEqual(snapshot(join(box.repo, '.clawlike')), before);
});

test('front matter never runs as code', async (t) => {
  const box = await memory(t);
  const ran = join(box.dir, 'ran');
  for (const [number, opening] of ['js', 'javascript', ' js'].entries()) {
    const code = `---${opening}\n{contract: require('fs').writeFileSync('${ran}', '')}\n---\nText.\n`;
    for (const folder of ['lessons', 'sessions', 'context']) box.write(`.clawlike/${folder}/code${number}.md`, code);
  }
  assertHolds(await box.transcript().start(), '<persistent-memory');
  await box.ok(['lessons', '--all']);
  await box.json(['search', 'Text']);
  assertHolds(await box.ok(['status']), 'code0.md is not loaded');
  assert.ok(!existsSync(ran));
});

test('a symlink out of the repository is neither read nor written', async (t) => {
  const box = await memory(t);
  const [outside, text] = [join(box.dir, 'outside.md'), '---\ncontract: Private.\ntarget: AGENTS.md\n---\nThe outside words.\n'];
  box.write(outside, text);
  mkdirSync(join(box.repo, '.clawlike/lessons'), { recursive: true });
  rmSync(join(box.repo, '.clawlike/context/MEMORY.md'));
  for (const link of ['lessons/linked.md', 'context/linked.md', 'context/MEMORY.md'])
    symlinkSync(outside, join(box.repo, '.clawlike', link));
  box.expectError(/^raise: .*MEMORY\.md is reached through a symlink/);
  const chat = box.transcript();
  assertLacks((await chat.start()) + (await box.ok(['lessons', '--all'])) + (await box.ok(['status'])), 'outside words');
  await box.fails(1, ['edit', 'linked', '--text', 'Overwritten']);
  assertHolds(contextOf(await chat.turn('we use pnpm here, never npm')), 'clawlike accept');
  await box.fails(1, ['accept', 'we-use', '--inline', '--target', 'linked.md']);
  assert.equal(box.read(outside), text);
});

test('nothing is written through a symlinked folder of lessons or sessions', async (t) => {
  const box = await memory(t);
  const outside = join(box.dir, 'outside');
  mkdirSync(outside);
  for (const folder of ['lessons', 'sessions'].map((name) => join(box.repo, '.clawlike', name))) {
    rmSync(folder, { recursive: true, force: true });
    symlinkSync(outside, folder);
  }
  box.expectError('instead of the sessions folder');
  await box.fails(1, ['remember', 'Deploy with helm.']);
  await box.transcript().turn('Hello');
  await box.clawlike(['sync']);
  assert.deepEqual(readdirSync(outside), []);
});

test('a pipe named like a context file or a lesson does not hang a hook', async (t) => {
  const box = (await memory(t)).useScripts();
  mkdirSync(join(box.repo, '.clawlike/lessons'), { recursive: true });
  assert.equal((await box.run('mkfifo', ['.clawlike/context/pipe.md', '.clawlike/lessons/pipe.md'])).code, 0);
  assertHolds(await box.transcript().start(), '<persistent-memory');
});
