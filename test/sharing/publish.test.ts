import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, snapshot } from '../support/assertions.ts';
import { commitFile, gitStatus } from '../support/git.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';
import { fakeGh, inForce, LESSONS, noticesAtStart, teach, team } from '../support/team.ts';

const [PNPM, TAGS, UTC] = ['Use pnpm, never npm.', 'Sign every tag.', 'Store dates in UTC.'];
const sideTeam = (t) => team(t, '--lessons', 'side');
const publish = (box, ...args) => box.json(['publish', ...args]);
const subjects = (box, branch, cwd = box.repo) =>
  box.git(['log', '--reverse', '--format=%s', `main..${branch}`], cwd).split('\n');

async function acceptWithQuote(box, text, quote) {
  box.write(
    '.git/clawlike/lessons/said.md',
    `---\nstatus: candidate\nsource: ${JSON.stringify({ quote, author: 'Dev' })}\n---\n${text}\n`,
  );
  await box.ok(['accept', 'said']);
}

/** Has the teammate look at the branch, and change it. */
function review({ theirs }, branch, change) {
  theirs('fetch', '-q');
  theirs('switch', '-q', branch);
  change();
  theirs('push', '-q', '--force', 'origin', branch);
  theirs('switch', '-q', 'main');
}

function squash({ theirs }, branch, { deleteBranch = true } = {}) {
  theirs('fetch', '-q');
  theirs('merge', '-q', '--squash', `origin/${branch}`);
  theirs('commit', '-qm', 'Lessons');
  theirs('push', '-q', 'origin', 'main', ...(deleteBranch ? [`:${branch}`] : []));
}

test("each lesson's net change is one commit by the person, from the default branch, and the user's work stays as it is", async (t) => {
  const { box, remote } = await sideTeam(t);
  box.git(['switch', '-q', '-c', 'topic']);
  commitFile(box, 'a.txt');
  box.write('a.txt', 'staged\n');
  box.git(['add', 'a.txt']);
  await box.ok(['edit', await teach(box, PNPM), '--text', 'Use pnpm 9.']);
  await box.ok(['forget', await teach(box, TAGS)]);
  await teach(box, UTC);

  const before = snapshot(join(box.repo, '.git'));
  assertHolds(await box.ok(['publish', '--dry-run', '--push']), 'Learn: Use pnpm 9.', 'Would write 2 changes');
  assert.deepEqual(snapshot(join(box.repo, '.git')), before);
  const { branch } = await publish(box);
  assert.deepEqual(subjects(box, branch), ['Learn: Use pnpm 9.', `Learn: ${UTC}`]);
  assert.equal(box.git(['log', '-1', '--format=%an %ae %cn', branch]), 'Dev dev@example.com Dev');
  assert.deepEqual(
    [gitStatus(box), box.git(['branch', '--show-current']), box.git(['branch', '--list'], remote)],
    ['M  a.txt', 'topic', '* main'],
  );
});

test('publishing again updates the same branch: it grows for a new lesson, and is made anew for a changed one', async (t) => {
  const { box, remote } = await sideTeam(t);
  const [pnpm, tags] = [await teach(box, PNPM), await teach(box, TAGS)];
  const { branch, commits } = await publish(box, pnpm, '--push');
  assert.deepEqual(subjects(box, branch, remote), [`Learn: ${PNPM}`]);
  assert.deepEqual(await box.lessons('progress'), ['in-review', 'unpublished']);
  await publish(box, '--push');
  assert.equal(box.git(['rev-parse', `${branch}~1`], remote), commits[0]);
  assert.deepEqual((await publish(box, '--push')).commits, []);
  await box.ok(['edit', pnpm, '--text', 'Use pnpm 9.']);
  await box.ok(['forget', tags]);
  await publish(box, '--push');
  assert.deepEqual(subjects(box, branch, remote), ['Learn: Use pnpm 9.']);
});

