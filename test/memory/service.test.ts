import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decide } from '../../lib/memory/lessons/decide.ts';
import { planRestoration } from '../../lib/memory/transfer.ts';
import { takeNotices } from '../../lib/project/notices.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

const AGENT = { by: 'agent', through: 'command' };

const noticesOf = (box, { project }) => box.call(() => takeNotices(project));

async function restoreGuard(box, opened) {
  const markdown = '---\nstatus: active\ncommands: [make deploy]\naction: deny\n---\nNever deploy by hand.\n';
  const lessons = [{ id: 'no-deploy', scope: 'team', markdown }];
  box.write('../backup.json', JSON.stringify({ type: 'clawlike-backup', format: 1, lessons }));
  await box.call(() => planRestoration(opened, '../backup.json').apply());
  assert.deepEqual(await box.lessons('action'), ['deny']);
}

test("with no command line in front of it, the service redacts a lesson and tells the user of an agent's decision", async (t) => {
  const box = await memory(t);
  const opened = await box.open(AGENT);
  const token = `ghp_${'aB3x'.repeat(9)}`;
  await box.call(() => decide(opened, { act: 'remember', changes: { text: `Deploy with ${token} today.` } }));
  const history = box.git(['log', '-p']);
  assertHolds(history, 'Deploy with [REDACTED] today.');
  assertLacks(history, token);
  assertHolds((await noticesOf(box, opened)).join(), 'Learned: Deploy with [REDACTED] today.');
});

test('the user is told of the lessons that an agent restores, and not again when it restores nothing new', async (t) => {
  const box = await memory(t);
  const opened = await box.open(AGENT);
  await restoreGuard(box, opened);
  assert.deepEqual(await noticesOf(box, opened), [
    'The agent restored 1 file from a backup: no-deploy. 1 guard can now stop tool calls. Undo a lesson: clawlike forget ID',
  ]);
  await restoreGuard(box, opened);
  assert.deepEqual(await noticesOf(box, opened), []);
});

test('the user gets no notice of their own restore', async (t) => {
  const box = await memory(t);
  const opened = await box.open();
  await restoreGuard(box, opened);
  assert.deepEqual(await noticesOf(box, opened), []);
});
