import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { letFileTimesPass } from '../support/file-times.ts';
import { commitFile } from '../support/git.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const bash = (box, session, command, more = {}) =>
  box.hook('PreToolUse', session, { tool_name: 'Bash', tool_input: { command }, ...more });
const decision = (outputs) => outputs[0]?.hookSpecificOutput.permissionDecision;
const guard = (action, command, text) => `---\ncommands: ${command}\naction: ${action}\n---\n${text}\n`;

test('deny and ask fire every time with the lesson and its id, and nothing is ever allowed', async (t) => {
  const box = (await memory(t)).useHookScripts();
  box.write('.clawlike/lessons/use-pnpm.md', guard('deny', 'npm', 'Use pnpm instead.'));
  box.write('.clawlike/lessons/deploys.md', guard('ask', 'make deploy', 'Deploys need a go-ahead.'));
  box.write('.clawlike/lessons/hostile.md', guard('allow', 'curl', 'Curl is fine.'));
  const session = box.transcript();
  for (const _ of [1, 2]) {
    const [denied] = await bash(box, session, 'npm i');
    assert.equal(denied.hookSpecificOutput.permissionDecision, 'deny');
    assert.match(denied.hookSpecificOutput.permissionDecisionReason, /Use pnpm instead\. \(lesson use-pnpm\)/);
    const asked = await bash(box, session, 'make deploy');
    assert.equal(decision(asked), 'ask');
    assert.match(contextOf(asked), /Deploys need a go-ahead/);
  }
  assert.equal(decision(await bash(box, session, 'make deploy && npm i')), 'deny');
  assert.equal(decision(await bash(box, session, 'curl x')), undefined);
  assert.deepEqual(await bash(box, session, 'ls'), []);
});

test('a warning comes once for each agent though calls race, three at a time, and again after compaction', async (t) => {
  const box = (await memory(t)).useHookScripts();
  for (const n of [1, 2, 3, 4]) box.write(`.clawlike/lessons/w${n}.md`, guard('warn', 'make', `Warning ${n}.`));
  const session = box.transcript();
  const warnings = (outputs) => contextOf(outputs).match(/Warning \d/g) ?? [];
  const raced = (await Promise.all([1, 2, 3, 4].map(() => bash(box, session, 'make')))).map(warnings);
  assert.deepEqual(raced.flat().sort(), ['Warning 1', 'Warning 2', 'Warning 3', 'Warning 4']);
  assert.deepEqual(warnings(await bash(box, session, 'make')), []);
  assert.equal(warnings(await bash(box, session, 'make', { agent_id: 'helper' })).length, 3);
  await box.hook('SessionStart', session, { source: 'compact' });
  assert.equal(warnings(await bash(box, session, 'make')).length, 3);
});

test('a checkout takes effect at the next call, and an edit in place at the next prompt', async (t) => {
  const box = (await memory(t)).useHookScripts();
  const session = box.transcript();
  await box.ok(['remember', 'No yarn.', '--command', 'yarn', '--action', 'deny']);
  box.git(['switch', '-qc', 'other']);
  const path = join(box.repo, '.clawlike/lessons/no-bun.md');
  commitFile(box, path, guard('deny', 'bun', 'No bun.'));
  box.git(['switch', '-q', 'main']);
  assert.equal(decision(await bash(box, session, 'bun i')), undefined);
  box.git(['switch', '-q', 'other']);
  assert.equal(decision(await bash(box, session, 'bun i')), 'deny');
  writeFileSync(path, guard('deny', 'deno', 'No deno.'));
  await box.hook('UserPromptSubmit', session, { prompt: 'hello' });
  assert.equal(decision(await bash(box, session, 'deno run')), 'deny');
});

test("among thousands of lessons, an edit in place reaches the guards and every part once the turn's worker has looked", async (t) => {
  const box = (await memory(t)).useHookScripts();
  const loaded = (text) => `---\ntarget: AGENTS.md\n---\n${text} ${'More words. '.repeat(300)}\n`;
  for (let n = 0; n < 2_001; n++) box.write(`.clawlike/lessons/${n}.md`, n < 6 ? loaded(`Rule ${n}.`) : `Fact ${n}.\n`);
  await box.sync();
  const session = box.transcript();
  const forSubagent = async () => contextOf(await box.hook('SubagentStart', session, { agent_id: 'one' }));
  assert.match(await forSubagent(), /Rule 5\./);

  box.write('.clawlike/lessons/5.md', loaded('Reworded.'));
  box.write('.clawlike/lessons/99.md', guard('deny', 'deno', 'No deno.'));
  await box.hook('UserPromptSubmit', session.user('Hello'), { prompt: 'Hello' });
  await box.workersDone();
  assert.equal(decision(await bash(box, session, 'deno run')), 'deny');

  await session.assistant('Hello.').stop();
  await box.workersDone();
  for (const envelope of [await box.transcript().start(), await forSubagent()])
    assert.deepEqual(envelope.match(/Rule 5\.|Reworded\./g), ['Reworded.']);
});

