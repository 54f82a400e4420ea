import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLines } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

for (const [who, attended] of Object.entries({ 'a person at the keyboard': '1', 'nobody there': '0' })) {
  test(`a reply that is only in the payload is saved exactly once, with ${who}`, async (t) => {
    // The reply reaches the worker through a pipe that bash sets up.
    const box = (await memory(t)).useHookScripts();
    box.env.CLAUDE_CODE_SESSION_ATTENDED = attended;
    const chat = box.transcript().user('What is the plan?');
    chat.lastReply = 'The plan is to ship on Friday.';
    const line = chat.line({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'text', text: chat.lastReply }] },
    });
    appendFileSync(chat.path, line.slice(0, 150));
    await chat.stop();
    await box.sync();
    assertLines(chat.committed, 'ship on Friday', 1);
    appendFileSync(chat.path, `${line.slice(150)}\n`);
    await chat.settledTurn('And then?', 'Then we rest.');
    assertLines(chat.committed, 'ship on Friday', 1);
    assertLines(chat.committed, '## Assistant', 2);
  });
}

test('with nobody at the keyboard, the turn is committed before Stop returns', async (t) => {
  const box = (await memory(t)).useHookScripts();
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '0';
  const chat = box.transcript();
  await chat.turn('Ship it', 'Shipped.');
  assertHolds(chat.committed, 'Shipped.');
});

test('a repeated Stop doubles nothing, even without the cache, and a repeated reply is kept', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.settledTurn('One', 'Done.');
  rmSync(join(box.home, '.cache'), { recursive: true });
  await chat.stop();
  await chat.settledTurn('Two', 'Done.');
  assertLines(chat.saved, 'One', 1);
  assertLines(chat.saved, 'Done.', 2);
});

test('a transcript that is missing, a folder or noise blocks nothing, and the session is saved once it can be', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  const noise = Buffer.from('\xff\0{"type":\nnull\n[]\n', 'latin1');
  for (const make of [() => {}, () => mkdirSync(chat.path), () => box.write(chat.path, noise)]) {
    rmSync(chat.path, { recursive: true, force: true });
    make();
    assert.deepEqual(await chat.stop(), []);
    await box.sync();
  }
  await chat.settledTurn('Here at last');
  assertHolds(chat.committed, 'Here at last');
});

test('sync saves a turn whose Stop was killed before it had queued anything', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.settledTurn('Look at the tides');
  chat.user('And at the moon').assistant('Done.');
  await box.sync();
  assertLines(chat.committed, 'at the ', 2);
});

test('the next Stop saves a turn whose own Stop never ran', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.turn('Hello');
  await chat.user('A turn whose Stop was killed').assistant('Lost?').turn('Go on', 'Found.');
  assert.match(chat.committed, /Lost\?[\s\S]*Found\./);
});

test('sync restores session files after git clean', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.settledTurn('Keep this');
  box.git(['clean', '-qfdx']);
  assert.equal((await box.json(['sync'])).restored.length, 1);
  assertHolds(chat.saved, 'Keep this');
});

test('sync fails with the reason while git cannot commit, and commits the turn once it can', async (t) => {
  const box = await memory(t);
  box.write('.git/refs/clawlike', '');
  box.expectError('refs/clawlike/sessions');
  const chat = box.transcript();
  await chat.turn('Keep this');
  assertHolds(await box.fails(1, ['sync']), 'refs/clawlike/sessions');
  assertHolds(chat.saved, 'Keep this');
  rmSync(join(box.repo, '.git/refs/clawlike'));
  await box.sync();
  assertHolds(chat.committed, 'Keep this');
});