test('once it is merged the lesson is published, teammates have it, and the next round starts from the default branch', async (t) => {
  const scene = await sideTeam(t);
  const { box, mate, remote } = scene;
  await teach(box, PNPM);
  const { branch } = await publish(box, '--push');
  squash(scene, branch, { deleteBranch: false });
  box.git(['fetch', '-q']);
  assert.deepEqual([await box.lessons('published'), await inForce(box, mate), await noticesAtStart(box)], [[true], [PNPM], '']);
  assertHolds(await box.ok(['publish']), 'Nothing is unpublished');
  assert.equal((await box.json(['log'])).filter(({ id }) => id).length, 1);
  await teach(box, TAGS);
  assert.equal((await publish(box, '--push')).branch, branch);
  assert.deepEqual(subjects(box, branch, remote), [`Learn: ${TAGS}`]);
});

test("a reviewer's commits are kept, and what they changed or dropped ends as the team decided", async (t) => {
  const scene = await sideTeam(t);
  const { box, remote, byHand } = scene;
  const [pnpm, tags] = [await teach(box, PNPM), await teach(box, TAGS)];
  const { branch } = await publish(box, '--push');
  review(scene, branch, () => {
    byHand(pnpm, (text) => text.replace(PNPM, 'Use pnpm 9.'));
    byHand(tags);
  });
  await teach(box, UTC);
  await publish(box, '--push');
  assert.deepEqual(subjects(box, branch, remote).slice(2), [`Look after ${pnpm}`, `Look after ${tags}`, `Learn: ${UTC}`]);

  squash(scene, branch, { deleteBranch: false });
  box.git(['fetch', '-q']);
  assert.deepEqual(await inForce(box), [UTC, 'Use pnpm 9.']);
  assertHolds(await noticesAtStart(box), `"${TAGS}" was dropped in review`, `another version of "${PNPM}"`);
  await box.ok(['accept', tags]);
  const reviewed = box.git(['rev-parse', branch], remote);
  const next = await publish(box, '--push');
  assert.deepEqual([subjects(box, next.branch, remote), box.git(['rev-parse', branch], remote)], [[`Learn: ${TAGS}`], reviewed]);
});

test('the same holds when the branch is squashed and deleted before this clone has seen the review', async (t) => {
  const scene = await sideTeam(t);
  const { box, byHand } = scene;
  const [pnpm, tags] = [await teach(box, PNPM), await teach(box, TAGS)];
  const { branch } = await publish(box, '--push');
  review(scene, branch, () => {
    byHand(pnpm, (text) => text.replace(PNPM, 'Use pnpm 9.'));
    byHand(tags);
  });
  await teach(box, UTC);
  squash(scene, branch);
  box.git(['pull', '-q']);
  assert.deepEqual(await inForce(box), [UTC, 'Use pnpm 9.']);
  assert.deepEqual(
    (await publish(box, '--push')).lessons.map(({ text }) => text),
    [UTC],
  );
});

test('a lesson that is forgotten while a reviewer has commits on the branch is taken off it by a further commit', async (t) => {
  const scene = await sideTeam(t);
  const { box, remote, byHand } = scene;
  const [pnpm, tags] = [await teach(box, PNPM), await teach(box, TAGS)];
  const { branch } = await publish(box, '--push');
  review(scene, branch, () => byHand(pnpm, (text) => text.replace(PNPM, 'Use pnpm 9.')));
  await box.ok(['forget', tags]);
  await box.ok(['edit', pnpm, '--text', 'Use pnpm 8.']);
  assertHolds(await box.fails(1, ['publish', '--push']), `${pnpm} is left out`);
  assert.deepEqual(subjects(box, branch, remote).slice(2), [`Look after ${pnpm}`, `Forget: ${TAGS}`]);
  await box.ok(['publish', pnpm, '--push', '--keep', 'theirs']);
  assert.deepEqual(await inForce(box), ['Use pnpm 9.']);
});

