import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { snapshot } from '../support/assertions.ts';
import { answering, DAY_MS, pastSession, useModel } from '../support/learning.ts';
import { memory, repository, Sandbox } from '../support/sandbox.ts';
import { Screen } from '../support/screen.ts';

const DIGEST = answering({ summary: 'A digest by the model.' });

const planned = async (sandbox: Sandbox, ...flags: string[]): Promise<string[]> =>
  (await sandbox.json(['learn', '--dry-run', ...flags])).sessions.map(({ session }) => session);
const learned = async (sandbox: Sandbox, ...flags: string[]): Promise<string[]> =>
  (await sandbox.json(['learn', ...flags])).candidates.map(({ text }) => text);

function agedSession(sandbox: Sandbox, days: number, prompt = 'Hello') {
  const time = Date.now() - days * DAY_MS;
  const transcript = pastSession(sandbox, prompt, { time });
  utimesSync(transcript.path, new Date(time), new Date(time));
  return transcript;
}

test("learn finds this repository's sessions under CLAUDE_CONFIG_DIR, from subfolders and worktrees, and no neighbour's", async (t) => {
  const sandbox = await memory(t);
  const { home, repo } = sandbox;
  const misplaced = pastSession(sandbox, 'In the default folder');
  sandbox.env.CLAUDE_CONFIG_DIR = join(home, 'elsewhere');
  sandbox.git(['worktree', 'add', '-q', join(home, 'feature')]);
  sandbox.git(['init', '-q', join(repo, 'vendored')]);
  for (const folder of [join(repo, 'web'), `${repo}-two`]) mkdirSync(folder);
  const sessionIn = (cwd: string): string => pastSession(sandbox, 'Hello', { cwd }).session;
  const own = [repo, join(repo, 'web'), join(home, 'feature'), join(repo, '.claude/worktrees/removed')].map(sessionIn);
  for (const other of [`${repo}-two`, join(repo, 'vendored')]) sessionIn(other);
  assert.deepEqual((await planned(sandbox)).sort(), own.sort());
  delete sandbox.env.CLAUDE_CONFIG_DIR;
  assert.deepEqual(await planned(sandbox), [misplaced.session]);
});

test('the first run looks back fourteen days, --days further, and --session to any age', async (t) => {
  const sandbox = await memory(t);
  const [recent, older, oldest] = [13, 15, 400].map((days) => agedSession(sandbox, days).session);
  assert.deepEqual(await planned(sandbox), [recent]);
  assert.deepEqual(await planned(sandbox, '--days', '30'), [recent, older]);
  assert.deepEqual(await planned(sandbox, '--session', oldest.slice(0, 8)), [oldest]);
  assert.match((await sandbox.clawlike(['learn', '--session', 'absent'])).stderr, /no transcript of session "absent"/);
  assert.equal((await sandbox.clawlike(['learn', '--days', '0'])).code, 2);
});

test('the most telling sessions come first, 25 to a run, and the next run takes the rest', async (t) => {
  const sandbox = await memory(t);
  const telling = agedSession(sandbox, 9, 'Always pin chart versions.');
  for (let n = 0; n < 26; n++) agedSession(sandbox, 1);
  assert.equal((await planned(sandbox)).length, 25);
  const { sessions, left } = await sandbox.json(['learn', '--max-sessions', '1']);
  assert.deepEqual([sessions[0].session, left], [telling.session, 26]);
  const rest = await planned(sandbox, '--max-sessions', '99');
  assert.deepEqual([rest.length, rest.includes(telling.session)], [26, false]);
});

