import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkNode } from '../../lib/upkeep/doctor/tools.ts';
import { DIALECTS, startModelServer } from '../support/model-server.ts';
import { memory } from '../support/sandbox.ts';

const lesson = (box, id, fields, text) => box.write(`.clawlike/lessons/${id}.md`, `---\n${fields}\n---\n${text}\n`);
const check = (report, name) => report.checks.find((one) => one.name === name);
const said = (report, name) =>
  check(report, name)
    .findings.map(({ level, problem, remedy }) => `${level}: ${problem} ${remedy}`)
    .join('\n');
const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test('a sound memory has no fault, and the hook that was fired leaves nothing behind', async (t) => {
  const box = await memory(t, '--vendor');
  assert.match(check(await box.json(['doctor']), 'hook').detail, /\.claude\/clawlike ran, and had nothing to give/);
  lesson(box, 'pnpm', 'target: AGENTS.md\ncommands: npm install\naction: deny', 'Use pnpm.');
  const before = filesUnder(box.repo);

  const { code, stdout } = await box.clawlike(['doctor']);

  assert.equal(code, 0, stdout);
  assert.match(stdout, /ran, and gave the memory[\s\S]*\nNo faults\.\n$/);
  assert.deepEqual(filesUnder(box.repo), before);
});

test('a vendored copy that is broken, unwired or switched off is a fault with its remedy', async (t) => {
  const box = await memory(t, '--vendor');
  rmSync(join(box.repo, '.claude/clawlike/dist/subagent-start.cjs'));
  box.write('.claude/settings.json', box.read('.claude/settings.json').replace('hooks/stop.sh', 'hooks/other.sh'));
  box.write('.claude/settings.local.json', '{"disableAllHooks": true}');

  const report = await box.json(['doctor']);

  assert.match(said(report, 'hook'), /^fault: The hook failed: Error: Cannot find module .*init --vendor/);
  assert.match(
    said(report, 'host'),
    /disableAllHooks" is set in \.claude\/settings\.local\.json[\s\S]*vendored hooks for Stop\./,
  );
  const off = await box.json(['doctor'], { env: { CLAWLIKE_DISABLE: '1' } });
  assert.match(said(off, 'host'), /CLAWLIKE_DISABLE switches every hook off/);
  assert.equal(check(off, 'hook').state, 'skipped');
});

test('with --no-hook none of the repository’s code runs', async (t) => {
  const box = await memory(t, '--vendor');
  box.write('.claude/clawlike/hooks/subagent-start.sh', 'touch ran\n');
  await box.ok(['doctor', '--no-hook', '--fix']);
  assert.ok(!existsSync(join(box.repo, 'ran')));
  assert.match(said(await box.json(['doctor']), 'hook'), /ended without loading the memory/);
  assert.ok(existsSync(join(box.repo, 'ran')));
});

