import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decide } from '../../lib/memory/lessons/decide.ts';
import { planRestoration } from '../../lib/memory/transfer.ts';
import { takeNotices } from '../../lib/project/notices.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';
import { teach } from '../support/team.ts';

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

const AS_AGENT = { env: { CLAUDECODE: '1' } };

test("the user is told of an agent's settings with the way back, and not of a dry run or of their own", async (t) => {
  const box = await memory(t);
  await box.ok(['config', 'set', 'dailyCalls', '5', '--scope', 'user']);
  await box.ok(['config', 'set', 'lessons.accept', 'auto', '--dry-run'], AS_AGENT);
  await box.ok(['config', 'set', 'share', 'true'], AS_AGENT);
  await box.ok(['config', 'unset', 'dailyCalls', '--scope', 'user'], AS_AGENT);
  // This prints the waiting notices to a person.
  assertLacks(await box.ok(['learn'], AS_AGENT), 'The agent ran');
  assert.deepEqual((await noticesOf(box, await box.open())).sort(), [
    'The agent ran "clawlike config set share true". Undo: clawlike config unset share',
    'The agent ran "clawlike config unset dailyCalls --scope user". Undo: clawlike config set dailyCalls 5 --scope user',
  ]);
});

test('the user is told when an agent sets up, rates, imports, exports, purges or cleans', async (t) => {
  const box = await memory(t);
  const id = await teach(box, 'Sign every tag.');
  box.write('RULES.md', '- Never use tabs in YAML files.\n');
  const sessions = [box.transcript(), box.transcript({ time: Date.parse('2020-01-01') })];
  for (const session of sessions) await session.turn('Hello there').then(() => session.end());
  const opened = await box.open();
  for (const [command, told] of [
    [`rate ${id} harmful`, `rated the lesson ${id} as harmful`],
    ['import RULES.md --yes', 'ran "clawlike import"'],
    ['export AGENTS.md', 'changed AGENTS.md'],
    [`purge ${sessions[0].session} --yes`, `erased session ${sessions[0].session.slice(0, 8)}`],
    ['clean --older-than 30d --force', 'removed 1 old session'],
    ['init --no-wire --share', '"clawlike init --share". Your sessions now go to the remote.'],
  ]) {
    await box.ok(command.split(' '), AS_AGENT);
    assertHolds((await noticesOf(box, opened)).join(), told);
  }
});

test("an agent's uninstall is told at the end of its turn, once, though the hooks are off", async (t) => {
  const box = (await memory(t)).useHookScripts();
  await box.ok(['uninstall']);
  assert.deepEqual(await box.hook('Stop', box.transcript()), []);
  await box.ok(['uninstall'], AS_AGENT);
  assert.deepEqual(await box.hook('UserPromptSubmit', box.transcript(), { prompt: 'Hello' }), []);
  assertHolds((await box.hook('Stop', box.transcript()))[0].systemMessage, 'clawlike uninstall', 'Undo: clawlike init');
  assert.deepEqual(await box.hook('Stop', box.transcript()), []);
});
