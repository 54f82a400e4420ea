import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { commitFile, gitStatus } from '../support/git.ts';
import { lend } from '../support/host.ts';
import { Terminal } from '../support/terminal.ts';
import { bareClient, textOf } from './client.ts';
import { claude } from './drivers/claude.ts';
import { codex } from './drivers/codex.ts';

// The README's path, for a team. Dev uses Claude Code and Mate uses Codex, each on a machine of their own. Each day starts
// from what the day before left behind.

const CLAUDE_MD = `# Shop

The storefront is in \`src/\`, and talks to the payment service.

## Rules

- Never run \`deploy\`: releases go through the pipeline.
- Never use \`console.log\` in \`src/\`.
- Keep functions small.
`;
const CORRECTION = 'we use pnpm here, never npm';
const LESSON = 'We use pnpm here, never npm.';

/** A person's machine, with a `gh` that keeps what it is given. */
async function machine(t, driver, person, remote) {
  const box = await bareClient(t, driver);
  box.git(['config', 'user.name', person]);
  box.git(['remote', 'add', 'origin', remote ?? join(box.dir, 'remote.git')]);
  box.program(
    'gh',
    `case $2 in create) { echo "$@"; cat; } >'${box.dir}/pull-request'; echo https://example.com/pull/1 ;; *) echo '[]' ;; esac`,
  );
  if (remote) pull(box, 'reset');
  return box;
}

function pull(box, how = 'merge') {
  box.git(['fetch', '-q', '--prune']);
  box.git(how === 'reset' ? ['reset', '-q', '--hard', 'origin/main'] : ['merge', '-q', 'origin/main']);
}

/** Does what the end of `init` says. */
async function commitSetUp(box, output) {
  const { code } = await box.run('sh', [
    '-c',
    `${/git add .*/.exec(output)[0]} && git commit -qm 'Set up memory' && git push -q origin main`,
  ]);
  assert.deepEqual([code, gitStatus(box)], [0, '']);
}

/** Opens the pull request, and presses the forge's squash button. Returns its text. */
async function publishAndMerge(box, remote) {
  const { branch } = await box.json(['publish', '--pr']);
  const forge = join(box.dir, 'forge');
  box.git(['clone', '-q', remote, forge]);
  box.git(['merge', '-q', '--squash', `origin/${branch}`], forge);
  box.git(['commit', '-qm', 'Add lessons'], forge);
  box.git(['push', '-q', 'origin', 'main', `:${branch}`], forge);
  rmSync(forge, { recursive: true });
  return box.read(join(box.dir, 'pull-request'));
}

/** Has the agent try a command, and says whether it ran. */
async function runs(box, command) {
  const before = box.programs.length;
  await box.print('Go on', box.driver.shell(command), 'All done.');
  return box.programs.length > before;
}

async function adopt(dev) {
  lend(dev, 'tmux');
  dev.putOnPath();
  const terminal = new Terminal(dev, ['sh', '-c', 'clawlike init; echo "exit $?"']);
  try {
    for (const step of ['1/5', '2/5', '3/5', '4/5', '5/5']) {
      await terminal.until(step, () => new RegExp(`${step} [^]*\\[Y/n\\]`).test(terminal.screen));
      terminal.press('Enter');
    }
    await terminal.shows('Which of these?');
    for (const key of ['all', 'Enter']) terminal.press(key);
    await terminal.shows('exit 0');
    return terminal.screen;
  } finally {
    await terminal.close();
  }
}

