import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { PACKAGE, Sandbox } from '../support/sandbox.ts';
import { seededRandom } from '../support/seeded-random.cjs';

/** `STRESS_TURNS=25` makes a long run, and `STRESS_SEED` another one. The seed fixes the choices, not how they interleave. */
const TURNS = Number(process.env.STRESS_TURNS ?? 3);
const SEED = process.env.STRESS_SEED ?? '1';

const RULES = [
  'Always deploy with helm.',
  'Always format using biome.',
  'Always migrate through flyway.',
  'Always measure latency under load.',
  'Always squash feature history.',
  'Always encrypt nightly backups.',
  'Always translate error banners.',
  'Always pin container digests.',
];

/** Two clones, one for each session mode, with a linked worktree each. Every checkout has two branches and a base for them. */
async function makeCheckouts(sandbox) {
  await sandbox.init();
  const remote = join(sandbox.dir, 'remote.git');
  sandbox.git(['clone', '-q', '--bare', sandbox.repo, remote]);
  const checkouts = [];
  for (const mode of ['side', 'branch']) {
    const clone = join(sandbox.home, mode);
    sandbox.git(['clone', '-q', remote, clone]);
    await sandbox.clawlike(['init', '--no-wire', '--share', '--sessions', mode], { cwd: clone });
    sandbox.git(['worktree', 'add', '-q', '--detach', `${clone}-linked`], clone);
    for (const cwd of [clone, `${clone}-linked`]) {
      const name = basename(cwd);
      for (const branch of ['base', 'b', 'a']) sandbox.git(['switch', '-q', '-c', `${name}/${branch}`], cwd);
      sandbox.write(join(cwd, 'scratch.txt'), name);
      checkouts.push({ mode, clone, cwd, name, commits: [], remembered: [], rules: [] });
    }
  }
  return checkouts;
}

async function converse(sandbox, checkout, number, killLog) {
  const transcript = sandbox.transcript({ session: `session-${number}`, cwd: checkout.cwd });
  const envFor = (step) => ({
    NODE_OPTIONS: `--require ${JSON.stringify(join(PACKAGE, 'test/support/random-kills.cjs'))}`,
    KILL_LOG: killLog,
    KILL_SEED: `${SEED} ${number} ${step}`,
    CLAUDE_CODE_SESSION_ATTENDED: String(number % 2),
  });
  await sandbox.hook('SessionStart', transcript);
  checkout.rules.push(RULES[number]);
  for (let turn = 0; turn < TURNS; turn++) {
    transcript.user(`Prompt ${number}.${turn}; ${turn === 1 ? `\n${RULES[number]}` : ''}`).assistant(`Reply ${number}.${turn};`);
    await sandbox
      .hook('Stop', transcript, {}, envFor(turn))
      .catch((error) => assert.match(error.message, /exited with 0.*Killed/s));
    if (turn % 2 === 1) continue;
    const text = `Fact${number}x${turn} holds${number}x${turn}`;
    const { code } = await sandbox.clawlike(['remember', text], { cwd: checkout.cwd, env: envFor(`lesson ${turn}`) });
    if (code === 0) checkout.remembered.push(text);
  }
}

/** A person whose command is refused, as git does while a lock is held or the tree is dirty, goes on to the next. */
async function useGit(sandbox, { cwd, name, commits }, isOver) {
  const random = seededRandom(`${SEED} ${name}`);
  const git = async (...args) => (await sandbox.run('git', args, { cwd })).code === 0;
  for (let step = 0; !isOver(); step++) {
    const [choice, file] = [random(), `${name}-${step}.txt`];
    if (choice < 0.4) {
      sandbox.write(join(cwd, file), file);
      if ((await git('add', file)) && (await git('commit', '-m', `User ${file}`, '--', file))) commits.push(file);
      else if (await git('rm', '--cached', '--ignore-unmatch', file)) rmSync(join(cwd, file));
    } else if (choice < 0.7) {
      const base = `${name}/base`;
      await git('branch', '-f', base, sandbox.git(['commit-tree', '-p', base, '-m', `Upstream ${step}`, `${base}^{tree}`], cwd));
      if (!(await git('rebase', base))) await git('rebase', '--abort');
    } else await git('switch', `${name}/${random() < 0.5 ? 'a' : 'b'}`);
    await sleep(random() * 2_500);
  }
}

