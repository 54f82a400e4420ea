import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { isLocked, tryLock, withLock } from '../../lib/base/lock.ts';
import { sleep } from '../../lib/base/wait.ts';

function lockPath(t) {
  const folder = mkdtempSync(join(tmpdir(), 'clawlike-'));
  t.after(() => rmSync(folder, { recursive: true }));
  return join(folder, 'lock');
}

test('holders of one lock never overlap', async (t) => {
  const path = lockPath(t);
  let total = 0;
  const addOne = async () => {
    const before = total;
    await sleep(2);
    total = before + 1;
  };
  await Promise.all(Array.from({ length: 10 }, () => withLock(path, addOne)));
  assert.equal(total, 10);
  assert.equal(isLocked(path), false);
});

test('a lock is taken over at once when its holder is killed, and not before', async (t) => {
  const path = lockPath(t);
  const script = `require(${JSON.stringify(join(__dirname, '../../lib/base/lock.ts'))}).tryLock(process.argv[1]); console.log(); setInterval(() => {}, 1000)`;
  const holder = spawn(process.execPath, ['--import', 'tsx', '-e', script, path], { cwd: __dirname });
  t.after(() => holder.kill());
  await once(holder.stdout, 'data');
  assert.equal(tryLock(path), undefined);
  await assert.rejects(
    withLock(path, () => {}, 50),
    /still holds/,
  );
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  assert.equal(await withLock(path, () => 'mine', 0), 'mine');
});
