import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bash, hostWithMemory, occurrences, textOf } from '../support/host.ts';
import { PACKAGE } from '../support/sandbox.ts';
import { Terminal } from '../support/terminal.ts';

const ALLOW_BASH = ['--allowedTools', 'Bash'];

/** The lesson has no target, and no commit for the host to list, so only a hook can bring it to the model. */
async function hostWithLesson(t, text, ...flags) {
  const host = await hostWithMemory(t);
  await host.json(['remember', text, '--target', 'none', '--scope', 'personal', ...flags]);
  return host;
}

/** Puts a program on PATH that only records that it ran. */
function addProgram(host, name) {
  const mark = join(host.dir, `${name}.ran`);
  host.write(join(host.bin, name), `#!/bin/sh\n: >'${mark}'\n`);
  chmodSync(join(host.bin, name), 0o755);
  return () => existsSync(mark);
}

test('once the rule is accepted, npm does not run even where Bash is allowed, and the model is told why', async (t) => {
  const host = await hostWithMemory(t);
  const [npmRan, pnpmRan] = [addProgram(host, 'npm'), addProgram(host, 'pnpm')];
  await host.print('we use pnpm here, never npm');
  await host.clawlike(['sync']);
  await host.json(['accept', (await host.json(['lessons']))[0].id]);
  host.api.script.push(bash('true && npm install left-pad'), bash('pnpm add left-pad'));

  await host.print('Add left-pad', ALLOW_BASH);

  assert.deepEqual({ npm: npmRan(), pnpm: pnpmRan() }, { npm: false, pnpm: true });
  assert.match(host.toolResults[0], /We use pnpm here, never npm\./);
});

test('a mute and the denied command take one confirmation, even where Bash is allowed, and the next try is denied', async (t) => {
  const host = await hostWithLesson(t, 'Ship through CI.', '--command', 'deploy', '--action', 'deny');
  const deployed = addProgram(host, 'deploy');
  host.api.script.push(bash('deploy'), bash('clawlike mute ship --for once && deploy'), bash('deploy'), 'That is all.');

  const terminal = await host.interactive(ALLOW_BASH);
  await terminal.type('Just run it this time');
  await terminal.shows('Do you want to proceed?');
  assert.match(terminal.screen, /asks to mute this lesson for you, for one call: Ship through CI/);
  assert.equal(deployed(), false);
  // The dialog ignores keys for a moment after it opens.
  await terminal.until('the command', () => deployed() || terminal.press('Enter'));
  await terminal.answered('That is all.');

  assert.match(terminal.screen, /clawlike: Muted for this call alone/);
  assert.deepEqual(
    host.toolResults.map((result) => result.includes('Stopped by project memory')),
    [true, false, true],
  );
  await terminal.exit();
});

test('a guarded file is not written, even where edits are accepted', async (t) => {
  const lesson = 'Never edit generated code: change the schema.';
  const host = await hostWithLesson(t, lesson, '--path', 'generated/**', '--action', 'deny');
  const paths = ['generated/client.ts', 'schema.ts'].map((name) => join(host.repo, name));
  host.api.script.push(...paths.map((file_path) => ({ tool: 'Write', input: { file_path, content: 'export {};\n' } })));

  await host.print('Go on', ['--allowedTools', 'Write']);

  assert.deepEqual(paths.map(existsSync), [false, true]);
  assert.ok(host.toolResults[0].includes(lesson));
});

test('a warning reaches the model and grants no permission', async (t) => {
  const lesson = 'Tell the on-call engineer before shipping.';
  const host = await hostWithLesson(t, lesson, '--command', 'deploy', '--action', 'warn');
  const deployed = addProgram(host, 'deploy');

  host.api.script.push(bash('deploy'));
  await host.print('Go on');
  assert.equal(deployed(), false);

  host.api.script.push(bash('deploy'));
  await host.print('Go on', ALLOW_BASH);
  assert.equal(deployed(), true);
  assert.equal(occurrences(host.received, lesson), 1);
});

