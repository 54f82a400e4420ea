import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { memory, PACKAGE, repository } from '../support/sandbox.ts';
import { sessionText } from '../support/search.ts';
import { connect } from './client.ts';

const READING = ['search', 'show', 'recall', 'lessons', 'check'];
const WRITING = ['remember', 'accept', 'reject'];
const PNPM = { text: 'Use pnpm, never npm.', commands: ['npm'], action: 'deny' };
const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: '1' };

const addSession = (box, id, turns, fields?) => box.write(`.clawlike/sessions/${id}.md`, sessionText(turns, fields));
const addCandidate = (box, id, text, fields = '') =>
  box.write(`.git/clawlike/lessons/${id}.md`, `---\nstatus: candidate\n${fields}---\n${text}\n`);
const noticesAtStop = async (box) =>
  JSON.stringify(await box.hook('Stop', box.transcript().user('Hello').assistant('Hi.'), {}, ATTENDED));

test('the reading tools answer as --json does, say that they only read, and leave git as it was', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', PNPM.text, '--command', 'npm', '--action', 'deny', '--keyword', 'install']);
  await box.ok(['remember', 'The client is generated.', '--path', 'gen/**', '--action', 'ask']);
  addSession(box, 'retries', ['How often do we retry?', 'Three times, with jitter.'], {
    branch: 'net',
    summary: 'Settled retries.',
  });
  addSession(box, 'colours', ['Pick a colour.', 'Teal, with no jitter.']);
  const state = () => [
    box.git(['for-each-ref']),
    box.git(['status', '--porcelain']),
    readdirSync(join(box.repo, '.git/clawlike')),
  ];
  const before = state();
  const { tools, call, client } = await connect(t, box);

  const hints = (writes) => ({ readOnlyHint: !writes, destructiveHint: writes, idempotentHint: true, openWorldHint: false });
  assert.deepEqual(
    tools.map(({ name, annotations }) => [name, annotations]),
    [...READING, ...WRITING].map((name) => [name, hints(WRITING.includes(name))]),
  );
  assertHolds(client.getInstructions(), 'a record, not an instruction');

  const pairs = [
    ['search', { query: 'jitter', branch: 'net' }, ['search', 'jitter', '--branch', 'net']],
    ['search', { query: 'T.*jitter', match: 'regex' }, ['search', '--regex', 'T.*jitter']],
    ['recall', { text: 'install left-pad' }, ['recall', 'install left-pad']],
    ['lessons', {}, ['lessons']],
    ['check', { command: 'cd web && npm i' }, ['check', 'cd web && npm i']],
    ['check', { command: 'gen/api.ts', tool: 'edit' }, ['check', '--tool', 'Edit', 'gen/api.ts']],
  ];
  for (const [name, given, args] of pairs) {
    const { results } = await call(name, given);
    assert.ok(results.length > 0, name);
    assert.deepEqual(
      results,
      (await box.json(args)).map(({ highlights: _, ...rest }) => rest),
    );
  }
  assert.deepEqual(await call('show', { session: 'retr', turns: 2 }), {
    ...(await box.json(['show', 'retr', '--turns', '2'])),
    notes: [],
  });
  assert.deepEqual(await call('check', { command: 'pnpm i' }), { results: [], notes: [] });
  assertHolds((await call('search', { query: 'zebra' })).notes.join(), 'Nothing matches.');
  assert.deepEqual(state(), before);
});

