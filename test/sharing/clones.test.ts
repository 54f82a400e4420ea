import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { addRemote, commitFile } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';
import { inForce, noticesAtStart, teach, team } from '../support/team.ts';

const [PNPM, TAGS, UTC] = ['Use pnpm, never npm.', 'Sign every tag.', 'Store dates in UTC.'];
const sideTeam = (t) => team(t, '--lessons', 'side');
const subjects = (box, range, cwd) => box.git(['log', '--reverse', '--format=%s', range], cwd).split('\n');

function cloneWith(box, remote, ...flags) {
  box.git(['config', 'uploadpack.allowFilter', 'true'], remote);
  box.git(['clone', '-q', ...flags, `file://${remote}`, join(box.home, 'odd')]);
  return join(box.home, 'odd');
}

test('with a default branch of any name, publish pushes no unpushed work, also from a topic branch', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  box.git(['branch', '-m', 'stable']);
  const remote = addRemote(box);
  commitFile(box, 'private.txt');
  await teach(box, PNPM);
  const { branch } = await box.json(['publish', '--push']);
  assert.deepEqual(subjects(box, `stable..${branch}`, remote), [`Learn: ${PNPM}`]);
  box.git(['switch', '-q', '-c', 'topic']);
  assert.equal((await box.json(['publish'])).base, 'origin/stable');
});

test("a clone of one topic branch publishes from the remote's default branch", async (t) => {
  const { box, remote } = await sideTeam(t);
  box.git(['switch', '-q', '-c', 'topic']);
  commitFile(box, 'topic.txt');
  box.git(['push', '-q', 'origin', 'topic']);
  const cwd = cloneWith(box, remote, '--single-branch', '-b', 'topic');
  await teach(box, PNPM, [], cwd);
  await box.ok(['publish'], { cwd });
  const { branch, base } = await box.json(['publish', '--push'], { cwd });
  assert.deepEqual([base, subjects(box, `main..${branch}`, remote)], ['origin/main', [`Learn: ${PNPM}`]]);
});

test('a commit that was forced off the default branch is not pushed again under the lessons', async (t) => {
  const { box, remote } = await sideTeam(t);
  commitFile(box, 'leak.txt');
  box.git(['push', '-q']);
  await teach(box, PNPM);
  await box.ok(['publish']);
  box.git(['push', '-q', '--force', 'origin', 'main~1:main']);
  const { branch } = await box.json(['publish', '--push']);
  assert.deepEqual(subjects(box, `main..${branch}`, remote), [`Learn: ${PNPM}`]);
});

test('a lesson that a reviewer forces off the branch is not put back, though the rest is as publish once left it', async (t) => {
  const { box, remote, theirs } = await sideTeam(t);
  await teach(box, PNPM);
  const { branch, commits } = await box.json(['publish', '--push']);
  await teach(box, TAGS);
  await box.ok(['publish', '--push']);
  theirs('fetch', '-q');
  theirs('push', '-q', '--force', 'origin', `${commits[0]}:refs/heads/${branch}`);
  await box.ok(['publish', '--push']);
  await teach(box, UTC);
  await box.ok(['publish', '--push']);
  assert.deepEqual(subjects(box, `main..${branch}`, remote), [`Learn: ${PNPM}`, `Learn: ${UTC}`]);
});

for (const filter of ['blob:none', 'tree:0']) {
  test(`in a partial clone a fetch takes no lesson away, and the pull brings the new one (${filter})`, async (t) => {
    const { box, remote } = await team(t);
    await teach(box, PNPM);
    box.git(['push', '-q']);
    const cwd = cloneWith(box, remote, `--filter=${filter}`);
    box.git(['switch', '-q', '-c', 'topic'], cwd);
    await teach(box, TAGS, [], cwd);
    await noticesAtStart(box, cwd);
    await teach(box, UTC);
    box.git(['push', '-q']);
    box.git(['fetch', '-q'], cwd);
    const told = await noticesAtStart(box, cwd);
    assert.deepEqual(await inForce(box, cwd), [TAGS, PNPM]);
    box.git(['merge', '-q', 'origin/main'], cwd);
    if (filter === 'blob:none') assertHolds(told, '1 lesson was changed by Dev', 'before you pull');
    assert.deepEqual(await inForce(box, cwd), [TAGS, UTC, PNPM]);
  });
}

test('a shallow fetch announces what has changed, and not every lesson as new', async (t) => {
  const { box, remote } = await team(t);
  const [, tags] = [await teach(box, PNPM), await teach(box, TAGS)];
  box.git(['push', '-q']);
  const cwd = cloneWith(box, remote, '--depth=1');
  await noticesAtStart(box, cwd);
  await teach(box, UTC);
  await box.ok(['edit', tags, '--status', 'disabled']);
  commitFile(box, 'a.txt');
  box.git(['push', '-q']);
  box.git(['fetch', '-q', '--depth=1'], cwd);
  const told = await noticesAtStart(box, cwd);
  assertHolds(told, '1 new lesson arrived', UTC, '1 lesson was weakened');
  assertLacks(told, PNPM);
});

test('publish follows a default branch that was renamed on the remote', async (t) => {
  const { box, remote, mate } = await sideTeam(t);
  box.git(['branch', '-m', 'main', 'stable'], remote);
  await teach(box, PNPM, [], mate);
  const { branch, base } = await box.json(['publish', '--push'], { cwd: mate });
  assert.deepEqual([base, subjects(box, `stable..${branch}`, remote)], ['origin/stable', [`Learn: ${PNPM}`]]);
});

test('a sparse checkout that leaves the memory out has its lessons, and can teach', async (t) => {
  const { box } = await team(t);
  await teach(box, PNPM);
  box.git(['push', '-q']);
  box.git(['sparse-checkout', 'set', 'web']);
  await teach(box, TAGS);
  assert.deepEqual([await inForce(box), box.git(['status', '--porcelain'])], [[TAGS, PNPM], '']);
  box.git(['sparse-checkout', 'disable']);
  assert.deepEqual(await inForce(box), [TAGS, PNPM]);
});