for (const keep of ['mine', 'theirs']) {
  test(`a conflict with a teammate's edit is named and holds nothing else up, and --keep ${keep} settles it`, async (t) => {
    const { box, theirs, byHand } = await sideTeam(t);
    byHand('tabs', () => 'Indent with tabs.\n');
    theirs('push', '-q');
    box.git(['pull', '-q']);
    await box.ok(['edit', 'tabs', '--text', 'Indent my way.']);
    await teach(box, TAGS);
    byHand('tabs', () => 'Indent their way.\n');
    theirs('push', '-q');
    assertHolds(await box.fails(1, ['publish', '--push']), 'tabs is left out', '--keep mine', 'Wrote 1 commit');
    assertHolds(await box.ok(['status']), '1 in conflict');
    assert.deepEqual(await inForce(box), ['Indent my way.', TAGS]);

    const { branch } = await publish(box, 'tabs', '--keep', keep);
    const wanted = keep === 'mine' ? 'Indent my way.' : 'Indent their way.';
    assert.deepEqual(await inForce(box), [wanted, TAGS]);
    assertHolds(box.git(['show', `${branch}:${LESSONS}/tabs.md`]), wanted);
  });
}

test('a teammate who taught the same lesson first causes no conflict', async (t) => {
  const { box, mate, theirs } = await sideTeam(t);
  await teach(box, PNPM);
  await teach(box, PNPM, [], mate);
  await box.ok(['publish', '--here'], { cwd: mate });
  theirs('push', '-q');
  assertHolds(await box.ok(['publish', '--push']), 'Nothing is unpublished');
});

test('the quotes that would become public are shown, and --no-quotes keeps them out for good', async (t) => {
  const { box, remote } = await sideTeam(t);
  await acceptWithQuote(box, PNPM, 'stop using npm, you fool');
  assertHolds(await box.ok(['publish']), 'becomes public: "stop using npm, you fool"');
  await publish(box, '--push', '--no-quotes');
  await teach(box, TAGS);
  await publish(box, '--push');
  assertLacks(box.git(['cat-file', '--batch-all-objects', '--batch'], remote), 'fool');
  assertHolds(await box.ok(['why', 'said']), 'you fool');
});

test('the pull request lists each lesson with its guard and backtest, as text, and is updated the next time', async (t) => {
  const { box } = await sideTeam(t);
  const calls = fakeGh(box);
  await box.transcript().user('Install it').tool('Bash', { command: 'npm install left-pad' }).assistant('Done.').stop();
  await teach(box, 'Ask @everyone ```first```, fixes #12 <img src=x>', [
    '--command',
    'npm install',
    '--action',
    'ask',
    '--force',
  ]);
  const { pullRequest, branch } = await publish(box, '--pr');
  const [create] = calls();
  assert.deepEqual(
    [pullRequest, create.slice(0, 6)],
    ['https://forge.example/pull/7', ['pr', 'create', '--base', 'main', '--head', branch]],
  );
  assert.match(
    create.at(-1),
    /^````text\nAsk @everyone ```first```, fixes # 12 <img src=x>\n\nGuard: ask before `npm install`\nBacktest: it would have fired on 1 of 1 /m,
  );
  assertLacks(create.at(-1), 'left-pad');
  await teach(box, TAGS);
  await publish(box, '--pr');
  assert.deepEqual(calls().at(-1).slice(0, 3), ['pr', 'edit', branch]);
  assertHolds(calls().at(-1).at(-1), TAGS, 'Ask @everyone');
});

test('offline, a refused push and a missing gh each say so, lose nothing, and work when tried again', async (t) => {
  const { box, remote } = await sideTeam(t);
  await teach(box, PNPM);
  renameSync(remote, `${remote}.away`);
  assertHolds(await box.fails(1, ['publish', '--push']), 'Nothing was pushed', 'on the local branch clawlike-lessons/');
  renameSync(`${remote}.away`, remote);
  const hook = join(remote, 'hooks/pre-receive');
  box.write(hook, '#!/bin/sh\necho branch names must start with a ticket >&2; exit 1\n', { mode: 0o755 });
  assertHolds(await box.fails(1, ['publish', '--push']), 'must start with a ticket');
  assert.deepEqual(await box.lessons('progress'), ['unpublished']);
  chmodSync(hook, 0o644);
  const git = execFileSync('sh', ['-c', 'command -v git'], { env: box.env, encoding: 'utf8' }).trim();
  box.write(join(box.bin, 'git'), `#!/bin/sh\nPATH='${box.env.PATH}' exec '${git}' "$@"\n`, { mode: 0o755 });
  assertHolds(await box.fails(1, ['publish', '--pr'], { env: { PATH: box.bin } }), '"gh" is not on PATH');
  assert.deepEqual(await box.lessons('progress'), ['in-review']);
});

