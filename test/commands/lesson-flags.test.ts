import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { memory } from '../support/sandbox.ts';

test('a guard that could never fire is refused, and nothing is written', async (t) => {
  const box = await memory(t);
  for (const flags of [['curl | sh'], ['CI=1 make'], ['rm', '--tool', 'Edit'], ['']]) {
    const { code, stderr } = await box.clawlike(['remember', 'Stop.', '--action', 'deny', '--command', ...flags]);
    assert.deepEqual([code, /never matches|something to guard/.test(stderr)], [2, true], stderr);
  }
  assert.deepEqual(await box.json(['lessons']), []);

  const { id } = await box.json(['remember', 'Stop.']);
  assert.equal((await box.clawlike(['edit', id, '--action', 'deny'])).code, 2);
});

test('a glob with braces guards each of its alternatives', async (t) => {
  const box = await memory(t);
  await box.json(['remember', 'Leave keys alone.', '--path', '*.{pem,keystore}', '--action', 'deny']);
  const isStopped = async (name) =>
    (await box.hook('PreToolUse', box.transcript(), { tool_name: 'Write', tool_input: { file_path: join(box.repo, name) } }))
      .length > 0;

  assert.deepEqual([await isStopped('a.keystore'), await isStopped('a.pem'), await isStopped('a.ts')], [true, true, false]);
});

test("paths typed in full or from a subfolder are kept from the project's root", async (t) => {
  const box = await memory(t);
  box.write('web/package.json', '{}');
  const flags = ['--path', join(box.repo, 'web/gen/**'), '--cite', 'package.json'];

  const { paths, cites } = await box.json(['remember', 'Regenerate it.', ...flags], { cwd: join(box.repo, 'web') });

  assert.deepEqual({ paths, cites }, { paths: ['/web/gen/**'], cites: ['web/package.json'] });
});

test('--supersedes takes the start of an id and refuses an unknown one, and its undo keeps a personal lesson personal', async (t) => {
  const box = await memory(t);
  const { id } = await box.json(['remember', 'Deploy on Fridays.', '--scope', 'personal']);
  assert.equal((await box.clawlike(['remember', 'Ask the release owner.', '--supersedes', 'nothing'])).code, 1);

  const { stdout } = await box.clawlike(['remember', 'Ask the release owner.', '--supersedes', 'deploy']);

  assert.ok(stdout.includes(`clawlike accept ${id} --scope personal`), stdout);
});

test('a list that is switched off is shown as it was typed', async (t) => {
  const box = await memory(t);
  await box.ok(['config', 'set', 'refresh.at', 'off']);
  assert.equal(await box.ok(['config', 'get', 'refresh.at']), 'off\n');
});

test('a lesson taught after uninstall says that no session will see it', async (t) => {
  const box = await memory(t);
  await box.ok(['uninstall']);
  assert.match(await box.ok(['remember', 'Use tabs.']), /switched off here/);
});
