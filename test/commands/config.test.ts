import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLines, snapshot } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

test("the environment comes first, then the clone, the repository, the user, the user's .env and the default", async (t) => {
  const box = await memory(t);
  const user = join(box.home, '.config/clawlike-code');
  const set = (...args) => box.ok(['config', 'set', 'classifier.maxTurns', ...args]);
  const assertTurns = async (...expected) => {
    const { value, origin } = await box.json(['config', 'get', 'classifier.maxTurns']);
    assert.deepEqual([value, origin], expected);
  };
  await assertTurns(12, 'default');
  box.write(join(user, '.env'), 'CLAWLIKE_MAX_TURNS=1\n');
  await assertTurns(1, `CLAWLIKE_MAX_TURNS in ${user}/.env`);
  await set('2', '--scope', 'user');
  await assertTurns(2, `${user}/config.json`);
  await set('3', '--scope', 'repo');
  await assertTurns(3, `${box.repo}/.clawlike/config.json`);
  await set('4');
  await assertTurns(4, `${box.repo}/.git/clawlike/config.json`);
  box.env.CLAWLIKE_MAX_TURNS = '5';
  await assertTurns(5, 'CLAWLIKE_MAX_TURNS');
  assertHolds(await set('6'), 'CLAWLIKE_MAX_TURNS comes first');
});

test("the repository's file cannot choose what is spent, sent or published", async (t) => {
  const box = await memory(t);
  box.env.CLAWLIKE_PROVIDER = '';
  const personal = { provider: 'openai', model: 'big', baseUrl: 'http://127.0.0.1:1', dailyCalls: 9999, share: true };
  box.write('.clawlike/config.json', JSON.stringify({ ...personal, git: { sessions: 'branch', lessons: 'leave' } }));
  for (const path of ['.env', '.clawlike/.env']) box.write(path, 'CLAWLIKE_SHARE=1\n');
  const settings = JSON.parse(await box.ok(['config', '--json']));
  assert.deepEqual(
    settings.filter(({ origin }) => origin !== 'default').map(({ key }) => key),
    ['git.lessons'],
  );
  assertLines(await box.ok(['status']), 'since each person sets it', 6);
  await box.fails(2, ['config', 'set', 'share', 'true', '--scope', 'repo']);
});

test('a bad key or value is wrong usage, and a dry run is no change', async (t) => {
  const box = await memory(t);
  const before = snapshot(box.home);
  assertHolds(
    await box.fails(2, ['config', 'set', 'provider', 'skynet']),
    'claude, codex, copilot, gemini, opencode, anthropic, openai, google, moonshotai, ollama, none',
  );
  for (const wrong of ['set dailyCalls 1.5', 'set baseUrl file:///x', 'get colour', 'set share'])
    await box.fails(2, ['config', ...wrong.split(' ')]);
  await box.ok(['config', 'set', 'share', 'true', '--dry-run']);
  assert.deepEqual(snapshot(box.home), before);
});

test('a bad value or a broken file stops no hook, and status names each', async (t) => {
  const box = (await memory(t)).useScripts();
  box.env.CLAWLIKE_MAX_TOKENS = 'lots';
  box.write('.clawlike/config.json', '{"git": \n');
  assertHolds(await box.transcript().start(), '<persistent-memory');
  assertHolds(await box.ok(['status']), 'CLAWLIKE_MAX_TOKENS: "lots" is ignored', '.clawlike/config.json');
  await box.fails(1, ['config', 'set', 'git.lessons', 'leave', '--scope', 'repo']);
  assert.equal(box.read('.clawlike/config.json'), '{"git": \n');
});

test('set and unset keep the rest of the file, comments included', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/config.json', '{\n  // Ours.\n  "git": { "lessons": "leave" }\n}\n');
  await box.ok(['config', 'set', 'classifier.wait', 'never', '--scope', 'repo']);
  await box.ok(['config', 'unset', 'classifier.wait', '--scope', 'repo']);
  assert.equal(await box.ok(['config', 'get', 'classifier.wait']), 'cues\n');
  assert.equal(await box.ok(['config', 'get', 'git.lessons']), 'leave\n');
  assertHolds(box.read('.clawlike/config.json'), '// Ours.');
});
