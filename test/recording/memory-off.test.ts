import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, assertLines, everythingStored } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

const OFF = { CLAWLIKE_DISABLE: '1' };

/** Only bash sees a session that is switched off. */
async function offTurn(box, chat, prompt = 'Never mention bluefinch') {
  chat.user(prompt).assistant('Not a word of bluefinch.');
  assert.deepEqual(await box.useScripts().hook('Stop', chat, {}, OFF), []);
  box.useThisProcess();
}

test('a session with CLAWLIKE_DISABLE stays out of learn, even if it is named or forced', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await offTurn(box, chat);
  const other = box.transcript().user('Look at the tides').assistant('Done.');
  for (const flags of [[], ['--force'], [chat.path, '--force'], ['--session', chat.session]]) await box.ok(['learn', ...flags]);
  assertLacks(everythingStored(box), 'bluefinch');
  assertHolds(other.saved, 'Look at the tides');
});

test('a session that is resumed keeps what was said with memory on, once, and nothing from between', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.start();
  await chat.turn('Look at the tides');
  await offTurn(box, chat);
  chat.add({ type: 'queue-operation', operation: 'enqueue', content: 'And bluefinch again' });
  await chat.start('resume');
  await chat.turn('Now the moon', 'It is full.');
  await chat.end();
  rmSync(box.cache, { recursive: true });
  await box.ok(['learn', '--force']);
  assertLacks(everythingStored(box), 'bluefinch');
  for (const said of ['Look at the tides', 'Done.', 'Now the moon', 'It is full.'])
    assertLines(chat.saved.slice(chat.saved.indexOf('## User')), said, 1);
});

test('catching up on a session that crashed does not read what it said later with memory off', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.start();
  await chat.turn('Look at the tides');
  await offTurn(box, chat);
  await box.transcript().start();
  await box.sync();
  assertLacks(everythingStored(box), 'bluefinch');
  assertHolds(chat.saved, 'Look at the tides');
});

test('a fork leaves out what it copied from a session with memory off, even after that transcript is gone', async (t) => {
  const box = await memory(t);
  const [parent, fork] = [box.transcript(), box.transcript({ time: Date.now() + 10_000 })];
  await offTurn(box, parent);
  writeFileSync(fork.path, readFileSync(parent.path, 'utf8').replaceAll(parent.session, fork.session));
  await fork.start('fork');
  await fork.turn('Now the moon');
  for (const path of [parent.path, box.cache]) rmSync(path, { recursive: true });
  await fork.end();
  assertLacks(everythingStored(box), 'bluefinch');
  assertHolds(fork.saved, 'Now the moon');
});

test('what is said between uninstall and init stays out, and what came before and after does not', async (t) => {
  const box = await memory(t);
  const before = box.transcript().user('Look at the tides').assistant('Done.');
  const hourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(before.path, hourAgo, hourAgo);
  await box.ok(['uninstall']);
  const chat = box.transcript().user('Never mention bluefinch').assistant('Not a word of bluefinch.');
  await box.ok(['learn']);
  await box.ok(['init', '--no-wire']);
  await box.ok(['learn']);
  await chat.turn('Now the moon');
  assertLacks(everythingStored(box), 'bluefinch');
  assertHolds(before.saved + chat.saved, 'Look at the tides', 'Now the moon');
});

test('outside git, the mark is not written through a symlink that came with the folder', async (t) => {
  const box = await memory(t);
  rmSync(join(box.repo, '.git'), { recursive: true });
  const outside = join(box.home, 'outside');
  for (const folder of [outside, join(box.repo, '.clawlike/local')]) mkdirSync(folder, { recursive: true });
  symlinkSync(outside, join(box.repo, '.clawlike/local/unheard'));
  await offTurn(box, box.transcript());
  assert.deepEqual(readdirSync(outside), []);
});