test('each kind of fault in the memory is named with a remedy, and the exit code is 1', async (t) => {
  const box = await memory(t, '--vendor');
  lesson(box, 'typo', 'comands: yarn\naction: deny\nowner: platform', 'Yarn is slow.');
  lesson(box, 'malformed', 'action: block\ncommands: /(?=x)/', 'Lookahead.');
  lesson(box, 'toothless', 'action: deny', 'Do not touch production.');
  lesson(box, 'broad', 'commands: "*"\naction: deny', 'Think first.');
  lesson(box, 'a-tabs', 'kind: rule', 'Indent with tabs.');
  lesson(box, 'b-tabs', 'kind: rule', 'Never indent with tabs.');
  lesson(box, 'a-tests', 'kind: rule', 'Run the tests before every commit.');
  lesson(box, 'b-tests', 'commands: git commit', 'Always run the tests before every commit');
  box.write(
    '.clawlike/context/rules.md',
    `---\ncontract: Hard rules and procedures for work in this repository, that could be checked.\n---\n${'- A long rule of many words.\n'.repeat(600)}`,
  );
  box.write('.clawlike/config.json', '{"provider": "openai", "envelope": {"maxTokens": 3500}}');

  const { code, stdout } = await box.clawlike(['doctor', '--json']);

  assert.equal(code, 1);
  const report = JSON.parse(stdout);
  for (const [name, pattern] of [
    ['lessons', /fault: .*typo\.md: "comands" is not a field.* Write "commands"/],
    ['lessons', /warning: .*"owner" is not a field/],
    ['lessons', /fault: .*"action: block" is read as warn/],
    ['lessons', /fault: .*never matches/],
    ['lessons', /fault: .*toothless\.md: "action: deny" stops nothing/],
    ['guards', /^fault: broad is too broad .*clawlike edit broad"\.$/],
    ['agreement', /fault: b-tabs .* seems to contradict a-tabs/],
    ['agreement', /fault: b-tests repeats a-tests .*clawlike forget a-tests/],
    ['context', /^fault: The contracts of AGENTS\.md and rules\.md overlap[^\n]*$/],
    ['envelope', /fault: rules\.md: \d+ lines cut[\s\S]*warning: The envelope is over .*rules\.md/],
    ['settings', /fault: .*"provider" is ignored/],
  ])
    assert.match(said(report, name), pattern);
});

test('a guard that looks narrow is too broad if it catches much of what this project does', async (t) => {
  const box = await memory(t, '--vendor');
  lesson(box, 'cargo', 'commands: cargo\naction: ask', 'Mind the build.');
  assert.equal(check(await box.json(['doctor', '--no-hook']), 'guards').state, 'ok');
  box.write('.clawlike/sessions/s.md', `## Assistant\n${'- ⚙ Bash `cargo test`\n- ⚙ Bash `ls`\n'.repeat(10)}`);
  assert.match(said(await box.json(['doctor', '--no-hook']), 'guards'), /cargo is too broad.*fired on 10 of 20/);
});

test('--fix restores sessions and renames a singular field, and with --dry-run changes nothing', async (t) => {
  const box = await memory(t, '--vendor');
  const session = box.transcript().user('Hello').assistant('Hi.');
  await box.ok(['learn', session.path]);
  const saved = `.clawlike/sessions/${session.session}.md`;
  const text = box.read(saved);
  rmSync(join(box.repo, saved));
  lesson(box, 'yarn', '# Agreed in May.\ncommand: yarn\naction: deny', 'Yarn is slow.');
  const typed = box.read('.clawlike/lessons/yarn.md');

  const dry = await box.json(['doctor', '--fix', '--dry-run']);
  assert.deepEqual([dry.ok, dry.fixes.map(({ state }) => state)], [false, ['planned', 'planned']]);
  assert.ok(!existsSync(join(box.repo, saved)));
  assert.equal(box.read('.clawlike/lessons/yarn.md'), typed);

  assert.equal((await box.clawlike(['doctor', '--fix'])).code, 0);
  assert.equal(box.read(saved), text);
  assert.equal(box.read('.clawlike/lessons/yarn.md'), typed.replace('command:', 'commands:'));
});

test('--fix hides sessions from git, and does not bring to life a guard that would stop ordinary work', async (t) => {
  const box = await memory(t, '--vendor');
  lesson(box, 'all', 'command: "*"\naction: deny', 'Think first.');
  lesson(box, 'cargo', 'command: cargo\naction: ask', 'Mind the build.');
  box.write('.clawlike/sessions/s.md', `## Assistant\n${'- ⚙ Bash `cargo test`\n'.repeat(10)}`);
  const { ok, fixes } = await box.json(['doctor', '--fix']);
  assert.deepEqual([ok, fixes.map(({ does }) => does)], [false, ['write .clawlike/sessions/.gitignore']]);
});

test('the provider is called only with --call-model, and a missing or refused key is a fault', async (t) => {
  const box = await memory(t, '--vendor');
  const server = await startModelServer(t, { body: DIALECTS.openai.answer('{"ready":true}') }, { status: 401 });
  box.expectError('refused (401)');
  Object.assign(box.env, { CLAWLIKE_PROVIDER: 'openai', CLAWLIKE_BASE_URL: server.url });
  assert.match(said(await box.json(['doctor']), 'provider'), /^fault: OPENAI_API_KEY is not set/);
  box.env.OPENAI_API_KEY = 'dummy';
  assert.ok((await box.json(['doctor'])).ok);
  assert.equal(server.requests.length, 0);
  assert.match(check(await box.json(['doctor', '--call-model']), 'provider').detail, /it answered/);
  assert.match(said(await box.json(['doctor', '--call-model']), 'provider'), /^fault: The call failed: .*refused \(401\)/);
});

test('a Node older than the package asks for is a fault', () => {
  const faults = (version) => checkNode(version).findings.filter(({ level }) => level === 'fault').length;
  assert.deepEqual(['20.9.0', '20.18.1', '22.1.0'].map(faults), [1, 0, 0]);
});