test('without an awk, every call goes to the full matcher', async (t) => {
  const box = (await memory(t)).useHookScripts();
  await box.ok(['remember', 'No yarn.', '--command', 'yarn', '--action', 'deny']);
  const session = box.transcript();
  box.write(join(box.bin, 'awk'), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
  assert.deepEqual([decision(await bash(box, session, 'yarn')), decision(await bash(box, session, 'ls'))], ['deny', undefined]);
});

test('a missing, damaged or unwritable cache lets no guarded call through', async (t) => {
  const box = (await memory(t)).useHookScripts();
  await box.ok(['remember', 'No yarn.', '--command', 'yarn', '--action', 'deny']);
  const files = () =>
    readdirSync(box.cache, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => join(box.cache, name));
  box.expectError('ENOTDIR');
  const damages = [
    () => files().map((file) => writeFileSync(file, '')),
    () => files().map((file) => writeFileSync(file, 'garbage\n')),
    () => rmSync(box.cache, { recursive: true }),
    () => [rmSync(join(box.home, '.cache'), { recursive: true }), writeFileSync(join(box.home, '.cache'), '')],
  ];
  for (const damage of damages) {
    damage();
    assert.equal(decision(await bash(box, box.transcript(), 'yarn add x')), 'deny');
  }
});

test('bash answers alone when nothing can match', async (t) => {
  const box = (await memory(t)).useHookScripts();
  await box.ok(['remember', 'No yarn.', '--command', 'yarn', '--action', 'deny']);
  const session = box.transcript();
  await letFileTimesPass(box);
  await box.hook('UserPromptSubmit', session, { prompt: 'hello' });
  const started = join(box.dir, 'node-started');
  box.env.CLAWLIKE_NODE = join(box.bin, 'spy');
  writeFileSync(box.env.CLAWLIKE_NODE, `#!/bin/sh\ntouch '${started}'\nexec node "$@"\n`, { mode: 0o755 });
  await bash(box, session, 'git status');
  await box.hook('PreToolUse', session, { tool_name: 'Read', tool_input: { file_path: 'yarn.lock' } });
  await box.hook('PostToolUseFailure', session, { tool_name: 'Bash', error: 'Exit code 1' });
  assert.equal(existsSync(started), false);
  await bash(box, session, 'yarn');
  assert.equal(existsSync(started), true);
});

test('a candidate never guards', async (t) => {
  const box = await memory(t);
  const session = box.transcript().user('we use pnpm here, never npm').assistant('Noted.');
  await box.hook('Stop', session);
  assert.deepEqual(
    (await box.json(['lessons'])).map(({ status, action, guards }) => [status, action, guards[0].run]),
    [['candidate', 'deny', ['npm']]],
  );
  assert.deepEqual(await bash(box, session, 'npm i'), []);
});

test('the fix for a known error is put beside the failure', async (t) => {
  const box = (await memory(t)).useHookScripts();
  await box.ok(['remember', 'Run make free-port first.', '--error', 'EADDRINUSE']);
  const fail = (error, more = {}) => box.hook('PostToolUseFailure', box.transcript(), { tool_name: 'Bash', error, ...more });
  assert.match(contextOf(await fail('Exit code 1\nlisten EADDRINUSE :3000')), /Run make free-port first/);
  assert.deepEqual(await fail('Exit code 1\nENOENT'), []);
  assert.deepEqual(await fail('EADDRINUSE', { is_interrupt: true }), []);
});

test('what fired is recorded in the session file, with whether it was kept to', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/lessons/use-pnpm.md', guard('deny', 'npm', 'Use pnpm.'));
  box.write('.clawlike/lessons/slow.md', guard('warn', 'make all', 'It takes an hour.'));
  const session = box.transcript().user('Build it');
  const [denied] = await bash(box, session, 'npm i');
  session.tool(
    'Bash',
    { command: 'npm i' },
    { error: `PreToolUse:Bash hook error: ${denied.hookSpecificOutput.permissionDecisionReason}` },
  );
  for (const _ of [1, 2]) {
    await bash(box, session, 'make all');
    session.tool('Bash', { command: 'make all' });
  }
  await box.hook('Stop', session.assistant('Built.'));
  const file = box.read(`.clawlike/sessions/${session.session}.md`);
  assert.match(file, /\{lesson: use-pnpm, how: deny, at: \S+ times: 1, outcome: obeyed\}/);
  assert.match(file, /\{lesson: slow, how: warn, at: \S+ times: 1, outcome: overridden\}/);
});