test('with no remote the branch is written all the same, and merging it publishes the lesson', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  await teach(box, PNPM);
  const { branch, failures } = await publish(box, '--push');
  assertHolds(failures[0], 'no remote', branch);
  box.git(['merge', '-q', branch]);
  assert.deepEqual(await box.lessons('published'), [true]);
  assertHolds(await box.fails(1, ['publish', 'nothing']), 'No unpublished team lesson');
});

test("the user's own commit on the branch is kept, and a branch that is checked out is not moved", async (t) => {
  const { box } = await sideTeam(t);
  await teach(box, PNPM);
  const { branch } = await publish(box);
  box.git(['switch', '-q', branch]);
  commitFile(box, 'a.txt');
  await teach(box, TAGS);
  assertHolds(await box.fails(1, ['publish']), 'is checked out');
  box.git(['switch', '-q', 'main']);
  await publish(box);
  assert.deepEqual(subjects(box, branch), [`Learn: ${PNPM}`, 'Change a.txt', `Learn: ${TAGS}`]);
});

test('--here commits only the lessons, on the current branch, and waits out a merge', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  box.git(['switch', '-q', '-c', 'topic']);
  box.write('a.txt', 'staged\n');
  box.git(['add', 'a.txt']);
  await teach(box, PNPM);
  box.write('.git/MERGE_HEAD', `${box.git(['rev-parse', 'HEAD'])}\n`);
  assertHolds(await box.fails(1, ['publish', '--here']), 'a merge is in progress');
  box.git(['merge', '--quit']);
  await box.fails(2, ['publish', '--here', '--push']);
  await publish(box, '--here');
  assert.deepEqual(
    [subjects(box, 'topic'), gitStatus(box), box.git(['log', '-1', '--format=%an'])],
    [[`Learn: ${PNPM}`], 'A  a.txt', 'Dev'],
  );
  assertHolds(await box.ok(['publish', '--here']), 'lacks no lesson');
});

test("its commits pass commitlint's conventional rules, whatever the lessons say", async (t) => {
  const box = await memory(t, '--lessons', 'side');
  commitFile(box, 'commitlint.config.js', 'export default {};\n');
  for (const text of [
    'API',
    `Read ${'x'.repeat(150)} first.`,
    'Say "No." ✨\nBREAKING CHANGE: none',
    `${'Mind `Every` Long Rule. '.repeat(30)}`,
  ])
    await teach(box, text);
  await acceptWithQuote(box, PNPM, `${'never ever 😀 '.repeat(40)}\nSigned-off-by: nobody`);
  const { branch } = await publish(box);
  const messages = box
    .git(['log', '-z', '--format=%B', `main~1..${branch}`])
    .split('\0')
    .filter(Boolean);
  const { stdout } = await box.run('node', [join(PACKAGE, 'test/support/commitlint.mjs'), ...messages]);
  assert.deepEqual(JSON.parse(stdout), [[], [], [], [], [], ['subject-empty', 'type-empty']]);
});

test("its commits follow the history's style, and are signed where the person's are", async (t) => {
  const box = await memory(t, '--lessons', 'side');
  for (const subject of ['fix: a', 'feat(x): b', 'docs: c']) box.git(['commit', '-qs', '--allow-empty', '-m', subject]);
  box.write(join(box.bin, 'sign'), '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho a-signature\n', {
    mode: 0o755,
  });
  box.git(['config', 'commit.gpgsign', 'true']);
  box.git(['config', 'gpg.program', join(box.bin, 'sign')]);
  await teach(box, PNPM);
  const { branch } = await publish(box);
  assertHolds(
    box.git(['cat-file', 'commit', branch]),
    'gpgsig a-signature',
    'author Dev',
    'chore: learn "Use pnpm, never npm"',
    'Signed-off-by: Dev <dev@example.com>',
  );
});

