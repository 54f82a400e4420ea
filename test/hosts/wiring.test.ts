import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

const HOLLOW = [
  '',
  '{}\n',
  '// Nothing {yet}.\n',
  '{"hooks":{}}',
  '\uFEFF{\r\n  "version": 1,\r\n  "hooks": {\r\n    "stop": [],\r\n    "Stop": [],\r\n    "SessionEnd": []\r\n  }\r\n}\r\n',
];

test('uninstall leaves the empty files, objects and lists that were there before init', async (t) => {
  const box = await installed(t);
  const paths = ['.codex/hooks.json', '.gemini/settings.json', '.cursor/hooks.json'];
  for (const text of HOLLOW) {
    for (const path of paths) box.write(path, text);
    await box.ok(['init', '--agent', 'codex,gemini,cursor']);
    assert.match(box.read('.cursor/hooks.json'), /"version": ?1/);
    await box.ok(['uninstall', '--agent', 'codex,gemini,cursor']);
    for (const path of paths) assert.equal(box.read(path), text);
  }
});

test("a teammate's uninstall removes the files that hold nothing else", async (t) => {
  const box = await installed(t);
  await box.ok(['init', '--agent', AGENTS.join()]);
  rmSync(join(box.repo, '.git/clawlike/wired'), { recursive: true });
  await box.ok(['uninstall', '--agent', AGENTS.join()]);
  assert.equal(changes(box), '');
});

test("Codex's own folder, or its rules, may be linked in from elsewhere", async (t) => {
  for (const link of ['.codex', '.codex/rules']) {
    const box = await installed(t);
    const [kept, path] = [join(box.dir, 'dotfiles'), join(box.home, link)];
    for (const folder of [kept, dirname(path)]) mkdirSync(folder, { recursive: true });
    symlinkSync(kept, path);
    await box.ok(['init', '--agent', 'codex']);
    assert.equal(readdirSync(join(box.home, '.codex/rules')).length, 1);
    await box.ok(['uninstall', '--agent', 'codex']);
    assert.deepEqual(readdirSync(path), []);
  }
});

test('a file that cannot be merged into stops init before it writes any', async (t) => {
  for (const [path, text] of [
    ['.gemini/settings.json', '{"hooks": '],
    ['.cursor/hooks.json', '{"hooks": {"stop": "mine"}}'],
    ['.cursor/hooks.json', '{"hooks": {"stop": null}}'],
    ['.cursor/hooks.json', '{"hooks": {}, "hooks": {"stop": []}}'],
    ['.cursor/hooks.json', 'null'],
    ['.cursor', ''],
    ['.opencode/plugins/clawlike.js', 'export const Mine = 1;\n'],
  ]) {
    const box = await installed(t);
    box.write(path, text);
    assertHolds(await box.fails(1, ['init', '--agent', AGENTS.join()]), path);
    assert.deepEqual([changes(box), box.read(path)], [`?? ${path}`, text]);
  }
});

test('init and doctor say when a client cannot read its file, as it is saved', async (t) => {
  const box = await installed(t, 'copilot', 'gemini');
  await box.ok(['init', '--agent', 'copilot,gemini']);
  const files = ['.github/hooks/clawlike.json', '.gemini/settings.json'].map((path) => [path, box.read(path)]);
  for (const [resave, unreadable] of [
    [(text) => `\uFEFF${text}`, [true, true]],
    [(text) => Buffer.from(text, 'utf16le'), [true, true]],
    [(text) => text.replace(/\n\}/, ',$&'), [true, true]],
    [(text) => `// Ours.\n${text}`, [true, false]],
    [(text) => text.replaceAll('\n', '\r\n'), [false, false]],
  ]) {
    for (const [path, text] of files) box.write(path, resave(text));
    for (const command of ['init --agent copilot,gemini', 'doctor --no-hook']) {
      const { stdout } = await box.clawlike(command.split(' '));
      assert.deepEqual(
        files.map(([path]) => stdout.includes(`Save ${path} as UTF-8`)),
        unreadable,
      );
    }
  }
});

test('doctor asks nobody to install Claude Code where only other agents are wired', async (t) => {
  const box = await installed(t);
  await box.ok(['init', '--agent', 'codex']);
  assertHolds(await box.ok(['doctor', '--no-hook']), 'Claude Code is not wired here', 'Codex is not on PATH');
});

test("an agent's own uninstall is told to the user in the form that its client shows", async (t) => {
  const box = (await installed(t)).useScripts();
  const input = JSON.stringify({ session_id: 'one', cwd: box.repo });
  for (const [agent, field] of Object.entries({ codex: 'systemMessage', copilot: 'message' })) {
    await box.ok(['init', '--agent', agent]);
    await box.ok(['uninstall'], { env: { CODEX_THREAD_ID: 'one' } });
    assertHolds(JSON.parse(await box.ok(['hook', agent, 'turn-end'], { input }))[field], 'The agent ran "clawlike uninstall"');
    assert.equal(await box.ok(['hook', agent, 'turn-end'], { input }), '');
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

test('where clawlike is missing, each wiring tells the model where the rules are, and the user once', async (t) => {
  const box = await installed(t);
  await box.ok(['init', '--agent', AGENTS.join()]);
  rmSync(join(box.bin, 'clawlike'));
  const printedBy = async (path) => {
    const hooks = Object.values(JSON.parse(box.read(path)).hooks).flatMap(([entry]) => entry.hooks ?? entry);
    const results = await Promise.all(
      hooks.map(({ command, bash }) => box.run('bash', ['-c', command ?? bash], { input: '{}' })),
    );
    for (const { code, stderr } of results) assert.deepEqual([code, stderr], [0, '']);
    return results.flatMap(({ stdout }) => stdout.split('\n').filter(Boolean)).map((line) => JSON.stringify(JSON.parse(line)));
  };
  const times = (lines, text) => lines.filter((line) => line.includes(text)).length;
  for (const path of ['.codex/hooks.json', '.github/hooks/clawlike.json', '.gemini/settings.json', '.cursor/hooks.json']) {
    const lines = await printedBy(path);
    const notices = path.startsWith('.cursor') ? 0 : 1;
    assert.deepEqual([times(lines, 'keeps its rules for agents'), times(lines, 'Not installed here')], [1, notices], path);
  }
});
