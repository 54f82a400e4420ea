import assert from 'node:assert/strict';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { addRemote, branchesOf, cloneAs } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

/** Dev shares, and Reader, who has chosen nothing, cloned before the first session. */
async function team(t) {
  const box = await memory(t, '--share');
  const remote = addRemote(box);
  const cwd = cloneAs(box, 'Reader', remote);
  const shared = box.transcript();
  await shared.settledTurn('Look at the tides');
  const called = join(box.dir, 'remote-was-called');
  const reader = {
    sync: () => box.sync({ cwd }),
    turn: () => box.transcript({ cwd }).turn('Mind my own business'),
    found: (text = 'the tides') => box.found(text, { cwd }),
    set: (value) => box.ok(['config', 'set', 'team.readSessions', value], { cwd }),
    status: () => box.ok(['status'], { cwd }),
    fetch: (...flags) => box.git(['fetch', '-q', ...flags], cwd),
    /** Returns a test of whether the remote has been contacted since. */
    watchRemote(clone = cwd) {
      for (const program of ['upload', 'receive'])
        box.git(['config', `remote.origin.${program}pack`, `touch '${called}'; git ${program}-pack`], clone);
      return () => existsSync(called);
    },
  };
  return { box, remote, cwd, shared, reader };
}

test("sync fetches teammates' sessions for somebody who does not share, and pushes nothing", async (t) => {
  const { box, remote, reader } = await team(t);
  const branches = branchesOf(box, remote);
  await reader.turn();
  assertHolds(await reader.sync(), 'Received 1 session from teammates.');
  assert.deepEqual([await reader.found(), branchesOf(box, remote)], [1, branches]);
  assert.match(
    await reader.status(),
    /Sharing +off\n +Teammates +1 session from teammates; fetched from origin by "clawlike sync"/,
  );
});

test('with sharing off, a remote that cannot be reached is one line, and what git had fetched is still read', async (t) => {
  const { box, remote, cwd, reader } = await team(t);
  reader.fetch();
  renameSync(remote, `${remote}.offline`);
  const { code, stdout, stderr } = await box.clawlike(['sync'], { cwd });
  assert.deepEqual([code, stderr, await reader.found()], [0, '', 1]);
  assertHolds(stdout, "Teammates' sessions were not fetched (origin: ", 'All queued work is done.');
});

test("the worker reads what the user's own fetch has brought, and never contacts the remote", async (t) => {
  const { box, remote, cwd, reader } = await team(t);
  await reader.turn();
  assert.equal(await reader.found(), 0);
  reader.fetch();
  const wasCalled = reader.watchRemote();
  box.write(join(cwd, '.clawlike/config.json'), '{"team.readSessions":"background"}');
  await box.transcript({ cwd }).start();
  await reader.turn();
  assert.deepEqual([await reader.found(), wasCalled()], [1, false]);

  box.git(['branch', '-D', branchesOf(box, remote)[0]], remote);
  reader.fetch('--prune');
  await reader.turn();
  assert.deepEqual([await reader.found(), wasCalled()], [0, true]);
});

test('a remote-tracking branch that is out of date does not bring a purged session back', async (t) => {
  const { box, shared, reader } = await team(t);
  await box.transcript().settledTurn('Look at the moon');
  reader.fetch();
  await box.ok(['purge', shared.session, '--yes']);
  await reader.sync();
  await reader.turn();
  assert.deepEqual([await reader.found(), await reader.found('the moon')], [0, 1]);
});

test('in a partial clone the worker reads nothing, as git would go to the remote for it', async (t) => {
  const { box, remote, reader } = await team(t);
  const cwd = join(box.home, 'partial');
  box.git(['config', 'uploadpack.allowFilter', 'true'], remote);
  box.git(['clone', '-q', '--filter=blob:none', `file://${remote}`, cwd]);
  const wasCalled = reader.watchRemote(cwd);
  await box.transcript({ cwd }).turn('Mind my own business');
  assert.equal(wasCalled(), false);
  await box.sync({ cwd });
  assert.equal(await box.found('the tides', { cwd }), 1);
});

test('team.readSessions fetches in the background without sharing, or stops all reading', async (t) => {
  const { box, remote, cwd, reader } = await team(t);
  const branches = branchesOf(box, remote);
  await reader.set('background');
  await box.transcript({ cwd }).start();
  assert.deepEqual([await reader.found(), branchesOf(box, remote)], [1, branches]);
  assertHolds(await reader.status(), 'fetched from origin in the background');

  await reader.set('off');
  reader.fetch();
  const wasCalled = reader.watchRemote();
  await reader.turn();
  await reader.sync();
  assert.deepEqual([await reader.found(), wasCalled(), box.git(['for-each-ref', 'refs/clawlike/peers'], cwd)], [0, false, '']);
  assertHolds(await reader.status(), 'their sessions are not read');

  await reader.set('auto');
  await reader.turn();
  assert.equal(await reader.found(), 1);
});