test("an agent's push is told to the user", async (t) => {
  const { box } = await sideTeam(t);
  await teach(box, PNPM);
  await box.ok(['publish', '--push'], { env: { CLAUDECODE: '1' } });
  assertHolds(await noticesAtStart(box), 'Pushed 1 lesson change on clawlike-lessons/');
});

test('a revert holds though clawlike never saw the merges that came before it', async (t) => {
  const { box, theirs } = await team(t, '--lessons', 'side');
  const id = await teach(box, 'Sign every tag.');
  const merge = async () => {
    const { branch } = await box.json(['publish', '--push']);
    theirs('fetch', '-q');
    theirs('restore', '--source', `origin/${branch}`, '--staged', '--worktree', '.clawlike');
    theirs('commit', '-q', '-m', 'Lessons');
    theirs('push', '-q');
  };
  await merge();
  box.git(['pull', '-q']);
  await box.ok(['edit', id, '--text', 'Sign release tags.']);
  await merge();
  box.git(['pull', '-q']);
  box.git(['switch', '-q', '-c', 'topic']);
  box.git(['revert', '--no-edit', 'HEAD']);
  box.git(['switch', '-q', 'main']);
  assert.deepEqual(await inForce(box), ['Sign every tag.']);
});

test('going back to the old words holds though the new ones were merged meanwhile', async (t) => {
  const { box, theirs } = await team(t, '--lessons', 'side');
  const id = await teach(box, 'Sign every tag.');
  await box.ok(['publish', '--here']);
  box.git(['push', '-q']);
  await box.ok(['edit', id, '--text', 'Sign release tags.']);
  const { branch } = await box.json(['publish', '--push']);
  theirs('pull', '-q');
  theirs('merge', '-q', '--squash', `origin/${branch}`);
  theirs('commit', '-q', '-m', 'Lessons');
  theirs('push', '-q');
  await box.ok(['edit', id, '--text', 'Sign every tag.']);
  box.git(['pull', '-q']);
  assert.deepEqual(await inForce(box), ['Sign every tag.']);
});

test('a branch that is written and not pushed still waits, and taking the quotes out is no edit', async (t) => {
  const { box } = await team(t, '--lessons', 'side');
  await box.transcript().settledTurn('we use pnpm here, never npm');
  await box.ok(['accept', 'we-use-pnpm']);
  await box.ok(['publish', '--no-quotes']);
  box.letPass(2 * 86_400);
  assertHolds(await noticesAtStart(box), '1 team lesson change is in this clone only');
  assertLacks(await box.ok(['log']), 'edited');
});

test("the pull request's text follows a reviewer's words, and their merge is told once", async (t) => {
  const { box, theirs, byHand } = await team(t, '--lessons', 'side');
  const calls = fakeGh(box);
  const id = await teach(box, 'Sign every tag.');
  const { branch } = await box.json(['publish', '--pr']);
  await noticesAtStart(box);
  theirs('fetch', '-q');
  theirs('switch', '-q', branch);
  byHand(id, (text) => text.replace('every tag', 'release tags'));
  theirs('push', '-q');
  await box.ok(['publish', '--pr']);
  assertHolds(calls().at(-1).at(-1), 'Sign release tags.');
  theirs('switch', '-q', 'main');
  theirs('merge', '-q', '--squash', branch);
  theirs('commit', '-q', '-m', 'Lessons');
  theirs('push', '-q');
  box.git(['fetch', '-q']);
  const told = await noticesAtStart(box);
  assertHolds(told, 'The review settled on another version');
  assertLacks(told, 'arrived');
});

test('the branch after a reviewed one is numbered, though the clone has been given another name', async (t) => {
  const scene = await sideTeam(t);
  const { box, byHand } = scene;
  const pnpm = await teach(box, PNPM);
  const { branch } = await publish(box, '--push');
  review(scene, branch, () => byHand(pnpm, (text) => text.replace(PNPM, 'Use pnpm 9.')));
  squash(scene, branch, { deleteBranch: false });
  box.write('.git/clawlike/share.json', '{"clone":"d"}');
  await teach(box, UTC);
  assert.equal((await publish(box, '--push')).branch, 'clawlike-lessons/d-2');
});
