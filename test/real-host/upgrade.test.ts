// First, while there is still a network.
import '../support/older-release.ts';
import assert from 'node:assert/strict';
import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { filesUnder } from '../support/faults.ts';
import { bareHost, bash, occurrences } from '../support/host.ts';
import { OLDER_RELEASE, skip, unpackOlderRelease } from '../support/older-release.ts';
import { commitPackage, copyWorkingTree, serveRepository, setUpNpm } from '../support/publish.ts';
import { PACKAGE } from '../support/sandbox.ts';

const PLUGIN = 'clawlike-code@clawlike-code';
const ALLOW_BASH = ['--allowedTools', 'Bash'];

/** Each is a lesson, its guard's flags, and a call that it denies. The capital is for the prefilters, which differ about case. */
const OLD = { text: 'Ship through CI.', flags: ['--command', 'Ship-now'], call: 'Ship-now' };
const NEW = { text: 'Keep off main.', flags: ['--run', 'git merge', '--branch', 'main'], call: 'git merge topic' };
const LATER = { text: 'Leave the cache alone.', flags: ['--command', 'wipe'], call: 'wipe' };

const teach = (host, { text, flags }) => host.ok(['remember', text, '--target', 'AGENTS.md', ...flags, '--action', 'deny']);
const assertDenied = (result, { text }) => assertHolds(result, 'Stopped by project memory', text);

/** A host with npm, a repository of the package at 0.1, and a function that commits the working tree on top. */
async function published(t) {
  const host = await bareHost(t);
  const prefix = await setUpNpm(t, host, [PACKAGE, OLDER_RELEASE]);
  const source = join(host.dir, 'source');
  mkdirSync(source);
  commitPackage(host, unpackOlderRelease(source));
  const release = () => {
    host.git(['rm', '-rq', '.'], source);
    commitPackage(host, copyWorkingTree(host, source));
  };
  return { host, prefix, source, release };
}

/** A session at a terminal, which has had one turn under 0.1. In each of its turns the agent tries what some lessons deny. */
async function openSession(host) {
  assert.equal(await host.ok(['--version']), '0.1.0\n');
  await teach(host, OLD);
  const terminal = await host.interactive(ALLOW_BASH);
  const said = [];
  const turn = async (...lessons) => {
    const [prompt, reply] = [`Question ${said.length / 2}.`, `Answer ${said.length / 2}.`];
    said.push(prompt, reply);
    host.api.script.push(...lessons.map(({ call }) => bash(call)), reply);
    await terminal.type(prompt);
    await terminal.answered(reply);
    for (const [index, lesson] of lessons.entries()) assertDenied(host.toolResults.at(index - lessons.length), lesson);
  };
  await turn(OLD);
  return { terminal, said, turn };
}

function gate() {
  const gate = {};
  gate.opened = new Promise((resolve) => {
    gate.open = resolve;
  });
  return gate;
}

/** A session of its own, with 0.2. `meanwhile` happens after its start and before its calls. */
async function assertNewSessionKnowsAll(host, meanwhile) {
  const [asked, answered] = [gate(), gate()];
  host.api.script.push(() => {
    asked.open();
    return answered.opened.then(() => bash(NEW.call));
  });
  const run = host.print('Go on', ALLOW_BASH);
  try {
    await Promise.race([asked.opened, run]);
    assertHolds(host.received, '<persistent-memory', OLD.text, NEW.text);
    await meanwhile();
    host.api.script.push(bash(OLD.call), bash('clawlike --version && clawlike search Question'), 'Done.');
  } finally {
    answered.open();
    await run;
  }
  const [first, second, third] = host.toolResults;
  assertDenied(first, NEW);
  assertDenied(second, OLD);
  assert.match(third, /^0\.2\.\d+\n.*Question 0/s);
}

