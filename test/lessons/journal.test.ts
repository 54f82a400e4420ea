import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { allObjects, assertHolds, assertLacks } from '../support/assertions.ts';
import { cloneAs, commitFile, gitStatus, lastSubject } from '../support/git.ts';
import { contextOf, memory, repository } from '../support/sandbox.ts';
import { inForce, isDenied, LESSONS, noticesAtStart, teach, team } from '../support/team.ts';

const PNPM = 'Use pnpm, never npm.';
const DENY = ['--command', 'npm', '--action', 'deny', '--target', 'AGENTS.md'];

function worktree(box, name, from = 'main') {
  const folder = join(box.home, name);
  box.git(['worktree', 'add', '-q', '-b', name, folder, from]);
  return folder;
}

function startConflictedRebase(box) {
  commitFile(box, 'a.txt', 'main\n');
  box.git(['switch', '-q', '-c', 'topic', 'HEAD~1']);
  commitFile(box, 'a.txt', 'topic\n');
  assert.throws(() => box.git(['rebase', 'main']));
}

for (const mode of ['side', 'commit', 'leave']) {
  test(`a lesson outlasts a switch, the deletion of its branch, a reset and a clean (${mode})`, async (t) => {
    const box = await memory(t, '--lessons', mode);
    box.git(['switch', '-q', '-c', 'topic']);
    commitFile(box, 'a.txt');
    await teach(box, PNPM, DENY);
    box.git(['reset', '-q', '--hard', 'HEAD~1']);
    box.git(['clean', '-qfd']);
    assert.deepEqual(await inForce(box), [PNPM]);
    box.git(['switch', '-q', 'main']);
    box.git(['branch', '-qD', 'topic']);
    assert.ok(await isDenied(box, 'npm install'));
    assertHolds(await box.transcript().start(), PNPM);
    const [{ from, published }] = await box.json(['lessons']);
    assert.deepEqual([from, published, gitStatus(box)], ['journal', false, '']);
  });

  test(`an edit and a forget made in one worktree hold in all, also in one made later (${mode})`, async (t) => {
    const box = await memory(t, '--lessons', mode);
    const [kept, gone] = [await teach(box, PNPM), await teach(box, 'Sign every tag.')];
    const other = worktree(box, 'other');
    await box.ok(['edit', kept, '--text', 'Use pnpm 9.'], { cwd: other });
    await box.ok(['forget', gone], { cwd: other });
    for (const cwd of [box.repo, other, worktree(box, 'later')]) assert.deepEqual(await inForce(box, cwd), ['Use pnpm 9.']);
  });
}

test('a lesson on the local default branch outlasts a reset, whether or not clawlike has looked in between', async (t) => {
  const box = await memory(t);
  await teach(box, PNPM);
  await box.sync();
  await teach(box, 'Sign every tag.');
  box.git(['reset', '-q', '--hard', 'HEAD~2']);
  assert.deepEqual(await inForce(box), ['Sign every tag.', PNPM]);
});

test('a lesson made during a rebase that is then aborted holds, and is committed afterwards', async (t) => {
  const box = await memory(t);
  startConflictedRebase(box);
  await teach(box, PNPM);
  box.git(['add', '-A']);
  box.git(['rebase', '--abort']);
  assert.deepEqual(await inForce(box), [PNPM]);
  await box.sync();
  assert.deepEqual([lastSubject(box), gitStatus(box)], [`Learn: ${PNPM}`, '']);
});

test('a lesson whose file is stashed holds, is not committed in the way of the stash, and is committed after the pop', async (t) => {
  const box = await memory(t);
  box.write('.git/index.lock', '');
  await teach(box, PNPM);
  rmSync(join(box.repo, '.git/index.lock'));
  box.git(['stash', '-q', '-u']);
  await box.sync();
  assert.deepEqual([await inForce(box), lastSubject(box)], [[PNPM], 'Add memory']);
  box.git(['stash', 'pop', '-q']);
  await box.sync();
  assert.deepEqual([lastSubject(box), gitStatus(box)], [`Learn: ${PNPM}`, '']);
});

