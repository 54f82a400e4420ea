import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isRunning } from '../../lib/base/processes.ts';
import { assertHolds, assertLines, eventually } from '../support/assertions.ts';
import { memoryWithModel } from '../support/fake-claude.ts';
import { answering, pastSession, useModel } from '../support/learning.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

test('twenty Stops make one call at a time, and every turn is saved meanwhile', async (t) => {
  const { box, model } = await memoryWithModel(t);
  Object.assign(box.env, { CLAUDE_CODE_SESSION_ATTENDED: '1', CLAWLIKE_TIMEOUT_SECS: '600' });
  const converse = async (session) => {
    const chat = box.transcript({ session });
    for (let n = 1; n <= 5; n++) await chat.turn(`Question ${n} of ${session}`);
    await eventually(() => existsSync(join(box.repo, `.clawlike/sessions/${session}.md`)) && chat.saved.includes('Question 5'));
  };
  await model.holdDuring(async () => {
    await Promise.all(['aa', 'bb', 'cc', 'dd'].map(converse));
    await eventually(() => model.calls() > 0);
    assert.equal(model.calls(), 1);
  });
  await box.sync();
  assert.ok(!existsSync(model.path('overlapped')));
  assert.equal(new Set(model.read('prompts').match(/^Question.*/gm)).size, 20);
});

test("a model's deadline holds if the worker is killed, and sync then finishes its job", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  box.useScripts().env.CLAWLIKE_TIMEOUT_SECS = '4';
  const started = model.hangs();
  await chat.turn('Hello');
  const { claude, child, caller: worker } = await started();
  process.kill(worker, 'SIGKILL');
  await eventually(() => !isRunning(claude) && !isRunning(child));
  model.firstRuns('');
  assertHolds(await box.ok(['status']), '1 job waiting');
  assert.deepEqual([(await box.json(['sync'])).jobs, model.calls()], [1, 2]);
});

test('a 120 MB line is passed over in bounded memory, and the turns around it are saved', async (t) => {
  const box = (await memory(t)).useScripts();
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(join(PACKAGE, 'test/support/peak-memory.cjs'))}`;
  box.env.PEAK_MEMORY = join(box.dir, 'peaks');
  const chat = box.transcript();
  await chat.settledTurn('Before the giant');
  // A child's peak counts from its parent's size, so this process must not hold the line either.
  const megabyte = Buffer.alloc(1_000_000, 'A');
  appendFileSync(
    chat.path,
    '{"type":"user","uuid":"giant","message":{"role":"user","content":[{"type":"tool_result","content":"',
  );
  for (let n = 0; n < 120; n++) appendFileSync(chat.path, megabyte);
  appendFileSync(chat.path, '"}]}}\n');
  await chat.settledTurn('After the giant');
  await box.workersDone();
  assertLines(chat.committed, 'the giant', 2);
  assert.ok(chat.saved.length < 2_000);
  // A process that held the line would pass its size.
  const peaks = box.read(box.env.PEAK_MEMORY).trim().split('\n').map(Number);
  assert.ok(Math.max(...peaks) < 120, `${peaks} MB`);
});

test('a learn that is killed during a call loses no session, and the next one doubles nothing', async (t) => {
  const sandbox = await memory(t);
  await useModel(t, sandbox, () => child.kill('SIGKILL'), answering({ summary: 'A digest by the model.' }));
  const sessions = ['Always pin chart versions.', 'Never log tokens.'].map((prompt) => pastSession(sandbox, prompt).session);
  const child = spawn(join(sandbox.package, 'bin/clawlike'), ['learn'], { cwd: sandbox.repo, env: sandbox.env, stdio: 'ignore' });
  assert.equal((await once(child, 'exit'))[1], 'SIGKILL');
  await sandbox.json(['learn']);
  for (const session of sessions) assert.match(sandbox.read(`.clawlike/sessions/${session}.md`), /A digest by the model/);
  assert.equal((await sandbox.json(['lessons'])).length, 2);
});
