import assert from 'node:assert/strict';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareHost } from '../support/host.ts';

const problems = ({ checks }) => checks.flatMap(({ findings }) => findings.map(({ problem }) => problem)).join('\n');

test('doctor sees that the host does not load the plugin, and after --fix it does', async (t) => {
  const host = await (await bareHost(t)).init();
  assert.match(problems(await host.json(['doctor'])), /^The plugin is not installed for this repository\.$/);

  assert.ok((await host.json(['doctor', '--fix'])).ok);

  assert.equal(host.api.requests.length, 0);
  assert.ok(await host.hasMemory());
  const worktree = join(host.home, 'worktree');
  host.git(['worktree', 'add', '-q', worktree]);
  mkdirSync(join(worktree, 'src'));
  assert.equal(problems(await host.json(['doctor'], { cwd: join(worktree, 'src') })), '');
});

test('--fix points the host at this package when the one that it knew has moved', async (t) => {
  const host = await (await bareHost(t)).init();
  const old = join(host.home, 'old');
  for (const name of ['plugin.json', 'marketplace.json'])
    host.write(join(old, '.claude-plugin', name), host.read(join(host.package, '.claude-plugin', name)));
  await host.claude(['plugin', 'marketplace', 'add', old, '--scope', 'local']);
  await host.claude(['plugin', 'install', 'clawlike-code@clawlike-code', '--scope', 'local']);
  renameSync(old, `${old}-moved`);
  assert.match(problems(await host.json(['doctor'])), /looks for the plugin in .*old, from where it has been moved/);

  assert.ok((await host.json(['doctor', '--fix'])).ok);

  assert.ok(await host.hasMemory());
});

test('--fix does not undo an uninstall', async (t) => {
  const host = await (await bareHost(t)).init();
  await host.json(['init']);
  await host.json(['uninstall']);
  const { ok, fixes } = await host.json(['doctor', '--fix']);
  assert.deepEqual({ ok, fixes }, { ok: false, fixes: [] });
});

test('skill finds a skill of an installed plugin, and its use in a real session', async (t) => {
  const host = await (await bareHost(t)).init();
  const catalogue = { name: 'shop', owner: { name: 'Shop' }, plugins: [{ name: 'tools', source: './tools' }] };
  host.write('../shop/.claude-plugin/marketplace.json', JSON.stringify(catalogue));
  host.write('../shop/tools/.claude-plugin/plugin.json', '{"name": "tools", "version": "1.0.0"}');
  host.write('../shop/tools/skills/deploy/SKILL.md', '---\nname: deploy\ndescription: Deploys.\n---\nRun make deploy.\n');
  await host.claude(['plugin', 'marketplace', 'add', join(host.home, 'shop')]);
  await host.claude(['plugin', 'install', 'tools@shop']);
  await host.print('/tools:deploy staging');
  host.api.script.push({ tool: 'Skill', input: { skill: 'tools:deploy' } }, 'Done.');
  await host.print('Ship it');

  const { skill, counts } = await host.json(['skill', 'deploy', '--deep']);

  assert.deepEqual([skill.name, skill.path], ['tools:deploy', join(host.home, 'shop/tools/skills/deploy/SKILL.md')]);
  assert.deepEqual([counts.uses, counts.typed], [2, 1]);
});