for (const where of ['here', 'in another worktree']) {
  test(`a stash still applies after the lesson in it has been edited ${where}`, async (t) => {
    const box = await memory(t);
    const cwd = where === 'here' ? box.repo : worktree(box, 'other');
    box.write('.git/index.lock', '');
    const id = await teach(box, PNPM);
    rmSync(join(box.repo, '.git/index.lock'));
    box.git(['stash', '-q', '-u']);
    await box.ok(['edit', id, '--text', 'Use pnpm 9.'], { cwd });
    await box.sync();
    box.git(['stash', 'pop', '-q']);
    assert.deepEqual(await inForce(box), ['Use pnpm 9.']);
  });
}

test('a stash of other work does not keep a change to a lesson off the branch', async (t) => {
  const box = await memory(t);
  const id = await teach(box, PNPM);
  box.write('a.txt', 'work\n');
  box.git(['stash', '-q', '-u']);
  await box.ok(['edit', id, '--text', 'Use pnpm 9.']);
  assert.equal(lastSubject(box), 'Edit: Use pnpm 9.');
});

test('a waiting lesson that has left the checkout is not committed on another branch', async (t) => {
  const box = await memory(t);
  startConflictedRebase(box);
  await teach(box, PNPM);
  box.git(['add', '-A']);
  box.git(['rebase', '--abort']);
  box.git(['switch', '-q', 'main']);
  await box.sync();
  assert.deepEqual([await inForce(box), lastSubject(box), gitStatus(box)], [[PNPM], 'Change a.txt', '']);
});

test('a revert in one worktree unlearns in all, a revert of that learns again, and neither needs the branch', async (t) => {
  const box = await memory(t);
  await teach(box, PNPM, DENY);
  const other = worktree(box, 'other');
  box.git(['revert', '--no-edit', 'HEAD'], other);
  assert.ok(!(await isDenied(box, 'npm install')));
  await box.sync();
  box.git(['revert', '--no-edit', 'HEAD'], other);
  assert.ok(await isDenied(box, 'npm install'));
  box.git(['revert', '--no-edit', 'HEAD'], other);
  await box.sync();
  box.git(['worktree', 'remove', other]);
  box.git(['branch', '-qD', 'other']);
  assert.deepEqual(await inForce(box), []);
});

test('removing a file that HEAD has deletes the lesson there, and committing that deletes it everywhere, with a way back', async (t) => {
  const box = await memory(t);
  const id = await teach(box, PNPM);
  const other = worktree(box, 'other');
  rmSync(join(other, LESSONS, `${id}.md`));
  assert.deepEqual([await inForce(box, other), await inForce(box)], [[], [PNPM]]);
  box.git(['commit', '-qam', 'Drop it'], other);
  assert.deepEqual(await inForce(box), []);
  assertHolds(await noticesAtStart(box), 'forgotten on every branch', `clawlike accept ${id}`);
  await box.ok(['accept', id]);
  assert.deepEqual([await inForce(box, other), await inForce(box)], [[PNPM], [PNPM]]);
});

test('taking the whole memory out of one branch forgets nothing, and switches it off there', async (t) => {
  const box = await memory(t);
  await teach(box, PNPM);
  box.git(['switch', '-q', '-c', 'bare']);
  box.git(['rm', '-qr', '.clawlike']);
  box.git(['commit', '-qm', 'Without memory']);
  assertHolds(await box.fails(1, ['lessons']), 'no memory');
  box.git(['switch', '-q', 'main']);
  assert.deepEqual(await inForce(box), [PNPM]);
});

test('a hand edit wins over the journal and the default branch, until a decision is made in view of it', async (t) => {
  const { box, theirs, byHand } = await team(t, '--lessons', 'side');
  byHand('tabs', () => 'Indent with tabs.\n');
  theirs('push', '-q');
  box.git(['pull', '-q']);
  await box.ok(['edit', 'tabs', '--text', 'Indent with one tab.']);
  box.write(`${LESSONS}/tabs.md`, 'Indent as you like.\n');
  assert.deepEqual(await inForce(box), ['Indent as you like.']);
  await box.ok(['edit', 'tabs', '--text', 'Indent with two tabs.']);
  assert.deepEqual([await inForce(box), box.read(`${LESSONS}/tabs.md`)], [['Indent with two tabs.'], 'Indent as you like.\n']);
});