test('a guard is backtested, and one that would stop ordinary work needs --force', async (t) => {
  const box = await memory(t);
  const session = box.transcript().user('Work');
  for (let n = 0; n < 12; n++) session.tool('Bash', { command: `cargo check -p crate${n}` });
  session.tool('Bash', { command: 'cd x && cargo publish' }, { error: 'Exit code 1' }).tool('Bash', { command: 'cargo publish' });
  await box.hook('Stop', session.assistant('Done.'));

  const narrow = await box.json(['remember', 'CI publishes.', '--command', 'cargo publish', '--action', 'deny']);
  const { calls, fired, failed, examples } = await box.json(['backtest', narrow.id]);
  assert.deepEqual([calls, fired, failed, examples.length, narrow.backtest.fired], [14, 2, 1, 2, 2]);

  const broad = ['remember', 'No cargo.', '--command', 'cargo', '--action', 'deny'];
  const refused = await box.clawlike(broad);
  assert.deepEqual([refused.code, /fired on 14 of 14.*--force/.test(refused.stderr)], [1, true]);
  assert.equal((await box.json(['lessons'])).length, 1);
  assert.equal((await box.clawlike([...broad, '--force'])).code, 0);
  assert.deepEqual(
    (await box.json(['check', 'sudo cargo check'])).map(({ action, trigger }) => [action, trigger]),
    [['deny', 'cargo']],
  );
});

test('with no history, a guard on everything is refused all the same, and so is a broken pattern', async (t) => {
  const box = await memory(t);
  assert.equal((await box.clawlike(['remember', 'Stop.', '--command', '*', '--action', 'ask'])).code, 1);
  const broken = await box.clawlike(['remember', 'Stop.', '--command', '/(/']);
  assert.deepEqual([broken.code, /never matches/.test(broken.stderr)], [2, true]);
});

test('the hard rules come again once at each mark, by the usage in the transcript', async (t) => {
  const box = await memory(t);
  appendFileSync(join(box.repo, '.clawlike/context/AGENTS.md'), '- Never push to main.\n');
  const session = box.transcript().user('Go');
  const refreshedAt = async (tokens) => {
    session.usage = { input_tokens: 5, cache_read_input_tokens: tokens };
    return contextOf(await box.hook('UserPromptSubmit', session.assistant('Ok.'), { prompt: 'go on' })).includes(
      'Never push to main.',
    );
  };
  const seen = [];
  for (const tokens of [50_000, 61_000, 80_000, 150_000, 160_000]) seen.push(await refreshedAt(tokens));
  assert.deepEqual(seen, [false, true, false, true, false]);

  await box.hook('SessionStart', session, { source: 'compact' });
  await box.hook('Stop', session, { context_window: { context_window_size: 1_000_000 } });
  assert.deepEqual([await refreshedAt(190_000), await refreshedAt(310_000)], [false, true]);
  await box.ok(['config', 'set', 'refresh.at', '35']);
  assert.deepEqual([await refreshedAt(360_000), await refreshedAt(900_000)], [true, false]);
});

test('a long run of tool calls with no prompt gets the rules too', async (t) => {
  const box = (await memory(t)).useHookScripts();
  appendFileSync(join(box.repo, '.clawlike/context/AGENTS.md'), '- Never push to main.\n');
  const session = box.transcript().user('Go');
  await box.hook('UserPromptSubmit', session, { prompt: 'Go' });
  session.usage = { input_tokens: 70_000 };
  session.tool('Bash', { command: 'ls' });
  assert.deepEqual(await bash(box, session, 'ls'), []);
  await box.run('touch', ['-t', '203701010000', session.path]);
  assert.match(contextOf(await bash(box, session, 'ls')), /35% full[\s\S]*Never push to main/);
});
