import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { test } from 'node:test';
import { describeProcess } from '../../lib/base/processes.ts';
import { repository } from '../support/sandbox.ts';

test('a process that has closed its input still leads to its parent', async (t) => {
  const child = spawn('sh', ['-c', 'exec <&-; echo closed; exec sleep 30']);
  t.after(() => child.kill());
  await once(child.stdout, 'data');
  const { parent, hasTerminal } = describeProcess(child.pid);
  assert.deepEqual([parent, hasTerminal], [process.pid, false]);
});

test('without /proc, ps is asked, and one that hangs is given up on', async (t) => {
  const box = await repository(t);
  const [platform, path] = [Object.getOwnPropertyDescriptor(process, 'platform'), process.env.PATH];
  t.after(() => {
    Object.defineProperty(process, 'platform', platform);
    process.env.PATH = path;
  });
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  assert.equal(describeProcess(process.pid).parent, process.ppid);

  box.write(join(box.dir, 'slow/ps'), '#!/bin/sh\nexec sleep 600\n', { mode: 0o755 });
  process.env.PATH = `${box.dir}/slow:${path}`;
  assert.equal(describeProcess(process.pid), undefined);
});