test('a checkout with CRLF line ends is not taken for a hand edit', async (t) => {
  const box = await memory(t);
  box.git(['config', 'core.autocrlf', 'true']);
  const id = await teach(box, PNPM);
  const other = worktree(box, 'other');
  assertHolds(box.read(join(other, LESSONS, `${id}.md`)), '\r\n');
  await box.ok(['edit', id, '--text', 'Use pnpm 9.']);
  assert.deepEqual(await inForce(box, other), ['Use pnpm 9.']);
});

test('what the default branch gains, changes and loses holds on an older branch as soon as it is fetched', async (t) => {
  const { box, theirs, byHand } = await team(t);
  for (const id of ['changed', 'lost']) byHand(id, () => `It is ${id}.\n`);
  theirs('push', '-q');
  box.git(['pull', '-q']);
  box.git(['switch', '-q', '-c', 'topic']);
  byHand('gained', () => '---\ncommands: [npm]\naction: deny\n---\nIt is gained.\n');
  byHand('changed', () => 'It has changed.\n');
  byHand('lost');
  theirs('push', '-q');
  assert.ok(!(await isDenied(box, 'npm test')));
  box.git(['fetch', '-q']);
  assert.ok(await isDenied(box, 'npm test'));
  assert.deepEqual(await inForce(box), ['It has changed.', 'It is gained.']);
  assertHolds(await box.ok(['lessons']), 'published (default branch)');
  assertHolds(await box.ok(['why', 'gained']), 'published, from the default branch');

  const { commit } = await box.json(['edit', 'changed', '--text', 'It has changed again.']);
  assert.deepEqual([commit.reason, gitStatus(box)], ['origin/main has changed this lesson since your branch left it', '']);
  box.git(['merge', '-q', 'origin/main']);
  assertHolds((await inForce(box)).join(), 'It has changed again.');
});

test('bash notices a fetch and a decision in another worktree, and otherwise starts no Node', async (t) => {
  const { box, theirs, byHand } = await team(t, '--lessons', 'side');
  const other = worktree(box, 'other');
  const isQuiet = async () =>
    (
      await box
        .hook(
          'PreToolUse',
          box.transcript(),
          { tool_name: 'Bash', tool_input: { command: 'ls' } },
          { CLAWLIKE_NODE: '/bin/echo' },
        )
        .catch(() => ['node'])
    ).length === 0;
  box.useScripts();
  const settle = async () => {
    for (let tries = 0; !(await isQuiet()); tries++) assert.ok(!(await isDenied(box, 'ls')) && tries < 50);
  };
  await settle();
  box.git(['status']);
  assert.ok(await isQuiet());
  await box.useThisProcess().ok(['remember', PNPM, ...DENY], { cwd: other });
  assert.ok(await isDenied(box.useScripts(), 'npm test'));
  await settle();
  byHand('yarn', () => '---\ncommands: [yarn]\naction: deny\n---\nNo yarn.\n');
  theirs('push', '-q');
  box.git(['fetch', '-q']);
  assert.ok(await isDenied(box, 'yarn test'));
});

test('a lesson that a squash brought to the default branch follows that from then on, on its own old branch too', async (t) => {
  const { box, theirs, byHand } = await team(t);
  box.git(['switch', '-q', '-c', 'topic']);
  const id = await teach(box, PNPM);
  box.git(['push', '-q', 'origin', 'topic']);
  theirs('fetch', '-q');
  theirs('merge', '-q', '--squash', 'origin/topic');
  theirs('commit', '-qm', 'Topic');
  byHand(id);
  theirs('push', '-q');
  box.git(['fetch', '-q']);
  assert.deepEqual([await inForce(box), existsSync(join(box.repo, LESSONS, `${id}.md`))], [[], true]);
});

test('a forgotten lesson stays so when the branch that taught it is merged afterwards', async (t) => {
  const { box } = await team(t);
  box.git(['switch', '-q', '-c', 'topic']);
  const id = await teach(box, PNPM);
  box.git(['switch', '-q', 'main']);
  await box.ok(['forget', id]);
  box.git(['merge', '-q', 'topic']);
  box.git(['push', '-q']);
  assert.deepEqual(await inForce(box), []);
  assertHolds(await box.ok(['publish', '--dry-run']), `Forget: ${PNPM}`);
});