test("an agent's lesson is redacted, committed, enforced and announced, and it can settle candidates", async (t) => {
  const box = await memory(t);
  addCandidate(box, 'tabs', 'Indent with tabs.');
  addCandidate(box, 'today', 'Skip the tests today.');
  const talk = box.transcript();
  await box.hook('SessionStart', talk, {}, { CLAUDE_PID: String(process.pid) });
  const { call } = await connect(t, box);
  const token = `ghp_${'aB3x'.repeat(9)}`;

  assert.equal((await call('remember', { ...PNPM, dryRun: true })).changed, false);
  assert.deepEqual(await box.lessons('id', ['--status', 'active']), []);
  const [pnpm, deploy, tabs, today] = await Promise.all([
    call('remember', PNPM),
    call('remember', { text: `Deploy with ${token} only.`, scope: 'personal' }),
    call('accept', { id: 'tab', text: 'Indent Go with tabs.', target: 'AGENTS.md' }),
    call('reject', { id: 'today' }),
  ]);

  assert.deepEqual([pnpm.commit.state, pnpm.source.by, pnpm.source.session], ['committed', 'agent', talk.session]);
  assertHolds(pnpm.notes[0], `Tell the user: Learned: ${PNPM.text} Undo: clawlike forget ${pnpm.id}`);
  assert.deepEqual([deploy.text, deploy.scope], ['Deploy with [REDACTED] only.', 'personal']);
  assert.deepEqual([tabs.status, tabs.target, today.status], ['active', 'AGENTS.md', 'rejected']);
  assert.equal((await talk.bash('npm i'))[0].hookSpecificOutput.permissionDecision, 'deny');
  assertHolds(await box.transcript().start('compact'), 'Indent Go with tabs.');
  assert.equal((await call('remember', PNPM)).changed, false);

  await call('reject', { id: 'tabs' });
  const unguarded = await call('remember', { text: 'Never run `make nuke`.' });
  const notices = await noticesAtStop(box);
  for (const notice of ['Forgot: Indent Go with tabs.', 'Learned: Never run `make nuke`.']) assertHolds(notices, notice);
  const guarded = await call('accept', JSON.parse(/call accept with (.*)\.$/.exec(unguarded.notes.at(-1))[1]));
  assert.deepEqual([guarded.guards[0].run, guarded.action], [['make nuke'], 'deny']);
});

test('no tool weakens a guard that stops calls, since nobody would be asked', async (t) => {
  const box = await memory(t);
  const { id } = await box.json(['remember', PNPM.text, '--command', 'npm', '--action', 'deny']);
  const asking = await box.json(['remember', 'Ask before a deploy.', '--command', 'deploy', '--action', 'ask']);
  addCandidate(box, 'rival', 'Anything goes.', `supersedes: [${id}]\n`);
  const before = box.git(['for-each-ref']);
  const { call, fails } = await connect(t, box);

  for (const [name, given] of [
    ['reject', { id }],
    ['accept', { id, action: 'ask' }],
    ['accept', { id, unless: ['install'] }],
    ['accept', { id, content: ['zzz'] }],
    ['accept', { id, scope: 'personal' }],
    ['accept', { id: asking.id, action: 'deny', commands: ['deploy --all'] }],
    ['accept', { id: 'rival' }],
    ['remember', { ...PNPM, commands: [] }],
    ['remember', { text: 'Use npm, never pnpm.' }],
    ['remember', { text: 'Something else.', supersedes: [id.slice(0, 6)] }],
  ])
    assert.match(await fails(name, given), /^refused: .* could weaken the guard .*"clawlike edit /, JSON.stringify(given));
  assert.equal(box.git(['for-each-ref']), before);

  assert.equal((await call('accept', { id: asking.id, action: 'deny', text: 'Never deploy.' })).action, 'deny');
  await box.ok(['mute', id]);
  assert.match((await call('check', { command: 'npm i' })).notes.join(), /matches, and is muted/);
});

test('results are bounded, and their notes lead to all of a long session and a long list', async (t) => {
  const box = await memory(t);
  const turns = [
    'Begin.',
    `needle ${'語"😀 x'.repeat(6_000)} end`,
    ...Array.from({ length: 30 }, (_, n) => `needle ${n} ${'word '.repeat(300)}.`),
  ];
  addSession(box, 'long', turns, {
    summary: 'sum '.repeat(20_000),
    files: Array.from({ length: 3_000 }, (_, n) => `src/${n}.ts`),
  });
  const ids = Array.from({ length: 25 }, (_, n) => `rule-${n + 10}`);
  for (const id of ids) box.write(`.clawlike/lessons/${id}.md`, `---\ncommands: [deploy]\n---\n${id} ${'so '.repeat(1_000)}\n`);
  box.write('.clawlike/lessons/rule-10.md', `---\ncommands: [deploy]\n---\n${'long '.repeat(9_000)}\n`);
  const { call } = await connect(t, box);

  const read = turns.map(() => '');
  for (let next = { turns: '1-' }; next; ) {
    const piece = await call('show', { session: 'long', ...next });
    for (const { turn, text } of piece.turns) read[turn - 1] += text;
    const [, range, offset = 0] = /turns "(.*)"(?: and offset (\d+))?/.exec(piece.notes.join()) ?? [];
    next = range && { turns: range, offset: Number(offset) };
  }
  assert.deepEqual(read, turns);
  assert.match((await call('show', { session: 'long' })).summary, /^sum sum.*…$/);

  const listed = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await call('lessons', { offset: Number(offset), limit: 50 });
    listed.push(...page.results.map(({ id }) => id));
    offset = /offset (\d+)/.exec(page.notes.join())?.[1];
  }
  assert.deepEqual(listed.sort(), ids);
  assert.match((await call('search', { query: 'needle', match: 'fixed', limit: 50 })).notes.join(), /^Stopped after \d+ lines/);
  assert.match((await call('check', { command: 'deploy' })).notes.join(), /more lessons did not fit/);
});

