import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareHost, bash, hostWithMemory } from '../support/host.ts';
import { PACKAGE } from '../support/sandbox.ts';

test('the plugin and its marketplace pass strict validation', async (t) => {
  const host = await bareHost(t);
  for (const manifest of ['plugin.json', 'marketplace.json']) {
    const { stdout } = await host.claude(['plugin', 'validate', '--strict', join(PACKAGE, '.claude-plugin', manifest)]);
    assert.match(stdout, /Validation passed/);
  }
});

test('the plugin has the version of the package, since the host updates only when it changes', () => {
  assert.equal(require('../../.claude-plugin/plugin.json').version, require('../../package.json').version);
});

test('before init, the plugin tells the model nothing and writes nothing', async (t) => {
  const host = await bareHost(t);
  await host.print('we use pnpm here, never npm', ['--plugin-dir', PACKAGE]);

  assert.doesNotMatch(host.received, /<persistent-memory/);
  assert.deepEqual(readdirSync(host.repo), ['.git']);
  assert.ok(!readdirSync(join(host.repo, '.git')).includes('clawlike'));
});

test('/clawlike-code:init sets up a memory that the next session loads', async (t) => {
  const host = await bareHost(t);
  host.flags = ['--plugin-dir', PACKAGE];
  host.api.script.push(bash('clawlike init --no-wire'));

  await host.print('/clawlike-code:init');

  assert.match(host.received, /Memory is set up/);
  assert.ok(await host.hasMemory());
});

const SLASH_COMMANDS = [
  { typed: 'status', runs: 'clawlike status', result: /AGENTS\.md/ },
  { typed: 'remember tabs are fine', runs: "clawlike remember 'Indent with tabs.'", result: /clawlike forget/ },
  { typed: 'search walrus', runs: "clawlike search -- 'walrus'", result: /Draw a walrus/ },
  { typed: 'review', runs: 'clawlike lessons --status candidate --json', result: /^\[\]/ },
  { typed: 'enforce', runs: 'clawlike enforce --dry-run', result: /No rules were found/ },
  { typed: 'publish', runs: 'clawlike publish --dry-run', result: /Nothing is unpublished/ },
  { typed: 'mute', runs: 'clawlike lessons', result: /No lessons yet/ },
];

for (const { typed, runs, result } of SLASH_COMMANDS) {
  test(`/clawlike-code:${typed} names a command that runs without asking permission`, async (t) => {
    const host = await hostWithMemory(t);
    await host.hook('Stop', host.transcript().user('Draw a walrus').assistant('Done.'));
    host.api.script.push(bash(runs));

    await host.print(`/clawlike-code:${typed}`);

    assert.ok(host.received.includes(runs.split(' ', 2).join(' ')));
    assert.match(host.toolResults.at(-1), result);
  });
}

test('the model is offered the memory skill alone, and can load it', async (t) => {
  const host = await hostWithMemory(t);
  host.api.script.push({ tool: 'Skill', input: { skill: 'clawlike-code:memory' } });

  await host.print('How does your memory work?');

  assert.deepEqual([...new Set(host.turns[0].text.match(/- clawlike-code:\w+/g))], ['- clawlike-code:memory']);
  assert.match(host.received, /# The project's memory/);
});
