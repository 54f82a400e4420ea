import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allObjects, assertHolds, assertLacks } from '../support/assertions.ts';
import { addRemote, branchesOf, cloneAs, gitStatus } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

async function withRemote(t) {
  const box = await memory(t);
  const remote = addRemote(box);
  return {
    box,
    remote,
    chat: box.transcript(),
    share: (value, options?) => box.ok(['config', 'set', 'share', String(value)], options),
    published: () => allObjects(box, remote).match(/^.*at the .*/gm),
  };
}

test("nothing is pushed until a person opts in, whatever the repository's settings say", async (t) => {
  const { box, remote, chat } = await withRemote(t);
  box.write('.clawlike/config.json', '{"share":true}');
  await chat.settledTurn('Look at the tides');
  await box.fails(2, ['sync', '--all']);
  assert.deepEqual(branchesOf(box, remote), ['main']);
});

test('sharing covers sessions from then on, and sync --all adds the older ones', async (t) => {
  const { box, chat, share, published } = await withRemote(t);
  await chat.settledTurn('Look at the tides');
  await share(true);
  await chat.settledTurn('And at the moon');
  await box.transcript().settledTurn('And at the sun');
  assert.deepEqual(published(), ['And at the sun']);
  await box.ok(['sync', '--all']);
  assert.equal(published().length, 3);
});

test('what is said while sharing is off stays private when it is on again', async (t) => {
  const { chat, share, published } = await withRemote(t);
  await share(true);
  await chat.settledTurn('Look at the tides');
  await share(false);
  await chat.settledTurn('And at the moon');
  await share(true);
  await chat.settledTurn('And at the sun');
  assert.deepEqual(published(), ['Look at the tides']);
});

test("the worker pushes one branch of this clone's own, and its commits ask CI to skip them", async (t) => {
  const { box, remote, chat, share } = await withRemote(t);
  await share(true);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  await chat.turn('Look at the tides');
  assertHolds(box.read('.git/clawlike/share.json'), 'pushedAt');
  assert.equal(
    box.git(['log', '--format=%s', '--branches=clawlike-sessions/dev-*'], remote),
    `Save session ${chat.session} [skip ci]`,
  );
});

test("a teammate's session reaches search and recap with its author, and teaches this clone nothing", async (t) => {
  const { box, remote, chat, share } = await withRemote(t);
  await share(true);
  await chat.turn('Always deploy with helm.', 'The tides are charted.');
  await chat.end();
  const cwd = cloneAs(box, 'Teammate', remote);
  await share(true, { cwd });
  assertHolds(await box.ok(['sync', '--all'], { cwd }), 'Received 1 session');
  assert.equal((await box.json(['search', 'tides'], { cwd }))[0].author, 'Dev');
  assertHolds(await box.transcript({ cwd }).start(), `with Dev (session ${chat.session.slice(0, 8)})`);
  assert.deepEqual([await box.lessons('text', [], { cwd }), gitStatus(box, cwd)], [[], '']);
  assertLacks(branchesOf(box, remote).join(), 'teammate');
});
