import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { callsToday } from '../../lib/model/budget.ts';
import { GOOD, useProvider } from '../support/ask-model.ts';
import { DIALECTS } from '../support/model-server.ts';

const good = (provider = 'openai') => ({ body: DIALECTS[provider].answer(GOOD) });
const freezeClock = (t) => t.mock.timers.enable({ apis: ['Date'], now: Date.now() });

for (const [provider, { key }] of Object.entries(DIALECTS).filter(([, dialect]) => dialect.key)) {
  test(`${provider} names its missing key, spends nothing, and works once the user's .env has it`, async (t) => {
    const model = await useProvider(t, provider, good(provider));
    delete process.env[key];
    for (const folder of ['app', 'app/.clawlike']) writeFileSync(join(model.home, folder, '.env'), `${key}=from-the-repo\n`);
    assert.match((await model.ask()).message, new RegExp(`${key} is not set`));
    assert.deepEqual([model.requests.length, callsToday()], [0, 0]);

    mkdirSync(join(model.home, '.config/clawlike-code'), { recursive: true });
    writeFileSync(join(model.home, '.config/clawlike-code/.env'), `${key}="from-the-user"\n`);
    assert.equal((await model.ask()).ok, true);
    assert.match(JSON.stringify(model.requests[0].headers), /from-the-user/);
  });
}

test('of 500 questions in a day 200 are asked, and the next day starts afresh', async (t) => {
  freezeClock(t);
  const model = await useProvider(t, 'openai', good());
  for (let asked = 0; asked < 499; asked++) await model.ask();
  assert.equal((await model.ask()).kind, 'budget');
  assert.deepEqual([model.requests.length, callsToday()], [200, 200]);
  t.mock.timers.tick(86_400_000);
  assert.equal((await model.ask()).ok, true);
});

test('questions that race cannot overspend', async (t) => {
  const model = await useProvider(t, 'openai', good());
  process.env.CLAWLIKE_DAILY_CALLS = '3';
  await Promise.all(Array.from({ length: 10 }, () => model.ask()));
  assert.equal(model.requests.length, 3);
});

test('no call is made while calls cannot be counted', async (t) => {
  const model = await useProvider(t, 'openai', good());
  writeFileSync(join(model.home, '.cache'), '');
  assert.match((await model.ask()).message, /could not be counted/);
  assert.equal(model.requests.length, 0);
});

test('an answer is used even if its usage cannot be recorded', async (t) => {
  const model = await useProvider(t, 'openai', good());
  await model.ask();
  rmSync(join(model.project.store, 'usage'), { recursive: true });
  writeFileSync(join(model.project.store, 'usage'), '');
  model.expectError('could not be recorded');
  assert.equal((await model.ask()).ok, true);
  assert.match(model.stored(), /could not be recorded/);
});

test('the pause doubles up to an hour, and a success resets it', async (t) => {
  freezeClock(t);
  const model = await useProvider(t, 'openai', ...Array(8).fill({ status: 500 }), good(), { status: 500 });
  const pauses = [];
  for (let call = 0; call < 10; call++) {
    await model.ask();
    pauses.push(model.pause());
    t.mock.timers.tick((model.pause() ?? 0) * 1000);
  }
  assert.deepEqual(pauses, [60, 120, 240, 480, 960, 1920, 3600, 3600, undefined, 60]);
});

test('choosing another model ends the pause', async (t) => {
  const model = await useProvider(t, 'openai', { status: 404 }, good());
  await model.ask();
  process.env.CLAWLIKE_MODEL = 'another';
  assert.equal((await model.ask()).ok, true);
});

test('a secret in a prompt is redacted before it is sent', async (t) => {
  const model = await useProvider(t, 'openai', good());
  const token = `ghp_${'aB3dE5'.repeat(6)}`;
  await model.ask({ prompt: `push with ${token} please` });
  assert.match(model.requests[0].text, /push with .* please/);
  assert.ok(!model.requests[0].text.includes(token));
});

test('an answer inside a code fence is accepted', async (t) => {
  const model = await useProvider(t, 'ollama', { body: DIALECTS.ollama.answer(`\`\`\`json\n${GOOD}\n\`\`\``) });
  assert.deepEqual((await model.ask()).value, { summary: 'Fine.' });
});
