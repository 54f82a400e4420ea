import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { addRemote, cloneAs, commitFile } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

/** Its starter files are dated long ago, so that `events` can leave them out. */
async function oldMemory(t) {
  const box = await memory(t);
  box.git(['commit', '-q', '--amend', '--no-edit', '--date', '2020-01-01T00:00:00Z']);
  return box;
}

/** Oldest first. */
async function events(box, ...flags) {
  const recent = (await box.json(['log', ...flags])).filter(({ at }) => at > '2020-02');
  return recent.reverse().map(({ event, teacher, text }) => [event, teacher, text].join(' | '));
}

function editByHand(box, ...flags) {
  appendFileSync(join(box.repo, '.clawlike/context/TOOLS.md'), '- The staging host is ship.\n');
  box.git(['commit', '-qam', 'Edit by hand', '--author', 'Teammate <Teammate@example.com>', ...flags]);
}

test('log tells what became of each lesson, and who decided it', async (t) => {
  const box = await oldMemory(t);
  const chat = box.transcript();
  await chat.turn('Always test with jest.');
  await chat.settledTurn('Look at the tides');
  await box.ok(['accept', 'always-test']);
  box.git(['config', 'user.name', 'Teammate']);
  await box.ok(['edit', 'always-test', '--text', 'Test with jest only.']);
  await box.ok(['remember', 'Run vitest.', '--supersedes', ...(await box.lessons('id'))]);
  await box.ok(['forget', 'run-vitest']);
  const expected = [
    'proposed | Dev | Always test with jest.',
    'accepted | Dev | Always test with jest.',
    'edited | Teammate | Test with jest only.',
    'superseded | Teammate | Test with jest only.',
    'accepted | Teammate | Run vitest.',
    'forgotten | Teammate | Run vitest.',
  ];
  assert.deepEqual((await events(box)).sort(), expected.sort());
});

test('log has hand edits of context files, and filters by date, author and file', async (t) => {
  const box = await oldMemory(t);
  editByHand(box, '--date', '2021-06-01T12:00:00Z');
  await box.ok(['remember', 'Deploy with helm.', '--target', 'AGENTS.md']);
  const [hand, lesson] = ['edited | Teammate | The staging host is ship.', 'accepted | Dev | Deploy with helm.'];
  assert.deepEqual(await events(box, '--until', '2021-06-02'), [hand]);
  assert.deepEqual(await events(box, '--since', '7d'), [lesson]);
  assert.deepEqual(await events(box, '--author', 'teammate'), [hand]);
  assert.deepEqual(await events(box, '--file', '.clawlike/context/TOOLS.md'), [hand]);
  assert.deepEqual(await events(box, '--file', 'AGENTS.md'), [lesson]);
  await box.fails(2, ['log', '--since', 'whenever']);
});

test("why leads from a lesson to its commit, the person's words and the turns around them", async (t) => {
  const box = await oldMemory(t);
  const chat = box.transcript();
  await chat.turn('How do I ship this?', 'With kubectl apply.');
  await chat.turn('No. Always deploy with helm.', 'Helm it is.');
  await box.ok(['accept', 'always-deploy']);
  const commit = box.git(['rev-parse', '--short=7', 'HEAD']);
  for (const subject of [...(await box.lessons('id')), 'deploy with HELM'])
    assertHolds(await box.ok(['why', subject]), commit, 'Dev said: "', 'With kubectl apply.', 'Helm it is.');
  assertHolds(await box.ok(['why', 'always-deploy'], { cwd: cloneAs(box, 'Teammate') }), 'Dev said: "', 'is not in this clone');
});

test('why leads from a line of a context file to its commit, even if a branch has that name', async (t) => {
  const box = await oldMemory(t);
  editByHand(box);
  box.git(['branch', 'staging']);
  const [{ teacher, commit }] = await box.json(['why', 'staging']);
  assert.deepEqual([teacher, commit], ['Teammate', box.git(['rev-parse', 'HEAD'])]);
  await box.fails(1, ['why', 'nothing of the kind']);
});

test('why leads from a path, or a commit even after an amend, to the session', async (t) => {
  const box = await oldMemory(t);
  await box.transcript().turn('Look at the tides');
  commitFile(box, 'billing.ts');
  const output = `[main ${box.git(['rev-parse', '--short', 'HEAD'])}] Change billing.ts`;
  await box
    .transcript({ session: 'billing' })
    .user('Fix the rounding')
    .tool('Edit', { file_path: join(box.repo, 'billing.ts') })
    .tool('Bash', { command: 'git commit -m "Change billing.ts"' }, { output })
    .assistant('Done.')
    .stop();
  const sessions = async (subject) => (await box.json(['why', subject])).map(({ session, how }) => `${session} ${how}`);
  assert.deepEqual(await sessions('billing.ts'), ['billing edited billing.ts']);
  assert.deepEqual(await sessions('HEAD'), ['billing made this commit']);
  box.git(['-c', 'committer.name=Teammate', 'commit', '-q', '--amend', '--no-edit']);
  assert.deepEqual(await sessions('HEAD'), ['billing made a commit with this subject']);
  await box.fails(1, ['why', 'HEAD~2']);
});

test('why leads from a commit made outside any session to its lesson', async (t) => {
  const box = await oldMemory(t);
  await box.ok(['remember', 'Deploy with helm.']);
  assert.equal((await box.json(['why', 'HEAD']))[0].text, 'Deploy with helm.');
});

test("lessons that arrive by pull are announced in one line, once, and one's own are not", async (t) => {
  const box = await oldMemory(t);
  const cwd = cloneAs(box, 'Teammate', addRemote(box));
  await box.ok(['remember', 'Deploy with helm.', '--command', 'kubectl', '--action', 'deny'], { cwd });
  await box.ok(['remember', 'Format with biome.'], { cwd });
  box.git(['push', '-q'], cwd);
  await box.ok(['remember', 'Migrate with flyway.']);
  box.git(['pull', '-q', '--rebase']);
  const start = () => box.hook('SessionStart', box.transcript());
  assertHolds((await start())[0].systemMessage, '2 new lessons arrived from Teammate (1 guard): "Format with biome." and more.');
  assertLacks(JSON.stringify(await start()), 'arrived');
});
