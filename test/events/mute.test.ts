import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { letFileTimesPass } from '../support/file-times.ts';
import { gitStatus } from '../support/git.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const TEXT = 'Use make test, never go test.';
const answer = ([output]) => output?.hookSpecificOutput.permissionDecision ?? 'runs';
const reasonOf = ([output]) => output.hookSpecificOutput.permissionDecisionReason;

async function guarded(t, ...flags) {
  const box = await memory(t);
  const { id, path } = await box.json(['remember', TEXT, '--command', 'go test', '--action', 'deny', ...flags]);
  const chat = box.transcript();
  await chat.start();
  return {
    box,
    chat,
    id,
    path,
    tries: async (command = 'go test', session = chat) => answer(await session.bash(command)),
    asAgent: (...args) => box.ok(args, { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: chat.session } }),
    guard: async (text, command, action) => (await box.json(['remember', text, '--command', command, '--action', action])).id,
  };
}

test("a denial's first line holds the lesson, and the gentle ways out follow", async (t) => {
  const { chat, id } = await guarded(t, '--unless', '-short');
  const [first, ...rest] = reasonOf(await chat.bash('go test')).split('\n');
  assert.equal(first, `Stopped by project memory. ${TEXT} (lesson ${id})`);
  assert.deepEqual(rest.join('\n').match(/clawlike [^(\n]*[^ (\n]/g), [
    `clawlike mute ${id} --for once`,
    `clawlike edit ${id} --unless -short --unless PATTERN`,
    `clawlike edit ${id} --action ask`,
  ]);
});

test('"just run it this time" takes one confirmation, allows one call, changes nothing tracked, and is announced', async (t) => {
  const { box, chat, id, tries, asAgent } = await guarded(t);
  const head = box.git(['rev-parse', 'HEAD']);
  assert.equal(await tries(), 'deny');
  const asked = await chat.bash(`clawlike mute ${id} --for once`);
  assert.equal(answer(asked), 'ask');
  assertHolds(reasonOf(asked).split('\n')[0], 'for one call', TEXT);
  await asAgent('mute', id, '--for', 'once');
  assert.deepEqual(
    [await tries('ls'), await tries('go test', box.transcript()), await tries(), await tries()],
    ['runs', 'deny', 'runs', 'deny'],
  );
  assert.deepEqual([gitStatus(box), box.git(['rev-parse', 'HEAD'])], ['', head]);

  chat
    .user('Just run it')
    .tool('Bash', { command: 'go test' }, { error: 'Stopped by project memory. This call matches `go test`:' });
  const [{ systemMessage }] = await chat.tool('Bash', { command: 'go test' }).assistant('Done.').stop();
  assertHolds(systemMessage, 'Muted for one call', TEXT);
  assertLacks(chat.saved, 'overridden');
  assert.equal((await box.json(['backtest', id])).stopped, 1);
});

test('a mute and the call in one command take one confirmation, and leave nothing over for a second call', async (t) => {
  const { box, id, tries, asAgent } = await guarded(t);
  for (const mute of [`clawlike mute ${id} --for once`, 'cd . && npx clawlike mute --for=once use-make']) {
    assert.equal(await tries(`${mute} && go test`), 'ask');
    assertHolds(await asAgent('mute', id, '--for', 'once'), 'Muted for this call alone');
    assert.equal(await tries(), 'deny');
  }
  assert.equal(await tries(`clawlike mute ${id} --for once && go test`), 'ask');
  await box.ok(['mute', id, '--for', 'once'], { env: { CLAUDECODE: '1' } });
  assert.deepEqual([await tries(), (await box.json(['lessons']))[0].timesMuted], ['deny', 3]);
});

test('a mute that is declined, comes too late, is a dry run or names another lesson lets nothing through', async (t) => {
  const { id, tries, asAgent, guard } = await guarded(t);
  const other = await guard('No yarn.', 'yarn', 'deny');
  assert.equal(await tries(`clawlike mute ${id} --for once && go test`), 'ask');
  for (const command of [
    'go test',
    `go test; clawlike mute ${id}`,
    `clawlike mute ${id} --dry-run; go test`,
    `clawlike mute ${other} && go test`,
    `echo clawlike mute ${id} && go test`,
  ])
    assert.equal(await tries(command), 'deny', command);
  await tries(`clawlike mute ${id} --for once && go test`);
  await tries(`clawlike mute ${id} --for once`);
  await asAgent('mute', id, '--for', 'once');
  assert.equal(await tries(), 'runs');
});

test('a guard whose id holds its own word can still be muted once', async (t) => {
  const { box, tries, asAgent } = await guarded(t);
  const { id } = await box.json(['remember', 'No telnet.', '--tool', 'Bash', '--content', 'telnet', '--action', 'deny']);
  assert.equal(await tries(`clawlike mute ${id} --for once`), 'ask');
  await asAgent('mute', id, '--for', 'once');
  assert.deepEqual([await tries('telnet x'), await tries('telnet x')], ['runs', 'deny']);
});

test('once is not used up by a call that another guard denies, and of racing calls exactly one gets it', async (t) => {
  const { box, id, tries, guard } = await guarded(t);
  const other = await guard('No yarn.', 'yarn', 'deny');
  await box.ok(['mute', id, '--for', 'once']);
  assert.deepEqual([await tries('go test && yarn'), await tries(), await tries()], ['deny', 'runs', 'deny']);
  await box.ok(['mute', id, other, '--for', 'once']);
  box.useScripts();
  const raced = await Promise.all([1, 2, 3, 4].map(() => tries('yarn && go test')));
  assert.deepEqual(raced.sort(), ['deny', 'deny', 'deny', 'runs']);
});

test('a muted lesson does not guard, warn, know an error, get recalled or enter an envelope, until it is unmuted', async (t) => {
  const { box, id, tries, guard } = await guarded(t, '--target', 'AGENTS.md');
  const slow = await guard('The kraken build takes an hour.', 'make all', 'warn');
  await box.ok(['edit', slow, '--error', 'ETIMEDOUT', '--keyword', 'kraken']);
  const heard = async () => {
    const chat = box.transcript();
    chat.usage = { input_tokens: 70_000 };
    const texts = [
      await chat.start(),
      contextOf(await box.hook('SubagentStart', chat)),
      contextOf(await box.hook('UserPromptSubmit', chat.user('Go').assistant('Ok.'), { prompt: 'go on' })),
      contextOf(await box.hook('UserPromptSubmit', chat, { prompt: 'Start the kraken build' })),
      contextOf(await chat.bash('make all')),
      contextOf(await box.hook('PostToolUseFailure', chat, { tool_name: 'Bash', error: 'ETIMEDOUT' })),
    ];
    return [...texts.map((text) => /never go test|kraken/.test(text)), (await tries()) === 'deny'];
  };
  await box.ok(['mute', id, slow, '--dry-run']);
  assert.deepEqual(await heard(), Array(7).fill(true));
  await box.ok(['mute', id, slow]);
  assert.deepEqual(await heard(), Array(7).fill(false));
  assertHolds(await box.ok(['lessons']), '[muted until it is unmuted]');
  assertHolds(await box.ok(['status']), 'Muted (clawlike unmute ID)', id);
  assert.deepEqual(await box.json(['check', 'go test']), []);
  assertHolds(await box.ok(['mute', id]), 'Already muted');

  const changes = await box.json(['unmute', id, slow]);
  assert.deepEqual(changes[0], { id, text: TEXT, changed: true, muted: null, usedUp: false, timesMuted: 1 });
  assert.deepEqual(await heard(), Array(7).fill(true));
  assertHolds(await box.ok(['unmute', id]), 'Was not muted');
});

test('a timed mute ends by itself, also in the parts of the envelope that bash delivers', async (t) => {
  const { box, id, tries } = await guarded(t, '--target', 'TOOLS.md');
  const filler = Array.from({ length: 400 }, (_, n) => `- Rule number ${n} of very many.\n`).join('');
  box.write('.clawlike/context/AGENTS.md', box.read('.clawlike/context/AGENTS.md') + filler);
  box.letPass(0);
  const isInEnvelope = async () => {
    await letFileTimesPass(box);
    await box.useThisProcess().transcript().start();
    return (await box.useScripts().transcript().start()).includes(TEXT);
  };
  assert.equal(await isInEnvelope(), true);
  await box.useThisProcess().ok(['mute', id, '--for', '1h30m']);
  box.letPass(5_000);
  assert.deepEqual([await isInEnvelope(), await tries()], [false, 'runs']);
  box.letPass(500);
  assert.deepEqual([(await box.transcript().start()).includes(TEXT), await tries()], [true, 'deny']);
});

test('a session mute from a terminal goes to where the guard last fired, or else the latest session, and ends with it', async (t) => {
  const { box, chat, id, tries, guard } = await guarded(t, '--target', 'AGENTS.md');
  const unfired = await guard('No yarn.', 'yarn', 'deny');
  await tries();
  await letFileTimesPass(box);
  const later = box.transcript();
  await box.hook('SessionStart', later, {}, { CLAUDE_PID: '1' });
  const sessions = (await box.json(['mute', id, unfired, '--for', 'session'])).map(({ muted }) => muted.session);
  assert.deepEqual(sessions, [chat.session, later.session]);
  assert.deepEqual([await tries(), await tries(), await tries('go test', later)], ['runs', 'runs', 'deny']);
  assertHolds(await chat.start('compact'), TEXT);
  for (const session of [chat, later]) await session.user('Bye').assistant('Bye.').end();
  assert.deepEqual((await box.json(['status'])).muted, []);
  assertHolds(await box.fails(1, ['mute', id, '--for', 'session']), 'No session is open');
});

test('a wrong id, span or lesson is refused with the way out, and nothing is muted', async (t) => {
  const { box, id, tries } = await guarded(t);
  const plain = (await box.json(['remember', 'The sky is blue.'])).id;
  assertHolds(await box.fails(1, ['mute', id, 'nonesuch']), 'No lesson has the id');
  for (const span of ['', '5', '0h', '-1h', 'yesterday', '2h ago', '3y', '1e9d'])
    assertHolds(await box.fails(2, ['mute', id, `--for=${span}`]), 'such as 30m');
  assertHolds(await box.fails(2, ['mute', id, plain, '--for', 'once']), 'has no guard');
  await box.ok(['forget', plain]);
  assertHolds(await box.fails(1, ['mute', plain]), 'Only an active lesson');
  box.write('.git/clawlike/mutes/damaged.json', '{"lesson":');
  assert.equal(await tries(), 'deny');
});

test('the person is asked before the agent weakens a guard that has stopped it, and about nothing else', async (t) => {
  const { box, chat, id, path, tries, guard } = await guarded(t);
  const other = await guard('No yarn.', 'yarn', 'deny');
  const file = `.clawlike/lessons/${id}.md`;
  const edits = async (file_path) =>
    answer(await box.hook('PreToolUse', chat, { tool_name: 'Write', tool_input: { file_path } }));
  const weakening = [
    `clawlike edit ${id} --status disabled`,
    'clawlike edit --action=ask use-make',
    `clawlike edit ${id} --unless ./pkg`,
    `clawlike accept ${id} --action warn`,
    `bash -c 'clawlike forget ${id}'`,
    `/opt/bin/clawlike reject ${other} ${id}`,
    `clawlike remember "Anything goes" --supersedes ${id}`,
    `clawlike remember "${TEXT}" --action warn`,
    'clawlike remember "Use go test, never make test."',
    'clawlike uninstall',
    `rm ${file}`,
    `git rm -q '${path}'`,
    `cd .clawlike/lessons && sed -i s/deny/warn/ ${id}.md`,
    `echo x > ${file}`,
    `mv ${file} /tmp`,
    'rm .clawlike/lessons/use-*',
    'rm -rf .clawlike',
  ];
  const harmless = [
    `clawlike edit ${id} --keyword tests --action deny`,
    `clawlike forget ${id} --dry-run`,
    `clawlike forget ${other}`,
    `clawlike unmute ${id}`,
    'clawlike mute --help',
    'clawlike remember "The sky is blue."',
    `cat ${file} | grep deny`,
    `sudo sed -n 1p ${file}`,
    `cp ${file} /tmp/copy`,
    'git add .clawlike && git commit -m "clawlike mute it"',
    `rm .clawlike/lessons/${other}.md`,
  ];
  for (const command of weakening) assert.equal(await tries(command), 'runs', command);
  assert.deepEqual([await edits(path), await tries()], ['runs', 'deny']);
  for (const command of weakening) assert.equal(await tries(command), 'ask', command);
  for (const command of harmless) assert.equal(await tries(command), 'runs', command);
  assert.deepEqual([await edits(path), await edits(path.replace(id, other))], ['ask', 'runs']);
  assertHolds(reasonOf(await chat.bash(weakening[0])), 'switch off a guard that has stopped it, for the whole team', TEXT);
});

test('bash lets those calls reach Node, and answers the others alone', async (t) => {
  const { box, chat, id, path, tries } = await guarded(t);
  await letFileTimesPass(box);
  await box.hook('UserPromptSubmit', chat, { prompt: 'hello' });
  const started = join(box.dir, 'node-started');
  box.useScripts().env.CLAWLIKE_NODE = join(box.bin, 'spy');
  box.write(box.env.CLAWLIKE_NODE, `#!/bin/sh\ntouch '${started}'\n`, { mode: 0o755 });
  const reaches = async (tool_name, tool_input) => {
    rmSync(started, { force: true });
    await box.hook('PreToolUse', chat, { tool_name, tool_input });
    return existsSync(started);
  };
  const probe = async () => [
    await reaches('Bash', { command: '"/opt/bin/clawlike" \\\n  mute x' }),
    await reaches('Bash', { command: 'clawlike forget x' }),
    await reaches('Write', { file_path: path }),
    await reaches('Read', { file_path: path }),
    await reaches('Bash', { command: 'clawlike search mutex; clawlike unmute x' }),
  ];
  assert.deepEqual(await probe(), [true, false, false, false, false]);
  box.useThisProcess();
  assert.equal(await tries(), 'deny');
  box.useScripts();
  assert.deepEqual(await probe(), [true, true, true, false, false]);
  box.env.CLAWLIKE_NODE = undefined;
  assert.equal(await tries(`clawlike forget ${id}`), 'ask');
  const amongLessons = { cwd: dirname(path), tool_name: 'Bash', tool_input: { command: `rm ${id}.md` } };
  assert.equal(answer(await box.hook('PreToolUse', chat, amongLessons)), 'ask');
});
