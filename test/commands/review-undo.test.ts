import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { commitAll, everything, fill, lessonOf, TEAM, workplace, writeLesson } from '../support/review.ts';

async function decideAndUndo(screen, keys, done) {
  screen.press(...keys);
  await screen.shows(done);
  screen.press('u');
  await screen.shows('Undid "');
}

test('undo leaves alone a file that somebody has changed since', async (t) => {
  const { sandbox, review } = await workplace(t);
  await fill(sandbox);
  const screen = await review();
  screen.press('a');
  await screen.shows('Accepted "');
  await sandbox.json(['edit', 'use-pnpm', '--text', 'Use pnpm 10.']);
  const edited = everything(sandbox);

  screen.press('u');

  await screen.shows('It cannot be undone: .clawlike/lessons/use-pnpm.md has changed since.');
  assert.deepEqual(everything(sandbox), edited);
});

test('undo brings back a file that the user never committed, and does not commit it', async (t) => {
  const { sandbox, review } = await workplace(t);
  sandbox.write(`${TEAM}/draft.md`, 'A draft with Windows line ends.\r\n');

  await decideAndUndo(await review(), ['f', 'y'], 'Forgot "');

  assert.equal(sandbox.read(`${TEAM}/draft.md`), 'A draft with Windows line ends.\r\n');
  assert.equal(sandbox.git(['status', '--porcelain', '--untracked-files=all']), `?? ${TEAM}/draft.md`);
});

test('undoing a decision that could not be committed leaves no commit owed', async (t) => {
  const { sandbox, review } = await workplace(t);
  await fill(sandbox);
  sandbox.git(['checkout', '-q', '--detach']);
  const [before, head] = [everything(sandbox), sandbox.git(['rev-parse', 'HEAD'])];

  await decideAndUndo(await review(), ['a'], /Not\s+committed/);
  sandbox.git(['checkout', '-q', 'main']);
  await sandbox.sync();

  assert.deepEqual([everything(sandbox), sandbox.git(['rev-parse', 'HEAD'])], [before, head]);
});

test('undo reaches the copies that worktrees share', async (t) => {
  const { sandbox, review } = await workplace(t);
  await fill(sandbox);
  const cwd = join(sandbox.home, 'other');
  sandbox.git(['worktree', 'add', '-q', cwd]);
  await sandbox.json(['remember', 'Lint before pushing.'], { cwd });
  const screen = await review();

  await decideAndUndo(screen, ['a'], 'Accepted "');
  await decideAndUndo(screen, ['Right', '/', 'pushing', 'Enter', 'f', 'y'], 'Forgot "');

  assert.equal((await sandbox.json(['lessons'], { cwd })).find(({ id }) => id === 'use-pnpm').status, 'candidate');
  assert.ok((await sandbox.json(['lessons'])).some(({ text }) => text === 'Lint before pushing.'));
});

test('a candidate that came as a pending line from another clone stays out of the team’s lessons until accepted', async (t) => {
  const { sandbox, review } = await workplace(t);
  writeLesson(sandbox, TEAM, 'other', 'Another lesson.');
  const memory = `${sandbox.read('.clawlike/context/MEMORY.md')}- 2026-01-05T09:00:00Z | Tag releases. | id: tags\n`;
  sandbox.write('.clawlike/context/MEMORY.md', memory);
  commitAll(sandbox);
  const screen = await review();

  await decideAndUndo(screen, ['t', 'j', 'Enter'], '(personal rule, candidate)');

  assert.equal(sandbox.read('.clawlike/context/MEMORY.md'), memory);
  assert.equal((await lessonOf(sandbox, 'tags')).target, null);
});