for (const mode of ['commit', 'side']) {
  test(`a branch that teaches a lesson and forgets it overrules nothing, if that was published in between (${mode})`, async (t) => {
    const { box, theirs } = await team(t, '--lessons', mode);
    const squash = (branch) => {
      theirs('fetch', '-q');
      theirs('merge', '-q', '--squash', `origin/${branch}`);
      theirs('commit', '-q', '--no-edit');
      theirs('push', '-q');
      box.git(['fetch', '-q']);
    };
    box.git(['switch', '-q', '-c', 'topic']);
    commitFile(box, 'a.txt');
    const id = await teach(box, PNPM);
    await box.ok(['publish', '--here']);
    squash((await box.json(['publish', '--push'])).branch);
    await box.ok(['forget', id]);
    await box.ok(['publish', '--here']);
    box.git(['push', '-q', 'origin', 'topic']);
    squash('topic');
    assert.deepEqual(await inForce(box), []);
    assertHolds(await box.ok(['publish', '--dry-run']), `Forget: ${PNPM}`);
  });
}

test("a forgotten lesson that a reviewer puts back on the user's own branch holds again after the merge", async (t) => {
  const { box, theirs } = await team(t);
  const id = await teach(box, PNPM);
  box.git(['push', '-q']);
  box.git(['switch', '-q', '-c', 'topic']);
  await box.ok(['forget', id]);
  box.git(['push', '-q', 'origin', 'topic']);
  theirs('pull', '-q');
  theirs('switch', '-q', 'topic');
  theirs('revert', '--no-edit', 'HEAD');
  theirs('switch', '-q', 'main');
  theirs('merge', '-q', '--no-ff', '--no-edit', 'topic');
  theirs('push', '-q');
  box.git(['fetch', '-q']);
  box.git(['switch', '-q', 'main']);
  assert.deepEqual(await inForce(box), [PNPM]);
});

test("a reviewer's change to a lesson on the user's own branch holds everywhere once it is pulled", async (t) => {
  const { box, theirs, byHand } = await team(t);
  box.git(['switch', '-q', '-c', 'topic']);
  const [changed, dropped] = [await teach(box, PNPM), await teach(box, 'Sign every tag.')];
  box.git(['push', '-q', '-u', 'origin', 'topic']);
  theirs('fetch', '-q');
  theirs('switch', '-q', 'topic');
  byHand(changed, (text) => text.replace(PNPM, 'Use pnpm 9.'));
  byHand(dropped);
  theirs('push', '-q');
  box.git(['pull', '-q']);
  await box.sync();
  box.git(['switch', '-q', 'main']);
  assert.deepEqual(await inForce(box), ['Use pnpm 9.']);
});

test('on a branch older than the memory, context, lessons, guards and search work, and nothing advises init', async (t) => {
  const box = await memory(t);
  commitFile(box, '.clawlike/context/AGENTS.md', '---\ncontract: Rules.\n---\n- Write changelogs.\n');
  await teach(box, PNPM, DENY);
  await box.transcript().settledTurn('Where is the barometer?');
  box.git(['switch', '-q', '-c', 'old', box.git(['rev-list', '--max-parents=0', 'HEAD'])]);
  await teach(box, 'Sign every tag.');

  assert.deepEqual([await inForce(box), await box.found('barometer'), gitStatus(box)], [['Sign every tag.', PNPM], 1, '']);
  for (const command of ['status', 'lessons', 'log']) assertLacks(await box.ok([command]), 'clawlike init');
  assertHolds(await box.useScripts().transcript().start(), 'Write changelogs.', PNPM);
  assert.ok(await isDenied(box, 'npm install'));
  assert.equal(lastSubject(box), 'Start');
});

test('a clone that has only ever been on such a branch has the memory from its first command on', async (t) => {
  const box = await memory(t);
  await teach(box, PNPM, DENY);
  const clone = cloneAs(box, 'Mate');
  box.git(['switch', '-q', '-c', 'old', 'HEAD~2'], clone);
  assert.deepEqual(await inForce(box, clone), [PNPM]);
  assert.ok(await isDenied(box.useScripts(), 'npm install', clone));
});