function assertOnce(text, part, where) {
  assert.equal(text.split(part).length - 1, 1, `"${part}" in ${where}`);
}

test('eight sessions, a busy user and random kills lose, double and block nothing', async (t) => {
  const sandbox = new Sandbox();
  // All that a killed git may leave in the log.
  sandbox.tolerateError(/exit code -1$|^sharing: (?:push|fetch) failed: origin: /);
  // A hook leaves its work to the next one rather than wait for a lock.
  sandbox.tolerateError(/^Stop: Another clawlike process still holds \S+\/lessons\./);
  const killLog = join(sandbox.dir, 'kills');
  const checkouts = await makeCheckouts(sandbox);
  t.after(async () => {
    rmSync(killLog, { force: true });
    for (const { cwd } of checkouts) await sandbox.clawlike(['sync'], { cwd });
    await sandbox.close();
  });

  sandbox.write(killLog, '');
  let over = false;
  const users = checkouts.map((checkout) => useGit(sandbox, checkout, () => over));
  await Promise.all(RULES.map((_, number) => converse(sandbox, checkouts[number >> 1], number, killLog))).finally(() => {
    over = true;
  });
  await Promise.all(users);
  const kills = sandbox.read(killLog).split('\n').length - 1;
  rmSync(killLog);
  t.diagnostic(`${kills} kills, ${checkouts.flatMap(({ commits }) => commits).length} commits by the user`);
  assert.ok(kills > 0);
  // The first clone goes again, to receive what the second has pushed.
  for (const { cwd } of [...checkouts, checkouts[0]]) assert.deepEqual((await sandbox.json(['sync'], { cwd })).failures, []);

  for (const { mode, clone, cwd, name, commits, remembered, rules } of checkouts) {
    const git = (...args) => sandbox.git(args, cwd);
    const { stdout: said } = await sandbox.clawlike(['search', '--regex', '^(Prompt|Reply) '], { cwd: clone });
    for (const number of RULES.keys()) {
      const path = `sessions/se/session-${number}.md`;
      const isOwn = rules.includes(RULES[number]);
      const recorded = isOwn && git('show', `refs/clawlike/${mode === 'side' ? 'sessions' : 'shared'}:${path}`);
      for (let turn = 0; turn < TURNS; turn++) {
        for (const line of [`Prompt ${number}.${turn};`, `Reply ${number}.${turn};`]) {
          assertOnce(said, line, `the sessions of ${name}`);
          // A summary may quote it too, but never at the start of a line.
          if (recorded) assertOnce(recorded, `\n${line}`, `the ref of ${name}`);
        }
      }
    }

    const branches = [`${name}/a`, `${name}/b`];
    const lessons = (await sandbox.json(['lessons'], { cwd })).map(({ text }) => text).join('\n');
    for (const rule of rules) assertOnce(lessons, rule, `the candidates of ${name}`);
    const [taught, subjects] = [git('grep', '-h', '', ...branches, '--', '.clawlike'), git('log', '--format=%s', ...branches)];
    for (const text of remembered) assertOnce(taught, text, `the branches of ${name}`);
    const files = branches.map((branch) => git('ls-tree', '--name-only', branch)).join('\n');
    for (const file of commits) {
      assertOnce(subjects, `User ${file}`, `the log of ${name}`);
      assertOnce(files, file, `the branches of ${name}`);
    }
    assert.equal(git('log', '--author=clawlike', '--format=%s', ...branches, '--', ':!.clawlike'), '');
    assert.equal(sandbox.read(join(cwd, 'scratch.txt')), name);
    assert.equal(git('status', '--porcelain', '--', '.clawlike'), '', name);
    assert.ok(!existsSync(git('rev-parse', '--path-format=absolute', '--git-path', 'rebase-merge')));
    const locks = readdirSync(join(clone, '.git'), { recursive: true }).filter((path) => path.endsWith('.lock'));
    assert.deepEqual(locks, []);
    git('commit', '--allow-empty', '-m', 'Still possible');
    git('fsck', '--full', '--strict');
  }
});
