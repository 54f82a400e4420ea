import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareHost, bash, occurrences } from '../support/host.ts';
import { PACKAGE } from '../support/sandbox.ts';

const RULE = 'Ship from the release branch only.';

/** A teammate's clone of a repository with a vendored runtime, in a host that has no plugin. */
async function vendoredClone(t) {
  const host = await (await bareHost(t)).init('--vendor');
  await host.json(['remember', RULE, '--target', 'AGENTS.md', '--command', 'deploy', '--action', 'deny']);
  // The host lists recent commits to the model, and a lesson's commit quotes it.
  host.git(['commit', '-q', '--amend', '-m', 'Add a lesson']);
  const clone = join(host.home, 'clone');
  host.git(['clone', '-q', host.repo, clone]);
  host.repo = clone;
  return host;
}

test('a fresh clone with nothing installed is given the memory, guarded and saved', async (t) => {
  const host = await vendoredClone(t);
  host.api.script.push(bash('deploy'), 'I was stopped.');

  await host.print('Go on', ['--allowedTools', 'Bash']);

  assert.equal(occurrences(host.turns[0].text, RULE), 1);
  assert.ok(host.toolResults[0].includes(RULE));
  assert.match(host.git(['grep', '-h', 'I was stopped', 'refs/clawlike/sessions']), /I was stopped/);
  assert.equal(host.git(['status', '--porcelain']), '');
});

test('with the plugin installed as well, only one set of hooks acts', async (t) => {
  const host = await vendoredClone(t);
  // A second Stop would leave no trace in the conversation, so the programs that start are counted.
  const [node, log] = [join(host.dir, 'logging-node'), join(host.dir, 'programs.log')];
  host.write(node, `#!/bin/sh\necho "$1" >>'${log}'\nexec node "$@"\n`);
  await host.run('chmod', ['+x', node]);
  host.env.CLAWLIKE_NODE = node;

  await host.print('Hello', ['--plugin-dir', PACKAGE]);

  assert.equal(occurrences(host.received, RULE), 1);
  assert.equal(occurrences(host.read(log), '/stop.cjs'), 1);
  assert.equal(new Set(host.read(log).match(/^.*(?=\/dist\/)/gm)).size, 1);
});

test('the agent can run clawlike, though nothing is installed', async (t) => {
  const host = await vendoredClone(t);
  host.api.script.push(bash('clawlike lessons'), 'Done.');

  await host.print('Go on', ['--allowedTools', 'Bash']);

  assert.ok(host.toolResults[0].includes(RULE), host.toolResults[0]);
});
