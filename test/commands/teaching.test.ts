import assert from 'node:assert/strict';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, snapshot } from '../support/assertions.ts';
import { cloneAs, commitFile, gitStatus } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

function candidate(box, id, text, field = 'kind: rule') {
  box.write(`.git/clawlike/lessons/${id}.md`, `---\nstatus: candidate\n${field}\n---\n${text}\n`);
}

const trackedLessons = (box) => box.git(['ls-files', '.clawlike/lessons']);

test('remember commits a team lesson once, with who taught it', async (t) => {
  const box = await memory(t);
  const flags = ['--target', 'agents', '--command', 'npm install', '--action', 'deny', '--json'];
  const { status, scope, target, commands, action } = JSON.parse(
    await box.ok(['remember', 'Use', 'pnpm,', 'never', 'npm', ...flags]),
  );
  assert.deepEqual([status, scope, target, commands, action], ['active', 'team', 'AGENTS.md', ['npm install'], 'deny']);
  assertHolds(box.git(['log', '-1', '--format=%an %B']), 'clawlike Learn: Use pnpm, never npm', 'Taught-by: Dev');
  await box.ok(['remember', 'Use pnpm, never npm']);
  assert.deepEqual([box.git(['rev-list', '--count', 'HEAD']), gitStatus(box)], ['3', '']);
});

test('a clone gets team lessons, every repository gets global ones, and personal ones stay', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Deploy with helm.', '--target', 'AGENTS.md']);
  await box.ok(['remember', 'Answer tersely.', '--target', 'USER.md', '--scope', 'personal']);
  await box.ok(['remember', 'Sign off with initials.', '--target', 'USER.md', '--scope', 'global']);
  assert.equal((await box.transcript().start()).match(/- .*(?:helm|tersely|initials)/g).length, 3);
  assert.deepEqual(await box.lessons('text', ['--scope', 'personal']), ['Answer tersely.']);
  assertLacks(box.git(['log', '--all', '-p']), 'tersely', 'initials');
  assert.deepEqual(await box.lessons('scope', [], { cwd: cloneAs(box, 'clone') }), ['global', 'team']);
});

test('accept gives a rule to the team and keeps a preference personal, unless told otherwise', async (t) => {
  const box = await memory(t);
  candidate(box, 'helm', 'Deploy with helm.');
  candidate(box, 'terse', 'Answer tersely.', 'kind: preference');
  candidate(box, 'squash', 'Squash branches.');
  assert.equal((await box.json(['accept', 'helm'])).scope, 'team');
  assert.equal((await box.json(['accept', 'terse'])).scope, 'personal');
  await box.ok(['accept', 'squ', '--scope', 'global', '--text', 'Squash branches on merge.']);
  assertHolds(box.read('../.config/clawlike-code/lessons/squash.md'), 'on merge.');
  assert.deepEqual(readdirSync(join(box.repo, '.git/clawlike/lessons')), ['terse.md']);
  assert.equal(trackedLessons(box), '.clawlike/lessons/helm.md');
});

test('accept --inline commits a plain bullet, and leaves no lesson file', async (t) => {
  const box = await memory(t);
  candidate(box, 'helm', 'Deploy with helm.', 'target: TOOLS.md');
  await box.ok(['accept', 'helm', '--inline']);
  assert.match(box.git(['show', 'HEAD:.clawlike/context/TOOLS.md']), /\n- Deploy with helm\.$/);
  assert.deepEqual([await box.lessons('id', ['--all']), gitStatus(box)], [[], '']);
});

test('edit rewords, disables and moves a lesson, and settles a candidate', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  candidate(box, 'helm', 'Deploy with helm.', 'target: TOOLS.md');
  await box.ok(['edit', 'helm', '--text', 'Deploy with helm 3.']);
  assertHolds(await chat.start(), '- Deploy with helm 3. (helm)');
  await box.ok(['edit', 'helm', '--status', 'disabled']);
  assertLacks(JSON.stringify(await box.hook('SessionStart', chat)), 'Deploy with helm');
  await box.ok(['edit', 'helm', '--status', 'active', '--scope', 'personal']);
  assert.deepEqual([await box.lessons('scope'), trackedLessons(box), gitStatus(box)], [['personal'], '', '']);
});

test('edit with no flag opens the editor, and a failing editor changes nothing', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Deploy with helm.']);
  // The editor is given the command's own descriptors.
  box.useScripts();
  await box.fails(1, ['edit', 'deploy'], { env: { EDITOR: 'false' } });
  await box.ok(['edit', 'deploy'], { env: { EDITOR: 'sed -i.old s/helm/kustomize/' } });
  assert.deepEqual(await box.lessons('text'), ['Deploy with kustomize.']);
});

