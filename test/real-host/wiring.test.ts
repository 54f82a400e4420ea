import assert from 'node:assert/strict';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareHost } from '../support/host.ts';

/** A repository with a committed memory, in a host that has not heard of the plugin. */
async function unwired(t) {
  return (await bareHost(t)).init();
}

async function succeed(host, command, cwd = host.repo) {
  assert.deepEqual((await host.json([command], { cwd })).host, { state: 'done', commands: [] });
}

function addFolders(host) {
  const [subfolder, worktree] = [join(host.repo, 'src'), join(host.home, 'worktree')];
  mkdirSync(subfolder);
  host.git(['worktree', 'add', '-q', worktree]);
  return { top: host.repo, subfolder, worktree };
}

function addClone(host) {
  const clone = join(host.home, 'clone');
  host.git(['clone', '-q', host.repo, clone]);
  return clone;
}

/** The host lists a loaded plugin's skills even where our own switch keeps its hooks quiet. */
async function loadsPlugin(host, cwd) {
  await host.print('Hello', [], { cwd });
  return host.received.includes('clawlike-code:memory');
}

for (const place of ['top', 'subfolder', 'worktree']) {
  test(`init and uninstall, run in the ${place}, reach the whole repository`, async (t) => {
    const host = await unwired(t);
    const folders = addFolders(host);

    await succeed(host, 'init', folders[place]);
    for (const [name, cwd] of Object.entries(folders)) assert.ok(await host.hasMemory(cwd), name);

    await succeed(host, 'uninstall', folders[place]);
    for (const [name, cwd] of Object.entries(folders)) assert.ok(!(await loadsPlugin(host, cwd)), name);
  });
}

test('init leaves other repositories, the work tree and the plugin cache alone', async (t) => {
  const host = await unwired(t);
  await succeed(host, 'init');

  assert.ok(await loadsPlugin(host, host.repo));
  assert.ok(!(await loadsPlugin(host, addClone(host))));
  assert.equal(host.git(['status', '--porcelain']), '');
  assert.ok(!existsSync(join(host.env.CLAUDE_CONFIG_DIR, 'plugins/cache/clawlike-code')));
});

test('the first interactive session after init has the memory', async (t) => {
  const host = await unwired(t);
  await succeed(host, 'init');
  host.api.script.push('Good morning.');

  const terminal = await host.interactive();
  await terminal.type('Hello');
  await terminal.answered('Good morning.');

  assert.match(host.received, /<persistent-memory/);
  assert.doesNotMatch(terminal.screen, /error|failed|problem/i);
});

test('uninstall in one repository leaves the memory working in another', async (t) => {
  const host = await unwired(t);
  const clone = addClone(host);
  await succeed(host, 'init');
  await succeed(host, 'init', clone);

  await succeed(host, 'uninstall');

  assert.ok(await host.hasMemory(clone));
});

test('init and uninstall can be repeated, in any order', async (t) => {
  const host = await unwired(t);
  for (const command of ['uninstall', 'init', 'uninstall', 'uninstall', 'init', 'init']) await succeed(host, command);

  assert.ok(await host.hasMemory());
});