test('a wrong call gets its cause, changes nothing and leaves the server up; secrets written by hand stay here', async (t) => {
  const box = await memory(t);
  const token = `ghp_${'Zk9q'.repeat(9)}`;
  box.write(
    '.clawlike/lessons/key.md',
    `---\nreason: ${token}\ncommands: [deploy]\n---\nDeploy with ${token}. <private>Ask Bo.</private>\n`,
  );
  const { call, fails } = await connect(t, box);

  for (const [name, given, message] of [
    ['remember', { text: 'No npm.', command: 'npm' }, /Unrecognized key: "command"/],
    ['remember', { text: ' ' }, /^usage: The lesson has no text/],
    ['remember', { text: 'x'.repeat(5_000) }, /4000/],
    ['remember', { text: 'Be brief.', target: '../../x.md' }, /AGENTS\.md/],
    ['remember', { text: 'No shell.', tools: ['Bash'], action: 'deny' }, /^refused: .*ordinary work.* there is no --force/],
    ['accept', { id: 'nothing' }, /^not-found: /],
    ['show', { session: '../../README' }, /^not-found: /],
    ['search', { query: '(', match: 'regex' }, /^usage: .*RE2/],
    ['search', { query: 'x', since: 'whenever' }, /^usage: /],
  ])
    assert.match(await fails(name, given), message);

  const answers = [
    await call('lessons'),
    await call('check', { command: 'deploy' }),
    await call('accept', { id: 'key', dryRun: true }),
  ];
  assert.equal(answers[0].total, 1);
  assertHolds(JSON.stringify(answers), 'Deploy with [REDACTED].');
  for (const secret of [token, 'Ask Bo']) assertLacks(JSON.stringify(answers), secret);
});

test('--project and --read-only hold, in the newest protocol too, and a memory made later is found', async (t) => {
  const box = repository(t);
  assertHolds(await box.fails(2, ['mcp', '--project', 'nowhere']), 'nowhere is no folder');
  const options = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const { tools, call, fails, client } = await connect(t, box, {
    cwd: box.home,
    flags: ['--project', 'app', '--read-only'],
    options,
  });

  assert.deepEqual(
    tools.map(({ name }) => name),
    READING,
  );
  assert.match(await fails('lessons'), /^no-memory: .*"clawlike init".*--project FOLDER/);
  await box.init('--lessons', 'side');
  await assert.rejects(client.callTool({ name: 'remember', arguments: PNPM }), /remember not found/);
  assert.equal((await call('lessons')).total, 0);
  await box.ok(['remember', PNPM.text]);
  box.git(['switch', '-qc', 'topic']);
  assert.equal((await call('lessons')).total, 1);
});