test('--dry-run and a second run change no byte and make no call, a session that grew is read again, and --force reads all', async (t) => {
  const sandbox = await memory(t);
  const { requests } = await useModel(t, sandbox, DIGEST);
  const transcript = pastSession(sandbox, 'Always pin chart versions.');
  const untouched = snapshot(sandbox.home);
  assert.equal((await sandbox.json(['learn', '--dry-run'])).modelCalls, 1);
  assert.deepEqual(snapshot(sandbox.home), untouched);

  assert.deepEqual(await learned(sandbox), ['Always pin chart versions.']);
  assert.equal(sandbox.git(['status', '--porcelain']), '');
  const after = snapshot(sandbox.home);
  assert.deepEqual(await learned(sandbox), []);
  assert.deepEqual(snapshot(sandbox.home), after);
  assert.equal(requests.length, 1);

  transcript.user('Never log tokens.').assistant('Done.');
  assert.deepEqual(await learned(sandbox), ['Never log tokens.']);
  assert.deepEqual(await learned(sandbox, '--force'), []);
  assert.equal(requests.length, 3);
  assert.equal(sandbox.read(`.clawlike/sessions/${transcript.session}.md`).match(/^## User/gm).length, 2);
});

test('a copy of a transcript under another name is not counted twice', async (t) => {
  const sandbox = await memory(t);
  sandbox.write('../export/copy.jsonl', readFileSync(pastSession(sandbox, 'Always pin chart versions.').path));
  assert.deepEqual(await learned(sandbox, '../export'), ['Always pin chart versions.']);
  assert.deepEqual(await planned(sandbox), []);
});

test('--project and --all-projects keep each project to its own sessions, and pass over one with no memory', async (t) => {
  const sandbox = await memory(t);
  const [second, plain] = ['second', 'plain'].map((name) => join(sandbox.home, name));
  for (const folder of [second, plain]) sandbox.git(['init', '-q', folder]);
  await sandbox.ok(['init', '--no-wire'], { cwd: second });
  pastSession(sandbox, 'Always pin chart versions.');
  const { session } = pastSession(sandbox, 'Never log tokens.', { cwd: second });
  pastSession(sandbox, 'Always sign tags.', { cwd: plain });
  assert.deepEqual(await planned(sandbox, '--project', second), [session]);
  const reports = await sandbox.json(['learn', '--all-projects'], { cwd: sandbox.home });
  assert.deepEqual(Object.fromEntries(reports.map(({ root, candidates }) => [root, candidates.map(({ text }) => text)])), {
    [sandbox.repo]: ['Always pin chart versions.'],
    [second]: ['Never log tokens.'],
  });
  assert.deepEqual(readdirSync(plain), ['.git']);
});

test('with no terminal learn is silent unless it finds a lesson, or --verbose is given', async (t) => {
  const sandbox = await memory(t);
  pastSession(sandbox, 'Hello');
  assert.deepEqual(await sandbox.clawlike(['learn']), { code: 0, stdout: '', stderr: '' });
  pastSession(sandbox, 'Never log tokens.');
  const { stdout, stderr } = await sandbox.clawlike(['learn']);
  assert.deepEqual([stdout.includes('Never log tokens.'), stderr], [true, '']);
  const { session } = pastSession(sandbox, 'Hello again');
  assert.equal((await sandbox.clawlike(['learn', '--verbose'])).stderr, `Reading session 1 of 1: ${session}\n`);
});

test('a backlog leaves a fifth of the budget to live sessions, and a later run digests the rest', async (t) => {
  const sandbox = await memory(t);
  const { requests } = await useModel(t, sandbox, DIGEST);
  for (let n = 0; n < 6; n++) pastSession(sandbox, `Task ${n}`);
  const { stdout } = await sandbox.clawlike(['learn', '--verbose'], { env: { CLAWLIKE_DAILY_CALLS: '5' } });
  assert.match(stdout, /2 digests must wait, as past sessions may use 4 of today's 5 model calls/);
  assert.equal(requests.length, 4);
  assert.equal((await sandbox.json(['recap', '--max-length', '9999'])).length, 6);
  assert.equal((await sandbox.json(['learn'])).deferred, 0);
  assert.equal(requests.length, 6);
});

test('two runs at once digest each session once', async (t) => {
  const sandbox = (await memory(t)).useScripts();
  const { requests } = await useModel(t, sandbox, DIGEST);
  for (let n = 0; n < 3; n++) pastSession(sandbox, `Task ${n}`);
  await Promise.all([sandbox.json(['learn']), sandbox.json(['learn'])]);
  assert.equal(requests.length, 3);
});

test('an older session that is read later does not overrule a newer one', async (t) => {
  const sandbox = await memory(t);
  agedSession(sandbox, 2, 'We moved to Vitest.');
  agedSession(sandbox, 9, 'Use Jest.');
  assert.deepEqual(await learned(sandbox), ['We moved to Vitest.']);
});

test('habits become recipes only when asked for, and at the configured count', async (t) => {
  const sandbox = await memory(t);
  const transcript = sandbox.transcript().user('Fix it');
  for (const name of ['a', 'b', 'c']) transcript.tool('Bash', { command: `pnpm vitest run ${name}.test.ts` });
  assert.deepEqual(await learned(sandbox), []);
  sandbox.write('.clawlike/config.json', '{"learn.habitRuns": 4}');
  assert.deepEqual(await learned(sandbox, '--habits'), []);
  sandbox.write('.clawlike/config.json', '{"learn.habits": true}');
  assert.deepEqual(await learned(sandbox), ['Tests run with `pnpm vitest run`.']);
});

test('init offers learn with its number of model calls, and makes none', async (t) => {
  const sandbox = repository(t);
  const { requests } = await useModel(t, sandbox, DIGEST);
  for (const prompt of ['One', 'Two']) pastSession(sandbox, prompt);
  assert.match(await sandbox.ok(['init', '--no-wire']), /can read 2 past sessions of this project, with 2 model calls/);
  assert.equal(requests.length, 0);
});

test('on a terminal, init offers to learn with its cost, and learn shows its progress', async (t) => {
  const sandbox = new Sandbox();
  const screen = new Screen(sandbox);
  t.after(() => {
    screen.close();
    return sandbox.close();
  });
  pastSession(sandbox, 'we use pnpm here, never npm');
  const raw = join(sandbox.dir, 'raw');
  screen.record(raw);
  screen.run('clawlike init --no-wire --allow-reads');
  await screen.shows(/Read 1 past session[\s\S]*No\s+model\s+call[\s\S]*\[Y\/n\]/);
  screen.run('y');
  await screen.shows('Judge the candidates');
  await screen.until('the progress line', () => readFileSync(raw, 'utf8').includes('Reading session 1 of 1'));
  assert.match(screen.text, /We use pnpm here/);
  assert.doesNotMatch(screen.text, /Reading session/);
});
