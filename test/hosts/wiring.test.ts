import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

const AGENTS = ['codex', 'copilot', 'gemini', 'opencode', 'cursor'];
const OWN = {
  '.codex/hooks.json': '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}\n',
  '.gemini/settings.json': '{\n\t// Ours.\n\t"model": { "name": "pro" }\n}\n',
  '.cursor/hooks.json': '{\r\n  "version": 1,\r\n  "hooks": {\r\n    "stop": [{ "command": "mine" }]\r\n  }\r\n}\r\n',
  '.opencode/plugins/mine.js': 'export const Mine = async () => ({});\n',
};

async function installed(t, ...clients) {
  const box = await memory(t);
  symlinkSync(join(PACKAGE, 'bin/clawlike'), join(box.bin, 'clawlike'));
  for (const client of clients) box.write(join(box.bin, client), '#!/bin/sh\n', { mode: 0o755 });
  return box;
}

const changes = (box) => box.git(['status', '--porcelain', '--untracked-files=all', '--ignored', '--', ':!.clawlike']);

for (const [name, files] of Object.entries({ "beside the user's own": OWN, 'in a repository that has none': {} })) {
  test(`init wires each agent ${name}, once, and uninstall takes out just that`, async (t) => {
    const box = await installed(t);
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    box.git(['add', '-A']);
    box.git(['commit', '-q', '--allow-empty', '-m', 'Add settings']);

    await box.ok(['init', '--agent', 'codex,copilot', '--agent', 'Gemini-CLI,opencode,cursor']);
    box.git(['add', '-N', '.']);
    const wired = box.git(['diff']);
    for (const agent of AGENTS) assertHolds(wired, `clawlike hook ${agent} `);
    assert.ok(!wired.includes(box.dir) && !wired.includes(PACKAGE));
    await box.ok(['init', '--agent', AGENTS.join()]);
    assert.equal(box.git(['diff']), wired);

    box.git(['reset', '-q']);
    await box.ok(['uninstall', '--agent', AGENTS.join()]);
    assert.equal(changes(box), '');
  });
}

test('a file that cannot be merged into stops init before it writes any', async (t) => {
  for (const [path, text] of [
    ['.gemini/settings.json', '{"hooks": '],
    ['.cursor/hooks.json', '{"hooks": {"stop": "mine"}}'],
    ['.opencode/plugins/clawlike.js', 'export const Mine = 1;\n'],
  ]) {
    const box = await installed(t);
    box.write(path, text);
    assertHolds(await box.fails(1, ['init', '--agent', AGENTS.join()]), path);
    assert.deepEqual([changes(box), box.read(path)], [`?? ${path}`, text]);
  }
});

test('doctor names what would keep the hooks of Gemini CLI, OpenCode and Cursor from running', async (t) => {
  const box = await installed(t, 'gemini', 'opencode', 'cursor');
  await box.ok(['init', '--agent', 'gemini,opencode,cursor']);
  const report = async () => (await box.clawlike(['doctor', '--no-hook'])).stdout;
  const trust = (rules) => box.write(join(box.home, '.gemini/trustedFolders.json'), JSON.stringify(rules));

  trust({ [box.home]: 'TRUST_FOLDER', [box.repo]: 'DO_NOT_TRUST' });
  box.write(join(box.home, '.gemini/settings.json'), '{"hooksConfig": {"enabled": false, "disabled": ["clawlike"]}}');
  box.write(join(box.home, '.local/share/opencode/opencode.db'), 'damaged');
  box.write('.cursor/hooks.json', box.read('.cursor/hooks.json').replace('"hooks": {', '$& "afterFileEdit": [{}],'));
  const problems = [
    'not been told to trust',
    '"hooksConfig.enabled" is false',
    '/hooks enable',
    'opencode.db cannot be read',
    '"afterFileEdit"',
  ];
  assertHolds(await report(), ...problems);

  trust({ [join(box.home, 'another')]: 'TRUST_PARENT' });
  assert.ok(!(await report()).includes(problems[0]));
});

test("doctor says that a vendored copy cannot be OpenCode's plugin", async (t) => {
  const box = await memory(t, '--vendor');
  box.write(join(box.bin, 'opencode'), '#!/bin/sh\n', { mode: 0o755 });
  symlinkSync(join(box.repo, '.claude/clawlike/bin/clawlike'), join(box.bin, 'clawlike'));
  await box.ok(['init', '--agent', 'opencode']);
  assertHolds(await box.fails(1, ['doctor', '--no-hook']), 'has no plugin for OpenCode');
});