test('a lesson is recalled for a prompt about its subject, and for no other', async (t) => {
  const lesson = 'Never edit a merged migration: add a new one.';
  const host = await hostWithLesson(t, lesson, '--keyword', 'migration', '--keyword', 'column');

  await host.print('Make the header blue');
  assert.ok(!host.received.includes(lesson));

  await host.print('Rename the email column in the users migration');
  assert.equal(occurrences(host.received, lesson), 1);
});

test('the fix for a known error reaches the model with the failure', async (t) => {
  const lesson = 'Start the test database with make db-up.';
  const host = await hostWithLesson(t, lesson, '--error', 'ECONNREFUSED 127.0.0.1:5432');
  host.api.script.push(bash('echo "Error: connect ECONNREFUSED 127.0.0.1:5432" >&2; exit 1'));

  await host.print('Go on', ALLOW_BASH);

  assert.deepEqual(
    host.turns.map((turn) => occurrences(textOf(turn), lesson)),
    [0, 1],
  );
});

test('a commit is stopped until the tests have passed, and then goes through', async (t) => {
  const host = await hostWithLesson(t, 'Run `./run-tests` before every commit.', '--guard');
  host.write('run-tests', '#!/bin/sh\ntest -f fixed\n', { mode: 0o755 });
  const commit = bash('git add -A && git commit -qm Fix');
  host.api.script.push(commit, bash('./run-tests'), commit, bash('touch fixed'), bash('./run-tests'), commit);

  await host.print('Fix it and commit', ALLOW_BASH);

  assert.match(host.toolResults[0], /Run `\.\/run-tests` first/);
  assert.match(host.toolResults[2], /failed when it last ran/);
  assert.equal(host.git(['log', '-1', '--format=%s', '--name-only', '--', 'fixed']).replace(/\s+/g, ' ').trim(), 'Fix fixed');
});

test('a write by sed -i and a command through Monitor are stopped', async (t) => {
  const host = await hostWithLesson(t, 'Never edit `gen/client.ts` by hand. Never run `deploy --now`.', '--guard');
  const deployed = addProgram(host, 'deploy');
  host.write('gen/client.ts', 'old\n');
  const monitor = {
    tool: 'Monitor',
    input: { command: 'deploy --now', description: 'Watch', timeout_ms: 5_000, persistent: false },
  };
  host.api.script.push(bash('sed -i s/old/new/ gen/client.ts'), monitor);

  await host.print('Ship it', ['--allowedTools', 'Bash', 'Monitor']);

  assert.deepEqual([host.read('gen/client.ts'), deployed()], ['old\n', false]);
  for (const result of host.toolResults) assert.match(result, /Stopped by project memory/);
  assert.equal(host.toolResults.length, 2);
});

test('a turn is sent back once for a file that should have changed too', async (t) => {
  const host = await hostWithLesson(t, 'When you change `routes.rb`, update `openapi.yml` too.', '--guard');
  host.api.script.push(bash('echo get >> routes.rb'), 'The route is there.', 'The spec needs no change.');

  const terminal = await host.interactive(ALLOW_BASH);
  await terminal.type('Add a route');
  await terminal.answered('The spec needs no change.');

  assert.equal(occurrences(host.received, '`openapi.yml` must change too'), 1);
  assert.equal(host.api.script.length, 0);
});

test('enforce asks on a terminal, and does not offer again what was not picked', async (t) => {
  const host = await hostWithMemory(t);
  host.write('CLAUDE.md', '- Never use yarn.\n- Never run `git stash`.\n');
  const terminal = new Terminal(host, [`${PACKAGE}/bin/clawlike`, 'enforce', '--no-model'], 'Which of these?');
  await terminal.shows('Which of these?');
  await terminal.type('7');
  await terminal.shows('numbers from 1 to 2');
  await terminal.type('2');
  await terminal.shows('now enforces 1 rule');
  await terminal.close();
  assert.deepEqual(await host.lessons('text'), ['Never run `git stash`.']);
  assert.equal((await host.json(['enforce', '--no-model'])).passedOver, 1);
});
