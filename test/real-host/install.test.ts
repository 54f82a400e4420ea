import assert from 'node:assert/strict';
import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareHost, bash } from '../support/host.ts';
import { commitWorkingTree, serveRepository, setUpNpm } from '../support/publish.ts';
import { PACKAGE } from '../support/sandbox.ts';

const PLUGIN = 'clawlike-code@clawlike-code';

/** A host whose npm knows only a loopback registry, and a repository to install the package from. */
async function prepare(t) {
  const host = await bareHost(t);
  return { host, prefix: await setUpNpm(t, host), source: commitWorkingTree(host, join(host.dir, 'source')) };
}

/** Installs globally, deletes what it was installed from, and runs `init` through the link that npm made. */
async function installAndInit({ host, prefix, source }, specifier) {
  await host.succeed('npm', ['install', '--global', specifier]);
  rmSync(source, { recursive: true });
  host.package = join(realpathSync(join(prefix, 'bin/clawlike')), '../..');
  await host.succeed(join(prefix, 'bin/clawlike'), ['init']);
}

async function installFromMarketplace(t, { host, source }, scope) {
  const url = await serveRepository(t, host, source);
  await host.claude(['plugin', 'marketplace', 'add', url]);
  await host.claude(['plugin', 'install', PLUGIN, '--scope', scope]);
  const plugins = JSON.parse((await host.claude(['plugin', 'list', '--json'])).stdout);
  host.package = plugins.find(({ id }) => id === PLUGIN).installPath;
}

/** A rule stated in one session is saved, proposed, accepted by the agent in a second, and known in a third. */
async function assertLearns(host) {
  await host.print('we use pnpm here, never npm');
  assert.match((await host.savedSessions()).join(), /we use pnpm here, never npm/);
  const [{ id }] = await host.json(['lessons']);

  host.api.script.push(bash(`clawlike accept ${id}`));
  await host.print('Accept it', ['--allowedTools', 'Bash(clawlike:*)']);
  assert.equal(host.git(['log', '-1', '--format=%s']), 'Learn: We use pnpm here, never npm.');

  await host.print('Hello');
  assert.match(host.received, /<layer name="AGENTS[^<]*- We use pnpm here, never npm\./);
  assert.deepEqual((await host.json(['status'])).errors, []);
}

test('the memory loop runs from a tarball made by npm pack', async (t) => {
  const setup = await prepare(t);
  const { host, source } = setup;
  const { stdout: tarball } = await host.succeed('npm', ['pack', '--silent'], { cwd: source });

  await installAndInit(setup, join(source, tarball.trim()));

  await assertLearns(host);
});

test('the memory loop runs after npm install -g from a git URL', async (t) => {
  const setup = await prepare(t);

  await installAndInit(setup, `git+file://${setup.source}`);

  await assertLearns(setup.host);
});

test('the memory loop runs from a git marketplace, set up by the slash command', async (t) => {
  const setup = await prepare(t);
  const { host } = setup;
  await installFromMarketplace(t, setup, 'user');
  host.api.script.push(bash('clawlike init --no-wire'));

  await host.print('/clawlike-code:init');

  assert.match(host.toolResults[0], /Memory is set up/);
  await assertLearns(host);
});

test('init keeps a git marketplace as the source, and undoes an uninstall', async (t) => {
  const setup = await prepare(t);
  const { host } = setup;
  await installFromMarketplace(t, setup, 'user');
  const listMarketplaces = async () => (await host.claude(['plugin', 'marketplace', 'list', '--json'])).stdout;
  const marketplaces = await listMarketplaces();

  for (const copy of [host.package, PACKAGE]) {
    host.package = copy;
    assert.equal((await host.json(['init'])).host.state, 'already');
  }
  assert.ok(!existsSync(join(host.repo, '.claude')));

  assert.equal((await host.json(['uninstall'])).host.state, 'done');
  assert.equal((await host.json(['init'])).host.state, 'done');
  assert.equal(await listMarketplaces(), marketplaces);
  assert.ok(await host.hasMemory());
});

test('init repairs the wiring after the package has moved', async (t) => {
  const host = await bareHost(t);
  host.package = commitWorkingTree(host, join(host.dir, 'before'));
  symlinkSync(join(PACKAGE, 'node_modules'), join(host.package, 'node_modules'));
  await host.json(['init']);
  rmSync(host.package, { recursive: true });
  host.package = PACKAGE;
  assert.ok(!(await host.hasMemory()));

  assert.equal((await host.json(['init'])).host.state, 'done');

  assert.ok(await host.hasMemory());
});