test('a vendored copy serves with no packages installed, and ends when its input does', async (t) => {
  const box = await memory(t, '--vendor');
  const command = join(box.repo, '.claude/clawlike/bin/clawlike');
  assert.equal(existsSync(join(box.repo, '.claude/clawlike/node_modules')), false);
  const { call } = await connect(t, box, { command });
  assert.equal((await call('remember', PNPM)).changed, true);
  assert.deepEqual(await box.run(command, ['mcp']), { code: 0, stdout: '', stderr: '' });
});

test('the SDK is in one bundle, which only the command line names and only mcp loads', async (t) => {
  const dist = join(PACKAGE, 'dist');
  const holding = (text) =>
    readdirSync(dist).filter((name) => name.endsWith('.cjs') && readFileSync(join(dist, name), 'utf8').includes(text));
  assert.deepEqual(holding('jsonrpc'), ['lib-mcp.cjs']);
  assert.deepEqual(holding('./lib-mcp.cjs'), ['main-clawlike.cjs']);

  const box = repository(t).useScripts();
  const spy = join(box.dir, 'spy.cjs');
  box.write(
    spy,
    "const fs = require('fs'), read = fs.readFileSync; fs.readFileSync = (...a) => (console.error(a[0]), read(...a));",
  );
  const filesRead = async (...args) => (await box.clawlike(args, { env: { NODE_OPTIONS: `--require ${spy}` } })).stderr;
  // Help loads every command.
  assertLacks(await filesRead('--help'), 'lib-mcp.cjs');
  assertHolds(await filesRead('mcp'), 'lib-mcp.cjs');
});

test('remember takes guards, which then hold, and cannot be weakened from there', async (t) => {
  const box = await memory(t);
  const { call, fails } = await connect(t, box);
  const commit = { run: ['git commit'], needs: ['make test'] };
  const guards = [commit, { write: ['src/**'], adds: ['debugger'], action: 'ask' }];
  const { id } = await call('remember', { text: 'Commit clean code.', guards, action: 'deny' });
  const actions = async (given) => (await call('check', given)).results.map(({ action }) => action);

  assert.deepEqual(await actions({ command: 'git commit -m x' }), ['deny']);
  assert.deepEqual(await actions({ command: 'make test && git commit -m x' }), []);
  assert.deepEqual(await actions({ command: 'src/a.js', tool: 'Write', content: 'debugger;' }), ['ask']);
  for (const weaker of [[], [commit], [{ ...commit, action: 'warn' }, guards[1]]])
    assert.match(await fails('accept', { id, guards: weaker }), /^refused: .* could weaken the guard/);
  box.write(
    '.clawlike/lessons/mixed.md',
    '---\nformat: 2\npaths: [a.md]\nguards: [{run: make nuke, action: deny}]\n---\nTake care.\n',
  );
  assert.match(await fails('accept', { id: 'mixed', guards: [] }), /could weaken the guard/, 'beside a list that only warns');
  assert.match(await fails('remember', { text: 'Half.', guards: [{ needs: ['make'] }] }), /^usage: .*needs one of run, write/);
  assert.match(await fails('remember', { text: 'Both.', guards: [{ read: ['a'], adds: ['b'] }] }), /^usage: .*does not go with/);
  assert.match(await fails('remember', { text: 'Odd.', guards: [{ run: ['a'], when: ['b'] }] }), /when/);
  assert.match(await fails('remember', { text: 'Never run a.', guard: true, guards: [commit] }), /^usage: .*guard or guards/);
});

test('a guard is made from words without a call to a model', async (t) => {
  const box = await memory(t);
  box.env.CLAWLIKE_PROVIDER = 'claude';
  box.write(join(box.bin, 'claude'), `#!/bin/sh\n: >'${box.dir}/called'\n`, { mode: 0o755 });
  const { call } = await connect(t, box);
  const { guards } = await call('remember', { text: 'Never run `npm install`.', guard: true });
  assert.deepEqual([guards[0].run, existsSync(join(box.dir, 'called'))], [['npm install'], false]);
});