/** The rest of every story: 0.2 teaches and runs beside the open session, which then ends with nothing lost or doubled. */
async function goOn(host, { terminal, said, turn }, ...lessons) {
  await teach(host, NEW);
  await assertNewSessionKnowsAll(host, () => turn(OLD));
  await turn(OLD, ...lessons);
  assertLacks(terminal.screen, 'reported a problem', 'memory is off');
  await terminal.exit();

  const saved = (await host.savedSessions()).filter((text) => text.includes(said[0]));
  assert.equal(saved.length, 1);
  const turns = saved[0].slice(saved[0].indexOf('## User'));
  assert.deepEqual(turns.match(/(?:Question|Answer) \d\./g), said);
  assert.equal(occurrences(turns, `⚙ Bash \`${OLD.call}\``), said.length / 2);
  const transcripts = filesUnder(join(host.env.CLAUDE_CONFIG_DIR, 'projects')).map((path) => host.read(path));
  assert.deepEqual(transcripts.join('\n').match(/"hook_non_blocking_error".{0,400}|"stderr":"[^"].{0,400}/g), null);
  const { checks } = await host.json(['doctor']);
  assert.deepEqual(
    checks.flatMap(({ findings }) => findings),
    [],
  );
}

/** A host with no plugin, and a repository into which 0.1 has vendored itself. */
async function vendored(t) {
  const host = await bareHost(t);
  host.package = OLDER_RELEASE;
  await host.init('--vendor');
  host.package = join(host.repo, '.claude/clawlike');
  return host;
}

const vendorAgain = (host, cwd) => host.succeed(join(PACKAGE, 'bin/clawlike'), ['init', '--vendor'], { cwd });

// Most of the time is npm's, which keeps one core busy.
describe('the upgrade from 0.1', { skip, concurrency: 2 }, () => {
  test('npm install -g replaces 0.1 under an open session', async (t) => {
    const { host, prefix, source, release } = await published(t);
    const install = () => host.succeed('npm', ['install', '--global', `git+file://${source}`]);
    await install();
    host.package = join(realpathSync(join(prefix, 'bin/clawlike')), '../..');
    await host.ok(['init']);
    const session = await openSession(host);

    release();
    await install();

    await session.turn(OLD);
    await goOn(host, session, NEW);
  });

  test('a linked clone is pulled under an open session, and gets its new dependencies later', async (t) => {
    const { host, source, release } = await published(t);
    const cwd = join(host.dir, 'clone');
    host.git(['clone', '-q', source, cwd]);
    await host.succeed('cp', ['-al', join(OLDER_RELEASE, 'node_modules'), cwd]);
    host.package = cwd;
    await host.ok(['init']);
    const session = await openSession(host);

    release();
    host.git(['pull', '-q'], cwd);

    await session.turn(OLD);
    assert.equal(
      await host.fails(1, ['status']),
      `clawlike: some of its dependencies are not installed. Run "npm ci" in ${cwd}\n`,
    );
    await host.succeed('npm', ['ci'], { cwd });
    await goOn(host, session, NEW);
  });

  test('after claude plugin update, an open session goes on with 0.1 beside 0.2', async (t) => {
    const { host, source, release } = await published(t);
    const installed = async () => JSON.parse((await host.claude(['plugin', 'list', '--json'])).stdout)[0].installPath;
    await host.claude(['plugin', 'marketplace', 'add', await serveRepository(t, host, source)]);
    await host.claude(['plugin', 'install', PLUGIN]);
    host.package = await installed();
    await host.init();
    const session = await openSession(host);

    release();
    await host.claude(['plugin', 'marketplace', 'update', 'clawlike-code']);
    await host.claude(['plugin', 'update', PLUGIN]);
    host.package = await installed();
    await teach(host, LATER);

    await session.turn(OLD, LATER);
    await goOn(host, session);
  });

  test('init --vendor replaces a vendored 0.1 under an open session', async (t) => {
    const host = await vendored(t);
    const session = await openSession(host);

    await vendorAgain(host, host.repo);

    await session.turn(OLD);
    await goOn(host, session, NEW);
  });

  test("a teammate's upgrade of the vendored copy is pulled under an open session", async (t) => {
    const host = await vendored(t);
    const session = await openSession(host);
    const theirs = join(host.home, 'theirs');
    host.git(['clone', '-q', host.repo, theirs]);
    await vendorAgain(host, theirs);
    host.git(['add', '-A'], theirs);
    host.git(['commit', '-qm', 'Upgrade the memory'], theirs);

    host.git(['pull', '-q', '--ff-only', theirs]);

    await session.turn(OLD);
    await goOn(host, session, NEW);
  });
});