test('a memory that was set up on a topic branch, and its mode, hold on the default branch before the merge', async (t) => {
  const box = repository(t);
  box.git(['switch', '-q', '-c', 'topic']);
  await box.init('--lessons', 'side');
  await teach(box, PNPM);
  box.git(['switch', '-q', 'main']);
  assert.deepEqual([await inForce(box), (await box.json(['config', 'get', 'git.lessons'])).value], [[PNPM], 'side']);
});

test("side mode holds on a branch from before it was chosen, in a teammate's clone too", async (t) => {
  const { box, mate, theirs } = await team(t);
  await box.init('--lessons', 'side');
  box.git(['push', '-q']);
  theirs('fetch', '-q');
  await teach(box, PNPM, [], mate);
  assert.deepEqual([await inForce(box, mate), lastSubject(box, mate), gitStatus(box, mate)], [[PNPM], 'Add memory', '']);
  assert.equal(theirs('rev-list', '--count', 'HEAD'), '2');
});

test("in side mode, amending after a lesson amends the user's own commit", async (t) => {
  const box = await memory(t, '--lessons', 'side');
  commitFile(box, 'a.txt');
  await teach(box, PNPM);
  box.write('a.txt', 'more\n');
  box.git(['commit', '-qa', '--amend', '--no-edit']);
  assert.equal(box.git(['show', '--name-only', '--format=%s']), 'Change a.txt\n\na.txt');
});

test('a bare init gives commit, a cloud sandbox keeps it, and side mode writes no bullet', async (t) => {
  assert.equal((await (await memory(t)).json(['config', 'get', 'git.lessons'])).value, 'commit');
  const box = await memory(t, '--lessons', 'side');
  const id = await teach(box, 'Sign every tag.');
  assertHolds(await box.fails(1, ['accept', id, '--inline']), 'without --inline');
  assert.deepEqual([await inForce(box), gitStatus(box)], [['Sign every tag.'], '']);
  await box.ok(['remember', PNPM], { env: { CLAUDE_CODE_REMOTE: 'true' } });
  assert.equal(lastSubject(box), `Learn: ${PNPM}`);
});

test('status counts what waits, and a session says so at most once a day', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  box.letPass(0);
  await teach(box, PNPM);
  assertHolds(await box.ok(['status']), '1 change unpublished');
  assertHolds(await noticesAtStart(box), 'clawlike publish');
  assert.equal(await noticesAtStart(box), '');
  box.letPass(86_400);
  assertHolds(await noticesAtStart(box), 'clawlike publish');
});

test("log and why tell each of the journal's decisions once, and say that it is unpublished", async (t) => {
  const box = await memory(t, '--lessons', 'side');
  const id = await teach(box, PNPM);
  await box.ok(['edit', id, '--text', 'Use pnpm 9.']);
  const events = (await box.json(['log'])).filter((event) => event.id);
  assert.deepEqual(
    events.map(({ event, from, published }) => [event, from, published]),
    [
      ['edited', 'journal', false],
      ['accepted', 'journal', false],
    ],
  );
  assertHolds(await box.ok(['why', id]), 'unpublished, from the journal');
});

test('a repository with SHA-256 ids and no commit yet has a journal too', async (t) => {
  const box = repository(t);
  rmSync(join(box.repo, '.git'), { recursive: true });
  box.git(['init', '-q', '--object-format=sha256']);
  await box.ok(['init', '--no-wire', '--lessons', 'side']);
  await teach(box, PNPM);
  assert.deepEqual(await inForce(box), [PNPM]);
});

const BLUNT = '#lesson Review the billing code twice, since its author is careless.';
const attended = (box) => Object.assign(box.env, { CLAUDE_CODE_SESSION_ATTENDED: '1' });

test('a proposal is two lines that say whose it would be, and in side mode a declined one is in no file or commit', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  attended(box);
  const chat = box.transcript();
  const proposal = contextOf(await chat.turn(BLUNT));
  assert.match(proposal, /^Lesson: Review the billing.*a team lesson.*\nRun clawlike accept [^\n]*$/);
  await chat.stop({ continued: true });
  await box.sync();
  assert.equal(gitStatus(box), '');
  assertLacks(box.git(['log', '-p', '--branches', '--glob=refs/clawlike/lessons*']), 'careless');
  assertHolds(await box.transcript().start(), 'Unconfirmed: Review the billing');
});

