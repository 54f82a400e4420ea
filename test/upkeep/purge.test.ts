import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { allObjects, assertHolds, assertLacks, everythingStored } from '../support/assertions.ts';
import { addRemote, cloneAs, gitStatus, lastSubject } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

// test/git/packs.bats has what git's packs do to a purge.

const PURGE = ['purge', 'regretted', '--yes'];

async function twoSessions(box) {
  await box.transcript({ session: 'kept' }).turn('Look at the tides');
  const regretted = box.transcript({ session: 'regretted' });
  await regretted.turn('The codename is bluefinch');
  await regretted.turn('Say it again', 'It is bluefinch.');
  await regretted.end();
  return regretted;
}

async function assertPurged(box) {
  assertLacks(everythingStored(box), 'bluefinch');
  assert.equal(await box.found('the tides'), 1);
  box.git(['fsck', '--full', '--strict', '--no-dangling']);
}

test('purge asks first, and says what it cannot take back', async (t) => {
  const box = await memory(t);
  await twoSessions(box);
  assertHolds(
    await box.fails(1, ['purge', 'regretted'], { input: 'no\n' }),
    'cannot take back what other clones have already fetched',
  );
  await box.ok(['purge', 'regretted', '--dry-run']);
  assert.equal((await box.json(['search', 'bluefinch'])).length, 1);
  await box.ok(['purge', 'regret'], { input: 'yes\n' });
  await assertPurged(box);
});

test('purge reaches the caches of other worktrees, present or removed', async (t) => {
  const box = await memory(t);
  await twoSessions(box);
  for (const cwd of ['present', 'removed'].map((name) => join(box.home, name))) {
    box.git(['worktree', 'add', '-q', cwd]);
    assertHolds(await box.transcript({ cwd }).start(), 'bluefinch');
    await box.sync({ cwd });
  }
  box.git(['worktree', 'remove', '--force', '../removed']);
  await box.ok(PURGE);
  assertLacks(everythingStored(box), 'bluefinch');
});

test('a purged session does not come back with its next turn, sync or learn', async (t) => {
  const box = await memory(t);
  const regretted = await twoSessions(box);
  await box.ok(PURGE);
  await regretted.settledTurn('Once more, bluefinch');
  await box.ok(['learn', regretted.path]);
  box.git(['clean', '-qfdx']);
  await box.sync();
  await assertPurged(box);
});

test("purge replaces the remote's branch, and a teammate's next sync drops the session", async (t) => {
  const box = await memory(t);
  const remote = addRemote(box);
  box.env.CLAWLIKE_SHARE = '1';
  await twoSessions(box);
  box.git(['fetch', '-q']);
  const teammate = { cwd: cloneAs(box, 'Teammate', remote) };
  await box.sync(teammate);
  assert.ok((await box.found('is bluefinch', teammate)) > 0);
  await box.ok(PURGE);
  assertLacks(allObjects(box) + box.git(['log', '-p', '--all'], remote), 'bluefinch');
  for (const command of ['fetch -q', 'fsck --no-dangling', 'gc -q']) box.git(command.split(' '));
  await box.sync(teammate);
  assert.deepEqual([await box.found('bluefinch', teammate), await box.found('the tides', teammate)], [0, 1]);
});

test('a purge that cannot reach the remote fails, and sync finishes it even with sharing off', async (t) => {
  const box = await memory(t, '--share');
  const remote = addRemote(box);
  await twoSessions(box);
  await box.ok(['config', 'set', 'share', 'false']);
  box.expectError(/^sharing: push failed/);
  renameSync(remote, `${remote}.offline`);
  assertHolds(await box.fails(1, PURGE), 'The remote may still have it');
  renameSync(`${remote}.offline`, remote);
  await box.sync();
  assertLacks(box.git(['log', '-p', '--all'], remote), 'bluefinch');
});

test("in branch mode purge commits the deletion, touches no other worktree's files, and names what is left", async (t) => {
  const box = await memory(t, '--sessions', 'branch');
  await twoSessions(box);
  const cwd = join(box.home, 'feature');
  box.git(['worktree', 'add', '-q', cwd]);
  assertHolds(await box.ok(PURGE, { cwd }), 'Commits on your own branches still hold it');
  assert.deepEqual([lastSubject(box, cwd), gitStatus(box, cwd)], ['Remove session regretted', '']);
  assert.deepEqual([await box.found('bluefinch'), gitStatus(box)], [0, '']);
});

test("purge drops the session's candidates, and names the lessons that stay", async (t) => {
  const box = await memory(t);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '0';
  const chat = box.transcript({ session: 'regretted' });
  await chat.turn('Always deploy with helm.');
  await chat.settledTurn('Never mention bluefinch.');
  await box.ok(['accept', 'always-deploy']);
  assertHolds(await box.ok(PURGE), `keep their quotes: ${await box.lessons('id')}.`);
  assertLacks(everythingStored(box), 'bluefinch');
});
