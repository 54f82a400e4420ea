import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { READ_ONLY } from '../../lib/hosts/claude/permissions.ts';
import { assertHolds } from '../support/assertions.ts';
import { addRemote, commitFile, gitStatus } from '../support/git.ts';
import { contextOf, memory, PACKAGE, repository } from '../support/sandbox.ts';
import { Terminal } from '../support/terminal.ts';

const LOCAL = '.claude/settings.local.json';
const YES = ['init', '--no-wire', '--yes'];

/** A repository with a remote, a rule, Gemini CLI and a past session that broke the rule. */
function project(t) {
  const box = repository(t);
  commitFile(box, 'CLAUDE.md', '- Never run `make deploy`.\n');
  addRemote(box);
  box.write(join(box.bin, 'gemini'), '#!/bin/sh\n', { mode: 0o755 });
  box.transcript().user('we use pnpm here, never npm').tool('Bash', { command: 'make deploy' }).assistant('Done.');
  return box;
}

const namesOf = ({ steps }) => steps.map(({ name }) => name);

async function onTerminal(box, ...answers) {
  const terminal = new Terminal(box, ['sh', '-c', `"${PACKAGE}/bin/clawlike" init --no-wire; echo "exit $?"`]);
  try {
    for (const [index, keys] of answers.entries()) {
      await terminal.until('a question', () => terminal.screen.split(/\[Y\/n\]|\[all, none/).length > index + 1);
      for (const key of keys) terminal.press(key);
    }
    await terminal.shows('exit ');
    return terminal.screen;
  } finally {
    await terminal.close();
  }
}

test('--yes takes every recommendation, shows the guards without accepting them, and says what to commit', async (t) => {
  const box = project(t);
  const output = await box.ok(YES);

  assertHolds(
    output,
    '6/6',
    'No model call',
    'Broken 1 time: Never run `make deploy`',
    '1 rule can be checked before',
    '1 candidate waits',
  );
  assert.equal((await box.json(['config', 'get', 'git.lessons'])).value, 'side');
  assert.deepEqual(await box.lessons('status'), ['candidate']);
  assert.ok(JSON.parse(box.read(LOCAL)).permissions.allow.includes('Bash(clawlike search:*)'));
  await box.run('sh', ['-c', `${/git add .*/.exec(output)[0]} && git commit -qm Memory`]);
  assert.equal(gitStatus(box), '');
  assert.ok(!box.git(['ls-files']).includes(LOCAL));

  await box.ok(['enforce', '--yes']);
  const again = await box.json(YES);
  assert.deepEqual([again.steps, again.toCommit], [[], []]);
});

test('a dry run lists the steps with their model calls, and writes nothing', async (t) => {
  const box = project(t);
  const env = { CLAWLIKE_PROVIDER: 'anthropic' };
  const { steps } = await box.json([...YES, '--dry-run'], { env });

  assert.deepEqual(
    steps.map(({ name, modelCalls }) => `${name} ${modelCalls}`),
    ['lessons 0', 'gemini 0', 'permission 0', 'hint 0', 'history 1', 'rules 2'],
  );
  assertHolds(await box.ok([...YES, '--dry-run'], { env }), 'At most 2 model calls', 'Nothing was changed');
  assert.deepEqual([gitStatus(box), existsSync(join(box.repo, '.git/clawlike'))], ['', false]);
});

test('a flag or an earlier choice settles its step, and with no remote nothing is done for a team', async (t) => {
  const box = project(t);
  assert.deepEqual(namesOf(await box.json([...YES, '--dry-run', '--lessons', 'commit', '--agent', 'claude', '--hint'])), [
    'permission',
    'history',
    'rules',
  ]);
  await box.init('--lessons', 'leave');
  assert.ok(!namesOf(await box.json(YES)).includes('lessons'));
  assert.deepEqual(namesOf(await repository(t).json(YES)), ['permission']);
});

test('the past sessions of a repository inside this one are not counted before init either', async (t) => {
  const box = repository(t);
  box.git(['init', '-q', 'vendor/other']);
  box.write('web/index.js', '');
  for (const folder of ['vendor/other', 'web'])
    box
      .transcript({ cwd: join(box.repo, folder) })
      .user('Hello')
      .assistant('Hello.');
  assert.equal((await box.json(['init', '--no-wire', '--dry-run'])).history.sessions, 1);
});

test('with no terminal and no new flag, init takes none of the steps', async (t) => {
  const box = project(t);
  assertHolds(await box.ok(['init', '--no-wire']), '"clawlike learn" can read 1 past session');
  assert.equal(box.git(['status', '--porcelain']), '?? .clawlike/');
  assert.equal((await box.json(['config', 'get', 'git.lessons'])).value, 'commit');
});

test('on a terminal each step is asked, and only what is agreed to is done', async (t) => {
  const box = project(t);
  const [yes, no] = [['Enter'], ['n', 'Enter']];
  const screen = await onTerminal(box, yes, no, no, no, no, yes, ['1', 'Enter']);

  assertHolds(screen, '1 rule is checked before the agent acts', 'git add .clawlike\n', 'clawlike publish --pr', 'exit 0');
  assert.equal(box.git(['status', '--porcelain']), '?? .clawlike/');
  assert.equal((await box.json(['status'])).sessions, 0);
  assertHolds(await box.ok(['check', 'make deploy']), 'deny');
});

test('a hint that git ignores comes with the command that adds it all the same', async (t) => {
  const box = project(t);
  commitFile(box, '.gitignore', '.claude/*\n!.claude/settings.json\n');
  const output = await box.ok(YES);
  await box.run('sh', ['-c', output.match(/git add .*/g).join(' && ')]);
  assert.equal(box.git(['ls-files', '.claude']), '.claude/clawlike-hint.sh\n.claude/settings.json');
});

test('a first init in a subfolder says that it does not cover the repository', async (t) => {
  const box = repository(t);
  box.write('web/index.js', '');
  const warns = async (folder, ...flags) =>
    (await box.ok([...YES, '--dry-run', ...flags], { cwd: join(box.repo, folder) })).includes('this folder only');
  assert.deepEqual([await warns('web'), await warns('web', '--here'), await warns('.')], [true, false, false]);
});

test('until a hook has run in a clone, status asks for init and the hint goes on', async (t) => {
  const box = await memory(t, '--hint');
  box.write(join(box.bin, 'claude'), '#!/bin/sh\n', { mode: 0o755 });
  const asksForInit = async () =>
    [await box.ok(['status']), (await box.run('sh', ['-c', 'sh .claude/clawlike-hint.sh </dev/null'])).stdout].map((text) =>
      text.includes(': clawlike init'),
    );
  assert.deepEqual(await asksForInit(), [true, true]);
  await box.transcript().start();
  assert.deepEqual(await asksForInit(), [false, false]);
});

test('Ctrl-C at a question changes nothing', async (t) => {
  const box = project(t);
  assertHolds(await onTerminal(box, ['Enter'], ['C-c']), 'Nothing was changed', 'exit 1');
  assert.equal(gitStatus(box), '');
});

test("the permission joins the user's own rules, and uninstall takes out only ours", async (t) => {
  const box = await memory(t);
  const own = { permissions: { allow: ['Bash(make:*)'], deny: ['Read(.env)'] } };
  box.write(LOCAL, `\ufeff${JSON.stringify(own, null, '\t').replaceAll('\n', '\r\n')}`);
  await box.ok(['init', '--no-wire', '--allow-reads']);
  assert.deepEqual(JSON.parse(box.read(LOCAL).slice(1)).permissions.allow.slice(0, 2), [
    'Bash(make:*)',
    'Bash(clawlike search:*)',
  ]);
  await box.ok(['uninstall']);
  assert.deepEqual(JSON.parse(box.read(LOCAL).slice(1)), own);
});

test('settings that cannot be added to stop init before it writes anything', async (t) => {
  const box = project(t);
  box.write(LOCAL, '{"permissions": {"allow": "everything"}}');
  assertHolds(await box.fails(1, YES), '"permissions.allow"', 'must be a list');
  assert.ok(!existsSync(join(box.repo, '.clawlike')));
});

test('the commands that need no permission change nothing, even for an agent', async (t) => {
  const box = await memory(t);
  const { id } = await box.json(['remember', 'Never run `make deploy`.', '--guard']);
  const session = box.transcript().user('Deploy it').assistant('No.');
  await box.hook('Stop', session);
  const state = () => [box.git(['for-each-ref']), gitStatus(box)];
  const before = state();
  const operands = { search: 'deploy', show: session.session, recall: 'deploy', check: 'ls', why: id, backtest: id };
  for (const name of READ_ONLY) await box.ok([name, operands[name] ?? []].flat(), { env: { CLAUDECODE: '1' } });
  assert.deepEqual(state(), before);
});

test('empty starter files cost at most 250 tokens, and a file of their own contract keeps it', async (t) => {
  const box = await memory(t);
  const { tokens } = (await box.json(['status'])).envelope;
  assert.ok(tokens <= 250, `${tokens} tokens`);
  box.write('.clawlike/context/TOOLS.md', '---\ncontract: Only make targets.\n---\n');
  const envelope = contextOf(await box.hook('SessionStart', box.transcript()));
  assertHolds(envelope, 'AGENTS.md (hard rules)', 'contract="Only make targets."');
  assert.ok(!envelope.includes('TOOLS.md ('));
});

test('uninstall names all that it leaves, and following it leaves nothing', async (t) => {
  const box = await memory(t, '--lessons', 'side', '--hint');
  await box.ok(['remember', 'Sign every tag.']);
  await box.ok(['remember', 'Answer briefly.', '--scope', 'global']);
  await box.ok(['export', 'AGENTS.md']);
  await box.hook('Stop', box.transcript().user('Hello').assistant('Hello.'));
  assertHolds(await box.ok(['uninstall', '--dry-run']), 'Only this clone has 1 change');

  const { left } = await box.json(['uninstall']);

  for (const { path, remove } of left.filter(({ path }) => path !== PACKAGE))
    await box.run('sh', ['-c', remove ?? 'rm -r "$0"', path]);
  const found = await box.run('sh', [
    '-c',
    'find "$HOME" \\( -name "clawlike*" -o -name .clawlike \\) ! -path "*/refs/*"; git for-each-ref refs/clawlike',
  ]);
  assert.equal(found.stdout, '');
});
