import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { tryLock } from '../../lib/base/lock.ts';
import { findClaude } from '../../lib/model/providers/find-claude.ts';
import { prepareHandOff } from '../../lib/worker/hand-off.ts';
import { assertHolds, eventually } from '../support/assertions.ts';
import { lastSubject } from '../support/git.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

// Where a process sees less than it does on a plain Linux: an agent's sandbox, no /proc, and a system that has only ps.

const OWN_IDS = ['-rpf', '--mount-proc'];
const skip = spawnSync('unshare', [...OWN_IDS, 'true']).status !== 0 && 'this system makes no namespaces';
const hasLsof = spawnSync('lsof', ['-v']).error === undefined;

/** Runs the launcher in new namespaces, after a line of shell. */
const confined = (box, flags, setUp, args) =>
  box.run('unshare', [...flags, 'sh', '-c', `${setUp} && "$@"`, 'sh', join(PACKAGE, 'bin/clawlike'), ...args]);

const READ_ONLY_HOME = 'mount --bind . . && mount --rbind ~ ~ && mount -o remount,bind,ro ~ && cd "$PWD"';
const inSandbox = (box, args) => confined(box, OWN_IDS, READ_ONLY_HOME, args);
const withoutProc = (box, args) => confined(box, ['-rm'], 'mount -t tmpfs none /proc', args);

/** The product then asks ps and lsof, as it does on macOS. */
async function asIfOnMac(act) {
  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  try {
    return await act();
  } finally {
    Object.defineProperty(process, 'platform', platform);
  }
}

/** A commit of the user's that waits in its hook or its editor until the returned function lets it go. */
async function startSlowCommit(box, waitsIn) {
  const [waiting, go] = [join(box.dir, 'waiting'), join(box.dir, 'go')];
  const script = `#!/bin/sh\n: >'${waiting}'\nuntil [ -e '${go}' ] || [ ! -d '${box.dir}' ]; do sleep 0.05; done\n`;
  box.write(waitsIn === 'hook' ? '.git/hooks/pre-commit' : '../editor', script, { mode: 0o755 });
  box.write('notes', 'work\n');
  box.git(['add', 'notes']);
  const flags = waitsIn === 'hook' ? [] : ['--edit'];
  const commit = box.run('git', ['commit', '-m', 'Work', ...flags], { env: { GIT_EDITOR: join(box.home, 'editor') } });
  await eventually(() => existsSync(waiting));
  return () => {
    box.write(go, '');
    return commit;
  };
}

const REMEMBER = ['remember', 'Deploy with helm.'];
for (const [where, waitsIn, remember, skipped] of [
  ['with no /proc', 'hook', (box) => withoutProc(box, REMEMBER), skip],
  ['with no /proc', 'editor', (box) => withoutProc(box, REMEMBER), skip],
  ['from a sandbox', 'hook', (box) => inSandbox(box, REMEMBER), skip],
  ['where only ps shows processes', 'hook', (box) => asIfOnMac(() => box.clawlike(REMEMBER)), false],
]) {
  test(`${where}, a lesson waits for a commit of the user's that is in its ${waitsIn}`, { skip: skipped }, async (t) => {
    const box = await memory(t);
    const finish = await startSlowCommit(box, waitsIn);
    const taught = await remember(box);
    const committed = await finish();
    assert.deepEqual([taught.code, committed.code], [0, 0], taught.stderr + committed.stderr);
    await box.sync();
    assert.equal(box.git(['log', '-2', '--format=%s']), 'Learn: Deploy with helm.\nWork');
  });
}

test('with no /proc, staged work holds no lesson back where no hook could be running', { skip }, async (t) => {
  const box = await memory(t);
  box.write('notes', 'work\n');
  box.git(['add', 'notes']);
  await withoutProc(box, REMEMBER);
  assert.equal(lastSubject(box), 'Learn: Deploy with helm.');
});

test('from a sandbox, a live lock and a live session are respected, and the read-only cache is no fault', { skip }, async (t) => {
  const box = await memory(t);
  Object.assign(box.env, {
    CLAUDE_PID: String(process.pid),
    CLAWLIKE_PROVIDER: 'ollama',
    CLAWLIKE_BASE_URL: 'http://127.0.0.1:1',
  });
  await box.hook('SessionStart', box.transcript().user('Still going').assistant('Yes.'));
  box.transcript().user('Look at the tides').assistant('They are high.');

  const release = tryLock(join(box.repo, '.git/clawlike/locks/worker'));
  const status = await inSandbox(box, ['status', '--json']).finally(release);
  assert.equal(JSON.parse(status.stdout).queue.workerRunning, true);

  const learned = await inSandbox(box, ['learn', '--verbose']);
  assertHolds(learned.stdout + learned.stderr, 'model calls cannot be counted here');
  assert.deepEqual([(await box.found('the tides')) > 0, await box.found('Still going')], [true, 0]);
  assertHolds((await inSandbox(box, ['doctor', '--no-hook'])).stdout, 'cannot be written from here');
  const refused = await inSandbox(box, ['config', 'set', 'dailyCalls', '1', '--scope', 'user']);
  assertHolds(refused.stderr, '.config/clawlike-code', "In an agent's sandbox, run the command outside it");
});

for (const [system, on, skipped] of [
  ['through /proc', (act) => act(), process.platform !== 'linux'],
  ['through lsof', asIfOnMac, !hasLsof && 'lsof is not installed'],
]) {
  test(`a claude that is not on PATH is found ${system}, and kept after it has exited`, { skip: skipped }, async (t) => {
    const box = await memory(t);
    const path = join(box.dir, 'an app/claude');
    mkdirSync(dirname(path));
    copyFileSync('/bin/bash', path);
    const host = spawn(path, ['-c', 'read -r _'], { env: {} });
    await once(host, 'spawn');
    box.env.CLAUDE_PID = String(host.pid);
    const { project } = await box.open();
    await on(() => box.call(() => prepareHandOff(project))).finally(() => host.stdin.end());
    await once(host, 'exit');
    assert.equal(await on(() => box.call(findClaude)), path);
  });
}

test('with no process to ask, claude is found where its installer puts it', async (t) => {
  const box = await memory(t);
  assert.equal(await box.call(findClaude), undefined);
  box.write('../.local/bin/claude', '#!/bin/sh\n', { mode: 0o755 });
  assert.equal(await box.call(findClaude), join(box.home, '.local/bin/claude'));
});