test('in commit mode a declined proposal is committed with a notice and without the quote, as is its rejection', async (t) => {
  const box = await memory(t);
  attended(box);
  const chat = box.transcript();
  await chat.turn(BLUNT);
  assertHolds((await chat.stop({ continued: true }))[0].systemMessage, 'committed as a pending line', 'clawlike reject');
  await box.ok(['reject', 'review-the-billing']);
  assert.match(box.git(['log', '--format=%s']), /^Reject: .*\nPropose: /);
  assertLacks(box.git(['log']), 'In their words');
});

test('a preference is proposed as personal, and reaches no tracked file or commit when a lesson is made before the next Stop', async (t) => {
  const box = await memory(t, '--sessions', 'off');
  attended(box);
  const chat = box.transcript();
  assertHolds(contextOf(await chat.turn('I prefer answers in haiku.')), 'a personal lesson');
  await teach(box, PNPM);
  await chat.stop({ continued: true });
  assertLacks(allObjects(box) + box.read('.clawlike/context/MEMORY.md'), 'haiku');
});

test("a teammate's rejection of a committed pending line drops the proposer's candidate", async (t) => {
  const { box, mate, theirs } = await team(t);
  attended(box);
  await box.transcript().settledTurn('#lesson Tag releases from main only.');
  box.git(['push', '-q']);
  theirs('pull', '-q');
  await box.ok(['reject', 'tag-releases'], { cwd: mate });
  theirs('push', '-q');
  assert.deepEqual(await box.lessons('status'), ['candidate']);
  box.git(['pull', '-q']);
  assert.deepEqual(await box.lessons('status'), []);
  await box.sync();
  box.git(['reset', '-q', '--hard', 'HEAD~2']);
  assert.deepEqual(await box.lessons('status', ['--all']), ['rejected']);
});

test('accept and reject take several ids, and a wrong one changes nothing', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  for (const id of ['one', 'two', 'three'])
    box.write(`.git/clawlike/lessons/${id}.md`, `---\nstatus: candidate\n---\nMind the ${id}-step build.\n`);
  assertHolds(await box.fails(1, ['accept', 'one', 'four']), '"four"');
  await box.fails(2, ['accept', 'one', 'two', '--text', 'Both.']);
  assert.deepEqual(await inForce(box), []);
  assert.deepEqual(
    (await box.json(['accept', 'one', 'two'])).map(({ status }) => status),
    ['active', 'active'],
  );
  await box.ok(['reject', 'two', 'three']);
  assert.deepEqual(await box.lessons('id'), ['one']);
});

test('a pull that adds, rewords, strengthens, weakens and removes lessons announces each, once', async (t) => {
  const { box, theirs, byHand } = await team(t);
  const guard = (action, text) => () => `---\ncommands: [npm]\naction: ${action}\n---\n${text}\n`;
  for (const id of ['strict', 'off', 'gone', 'words']) byHand(id, () => `Mind the ${id} rule.\n`);
  byHand('lax', guard('deny', 'Mind the lax rule.'));
  theirs('push', '-q');
  box.git(['pull', '-q']);
  assertHolds(await noticesAtStart(box), '5 new lessons arrived from Mate (1 guard)');

  byHand('strict', guard('deny', 'Never run npm.'));
  byHand('off', (text) => `---\nstatus: disabled\n---\n${text}`);
  byHand('lax', guard('warn', 'Mind the lax rule.'));
  byHand('words', () => 'Mind the new words.\n');
  byHand('gone');
  theirs('push', '-q');
  await teach(box, PNPM);
  box.git(['pull', '-q', '--rebase']);
  const told = await noticesAtStart(box);
  assertHolds(
    told,
    'made stronger by Mate: "Never run npm." (now denies)',
    '(now disabled)',
    '(now only warns)',
    'reworded by Mate: "Mind the new words."',
    'removed by Mate: "Mind the gone rule."',
  );
  assertLacks(told, 'pnpm');
  box.git(['switch', '-q', '-c', 'older', 'HEAD~4']);
  assertLacks(await noticesAtStart(box), 'Mate');
});
