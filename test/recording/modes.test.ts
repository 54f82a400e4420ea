import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allObjects, assertHolds, assertLacks } from '../support/assertions.ts';
import { addRemote, cloneAs, gitStatus, lastSubject } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

test('side: a turn is a commit on the side ref, which push --all leaves behind and sync restores from', async (t) => {
  const box = await memory(t);
  const [remote, chat] = [addRemote(box), box.transcript()];
  await chat.settledTurn('Look at the tides');
  assert.deepEqual([lastSubject(box), gitStatus(box)], ['Add memory', '']);
  box.git(['push', '-q', '--all']);
  assertLacks(allObjects(box, remote), 'the tides');
  box.git(['clean', '-qfdx']);
  assertHolds(await box.sync(), 'Restored 1 session file');
  assert.equal(chat.saved.trimEnd(), chat.committed);
});

test('side: a session file that the branch tracks is never rewritten', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.settledTurn('Look at the tides');
  box.git(['add', '--force', `.clawlike/sessions/${chat.session}.md`]);
  box.git(['commit', '-qm', 'Keep this one']);
  await chat.settledTurn('And at the moon');
  assert.deepEqual([await box.found('the moon'), gitStatus(box)], [1, '']);
  assertHolds(chat.committed, 'the moon');
});

test('branch: a commit holds only the session, asks CI to skip it, and is not made if nothing changed', async (t) => {
  const box = await memory(t, '--sessions', 'branch');
  const chat = box.transcript();
  await chat.turn('Look at the tides');
  const { session } = chat;
  assert.equal(
    box.git(['show', '--format=%s', '--name-only']),
    `Save session ${session} [skip ci]\n\n.clawlike/sessions/${session}.md`,
  );
  await chat.stop();
  await box.sync();
  assert.deepEqual([box.git(['rev-list', '--count', '--all']), gitStatus(box)], ['3', '']);
});

test("branch: the worker's summary changes no tracked file, and is committed by sync", async (t) => {
  const box = await memory(t, '--sessions', 'branch');
  const chat = box.transcript();
  await chat.settledTurn('Look at the tides');
  const head = box.git(['rev-parse', 'HEAD']);
  await box.hook('SessionEnd', chat);
  assertHolds(box.read(`.git/clawlike/sessions/${chat.session}.md`), '## Summary');
  assert.deepEqual([box.git(['rev-parse', 'HEAD']), gitStatus(box)], [head, '']);
  await box.sync();
  assertHolds(box.git(['show', `HEAD:.clawlike/sessions/${chat.session}.md`]), '## Summary');
});

test('off: a session is a file and nothing more, even with sharing on', async (t) => {
  const box = await memory(t, '--sessions', 'off', '--share');
  addRemote(box);
  const chat = box.transcript();
  await chat.settledTurn('Look at the tides');
  await box.ok(['sync', '--all']);
  assertHolds(chat.saved, 'the tides');
  assertLacks(allObjects(box), 'the tides');
  assert.equal(gitStatus(box), '');
});

test('a lesson is one commit, which names its session and its teacher, and a revert unlearns it', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.turn('Always deploy with helm.');
  const [id] = await box.lessons('id');
  await box.ok(['accept', id]);
  assert.equal(box.git(['log', '-1', '--format=%(trailers)']), `Lesson: ${id}\nSession: ${chat.session}\nTaught-by: Dev`);
  assert.equal(box.git(['show', '--format=', '--name-only']), `.clawlike/lessons/${id}.md`);
  box.git(['revert', '--no-edit', 'HEAD']);
  assert.deepEqual(await box.lessons('id'), []);
});

test('a pending line that is still unsettled at the next Stop is committed, and a teammate can accept it', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await chat.turn('Always deploy with helm.');
  assert.equal(lastSubject(box), 'Add memory');
  await chat.turn('Look at the tides');
  assert.equal(lastSubject(box), 'Propose: Always deploy with helm.');
  const cwd = cloneAs(box, 'Teammate');
  await box.ok(['accept', 'always-deploy'], { cwd });
  assert.deepEqual([await box.lessons('status', [], { cwd }), gitStatus(box, cwd)], [['active'], '']);
});

test('with git.lessons: leave, lessons and pending lines are never committed', async (t) => {
  const box = await memory(t);
  const chat = box.transcript();
  await box.ok(['config', 'set', 'git.lessons', 'leave']);
  await box.ok(['remember', 'Format with biome.']);
  await chat.turn('Always deploy with helm.');
  await chat.settledTurn('Look at the tides');
  assert.equal(lastSubject(box), 'Add memory');
  assert.equal(box.git(['status', '--porcelain']), ' M .clawlike/context/MEMORY.md\n?? .clawlike/lessons/');
});