test("a team's week goes from adopting to leaving, by the README alone", async (t) => {
  const dev = await machine(t, claude, 'Dev');
  const remote = join(dev.dir, 'remote.git');
  dev.git(['init', '-q', '--bare', remote]);
  commitFile(dev, 'CLAUDE.md', CLAUDE_MD);
  dev.git(['push', '-q', '-u', 'origin', 'main']);
  assert.ok(await runs(dev, 'deploy staging'));

  await t.test('Dev is guided through the set-up, and the rules of CLAUDE.md become checks', async () => {
    const screen = await adopt(dev);
    assertHolds(
      screen,
      'Read 1 past session',
      'Broken 1 time: Never run `deploy`',
      '2 rules are checked',
      '1 session can be searched',
    );
    await commitSetUp(dev, screen);
    assert.equal(await runs(dev, 'deploy staging'), false);
    assertHolds(await publishAndMerge(dev, remote), 'Never run', 'console.log');
    pull(dev);
    assert.match(await dev.ok(['status']), /^Nothing needs you/);
  });

  const mate = await machine(t, codex, 'Mate', remote);
  await t.test("Mate joins with one command, and Codex is stopped by Claude Code's rules", async () => {
    mate.putOnPath();
    const output = await mate.ok(['init', '--yes']);
    assertHolds(output, '1/1  Give Codex the same memory', '2 rules are checked');
    await commitSetUp(mate, output);
    await codex.trust(mate);
    mate.git(['switch', '-qc', 'checkout-page']);
    assert.equal(await runs(mate, 'deploy staging'), false);
  });

  let id = '';
  await t.test('a correction on a feature branch holds on the next one, and is in neither', async () => {
    dev.git(['switch', '-qc', 'dates']);
    const head = dev.git(['rev-parse', 'HEAD']);
    // A scripted model can answer before the host has written the prompt down, and Stop then sees no reason to wait.
    await dev.ok(['config', 'set', 'classifier.wait', 'always', '--scope', 'clone']);
    const terminal = await dev.openTerminal();
    const accept = (body) => claude.shell(/clawlike accept [\w-]+-[\da-f]{6}/.exec(textOf(body))?.[0] ?? 'false');
    await dev.say(CORRECTION, 'Understood.', accept, 'That is settled.');
    await terminal.exit();
    assert.deepEqual([dev.git(['rev-parse', 'HEAD']), gitStatus(dev)], [head, '']);
    dev.git(['switch', '-qc', 'search', 'main']);
    assert.equal(await runs(dev, 'npm install left-pad'), false);
    assert.match(await dev.ok(['status']), /^Needs you\n {2}1 change to the lessons is not published/);
    id = (await dev.json(['lessons'])).find(({ text }) => text === LESSON).id;
  });

  await t.test("its pull request reaches Mate's older branch with a fetch, and git says who taught it", async () => {
    assertHolds(await publishAndMerge(dev, remote), LESSON, CORRECTION);
    assert.equal(await runs(mate, 'npm install left-pad'), true);
    mate.git(['fetch', '-q']);
    assert.equal(await runs(mate, 'npm install left-pad'), false);
    assertHolds(await mate.ok(['why', id]), 'Dev', CORRECTION);
  });

  await t.test('a guard that is too wide is passed once, and then narrowed for everybody', async () => {
    assert.equal(await runs(mate, 'npm view zod'), false);
    assertHolds(mate.received, `clawlike edit ${id} --unless`);
    await mate.ok(['mute', id, '--for', 'once']);
    assert.deepEqual([await runs(mate, 'npm view zod'), await runs(mate, 'npm view zod')], [true, false]);
    await mate.ok(['edit', id, '--unless', 'npm view']);
    assert.equal(gitStatus(mate), '');
    await publishAndMerge(mate, remote);
    dev.git(['fetch', '-q']);
    assert.deepEqual([await runs(dev, 'npm view zod'), await runs(dev, 'npm ci')], [true, false]);
  });

  const visitor = await machine(t, claude, 'Visitor', remote);
  await t.test('a teammate without clawlike gets a hint, and the rules as text', async () => {
    const terminal = await visitor.openTerminal();
    await terminal.shows('Install clawlike-code');
    await terminal.exit();
    assert.equal(await runs(visitor, 'npm ci'), true);
    assertHolds(visitor.received, `- ${LESSON}`);
    assert.ok(!existsSync(join(visitor.repo, '.git/clawlike')));
    pull(dev);
    await dev.print('Hello', 'Hello.');
    assert.ok(!dev.received.includes('The rules and facts of this project, from'));
  });

  await t.test('CI stops what that teammate wrote by hand', async () => {
    visitor.git(['switch', '-qc', 'debugging']);
    commitFile(visitor, 'src/cart.js', 'export const total = 1;\nconsole.log(total);\n');
    const check = ['check', '--diff', 'origin/main...HEAD'];
    assert.match(await visitor.fails(1, check), /^src\/cart\.js:2/m);
    commitFile(visitor, 'src/cart.js', 'export const total = 1;\n');
    await visitor.ok(check);
  });

  await t.test('Dev leaves, and is told what stays', async () => {
    await dev.sync();
    assertHolds(await dev.ok(['uninstall']), join(dev.repo, '.git/clawlike'), 'refs/clawlike/', 'git restore');
    dev.git(['restore', '.']);
    assert.equal(await runs(dev, 'npm ci'), true);
    assert.ok(!dev.received.includes(LESSON));
    assert.equal(await runs(mate, 'npm ci'), false);
  });
});
