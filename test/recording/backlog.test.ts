import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tryLock } from '../../lib/base/lock.ts';
import { addRemote, countGitRuns } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

const REFS = ['refs/clawlike/sessions', 'refs/clawlike/shared'];
const commitsOn = (box, ref = REFS[0]) => box.git(['log', '--format=%s', ref]).split('\n');

function writeSessions(box, from, to) {
  for (let n = from; n < to; n++)
    box.write(`.clawlike/sessions/s${n}.md`, `---\nformat: 1\nsession: s${n}\n---\n## User — 2026-01-01T00:00:00Z\nTide ${n}\n`);
}

test('sync records a backlog in one commit on each ref, with no more git processes than for two sessions', async (t) => {
  const box = await memory(t, '--share');
  addRemote(box);
  writeSessions(box, 0, 2);
  await box.ok(['sync', '--all']);
  const runs = [];
  for (const [from, to] of [
    [2, 4],
    [4, 104],
  ]) {
    writeSessions(box, from, to);
    const { result, count } = await countGitRuns(box, () => box.json(['sync', '--all']));
    assert.equal(result.committed.length, to - from);
    runs.push(count);
  }
  for (const ref of REFS)
    assert.deepEqual(
      commitsOn(box, ref),
      [100, 2, 2].map((n) => `Save ${n} sessions [skip ci]`),
    );
  assert.ok(runs[1] <= runs[0], `${runs[1]} processes, and ${runs[0]} for two`);
});

test('the turns of several sessions whose Stop never came are one commit too', async (t) => {
  const box = await memory(t);
  const chats = [1, 2, 3].map(() => box.transcript());
  for (const [n, chat] of chats.entries()) {
    await box.hook('SessionStart', chat, {}, { CLAUDE_PID: String([process.pid, process.ppid, 1][n]) });
  }
  for (const chat of chats) chat.user('Look at the tides').assistant('Done.');
  await box.sync();
  assert.deepEqual(commitsOn(box), ['Save 3 sessions [skip ci]']);
  for (const chat of chats) assert.match(chat.committed, /the tides/);
});

test('a session that is being written does not hold up the backlog, and is committed after it', async (t) => {
  const box = await memory(t);
  writeSessions(box, 0, 3);
  const release = tryLock(`${box.repo}/.git/clawlike/locks/session-s1`);
  const watch = setInterval(() => box.git(['for-each-ref', REFS[0]]) && release(), 20);
  await box.sync().finally(() => clearInterval(watch));
  assert.deepEqual(commitsOn(box), ['Save session s1 [skip ci]', 'Save 2 sessions [skip ci]']);
});