test('forget removes a lesson and keeps it from being proposed, and accept takes it back', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'We use pnpm here, never npm.', '--target', 'AGENTS.md']);
  assertHolds(await box.ok(['forget', 'we-use']), 'Undo: clawlike accept');
  assert.equal(trackedLessons(box), '');
  assert.deepEqual(await box.transcript().turn('we use pnpm here, never npm'), []);
  assert.deepEqual(await box.lessons('status', ['--all']), ['rejected']);
  await box.ok(['accept', 'we-use']);
  assert.deepEqual([await box.lessons('scope'), gitStatus(box)], [['team'], '']);
});

test('--dry-run changes no lesson and no commit', async (t) => {
  const box = await memory(t);
  candidate(box, 'helm', 'Deploy with helm.');
  await box.ok(['remember', 'Squash branches.']);
  const before = snapshot(box.repo);
  for (const command of [
    'remember Pin charts',
    'accept helm',
    'accept helm --inline',
    'reject helm',
    'edit squash Rebase',
    'forget squash',
  ])
    assertHolds(await box.ok([...command.split(' '), '--dry-run']), 'Would ');
  assert.deepEqual(snapshot(box.repo), before);
});

test('wrong usage exits 2 and a failure exits 1, with nothing on standard output and nothing changed', async (t) => {
  const box = await memory(t);
  candidate(box, 'helm-one', 'Deploy with helm.');
  candidate(box, 'helm-two', 'Pin helm charts.');
  const before = snapshot(box.repo);
  for (const [expected, commands] of [
    [2, ['teach', 'remember', 'remember X --scope world', 'remember X --action deny', 'edit helm-one']],
    [1, ['accept nothing', 'reject helm', 'forget ../../config', 'remember X --target ../x.md', 'remember X --target none.md']],
  ]) {
    for (const command of commands) {
      const { code, stdout } = await box.clawlike([...command.split(' '), '--json']);
      assert.deepEqual({ command, code, stdout }, { command, code: expected, stdout: '' });
    }
  }
  await box.fails(2, ['remember', ' ']);
  assert.deepEqual(snapshot(box.repo), before);
});

test('a lesson that replaces an always-loaded guard is always loaded, and says that the guard is gone', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Use Jest for tests.', '--target', 'TOOLS.md', '--command', 'mocha', '--action', 'deny']);
  assertHolds(await box.ok(['remember', 'We moved to Vitest.']), 'loaded with TOOLS.md in every session', 'and its guard: deny');
});

test('remember offers the guard that a ban calls for, and keeps a preference personal', async (t) => {
  const box = await memory(t);
  assertHolds(await box.ok(['remember', 'Use pnpm, never npm.']), '--run npm --action deny');
  assertLacks(await box.ok(['remember', 'Deploy on Tuesdays.']), 'To guard it');
  assert.equal((await box.json(['remember', 'I like terse output', '--kind', 'preference'])).scope, 'personal');
  await box.fails(1, ['remember', 'No git', '--command', 'git', '--action', 'deny']);
});

test('when the agent has saved a ban without its guard, the user is told how to add it', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Use pnpm, never npm.', '--target', 'AGENTS.md'], { env: { CLAUDECODE: '1' } });
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const [{ systemMessage }] = await box.transcript().turn('we use pnpm here, never npm');
  assertHolds(systemMessage, '--run npm --action deny');
});

test('accepting a lesson whose cited file is gone says that it is still stale', async (t) => {
  const box = await memory(t);
  commitFile(box, 'fill.sh');
  await box.ok(['remember', 'Fill the cache with the script.', '--cite', 'fill.sh']);
  box.git(['mv', 'fill.sh', 'f2.sh']);
  box.git(['commit', '-qm', 'Move']);
  assertHolds(await box.ok(['accept', 'fill-the']), 'fill.sh was renamed to f2.sh. To cite another file');
});

test('the markers of a merge conflict in a lesson or a context file are named', async (t) => {
  const box = await memory(t);
  const conflict = (size) =>
    `${'<'.repeat(size)} HEAD\nUse port 3000.\n${'='.repeat(size)}\nUse port 4000.\n${'>'.repeat(size)} other\n`;
  box.write('.clawlike/lessons/port.md', conflict(7));
  box.write('.clawlike/lessons/renamed.md', conflict(8));
  appendFileSync(join(box.repo, '.clawlike/context/TOOLS.md'), conflict(7));
  const report = await box.fails(1, ['doctor', '--no-hook']);
  for (const name of ['port.md', 'renamed.md', 'TOOLS.md'])
    assertHolds(report, `${name}: it holds the markers of a merge conflict`);
});
