import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkOf } from '../support/guards.ts';
import { bareHost, bash, lend, textOf } from '../support/host.ts';
import { PACKAGE } from '../support/sandbox.ts';

// The README's path, in order. Each day starts from what the day before left behind.

const OLD_FACT = {
  quote: 'staging shares its database with the demo site',
  text: 'Staging and the demo site share one database.',
};
const NEW_RULE = { quote: 'we use pnpm here, never npm', text: 'Install packages with pnpm, never npm.' };
const NPM_GUARD = checkOf({ event: 'run', on: ['npm'], action: 'deny' }, ['npm install'], ['pnpm install']);

/** Runs the installed command, and returns what it printed. */
async function clawlike(host, args, cwd = host.repo) {
  const { code, stdout, stderr } = await host.run('clawlike', args, { cwd });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' }, stdout);
  return stdout;
}

/** Has the agent try to run npm, and says whether it did run. */
async function npmRuns(host, cwd = host.repo) {
  const mark = join(host.dir, `npm-ran-${host.turns.length}`);
  host.write(join(host.home, 'tools/npm'), `#!/bin/sh\n: >'${mark}'\n`);
  chmodSync(join(host.home, 'tools/npm'), 0o755);
  host.api.script.push(bash('~/tools/npm install left-pad'));
  await host.print('Add left-pad', ['--allowedTools', 'Bash'], { cwd });
  return existsSync(mark);
}

async function install(host) {
  lend(host, 'npm');
  const prefix = join(host.home, 'npm');
  const { code, stderr } = await host.run('npm', ['install', '-g', '--offline', '--prefix', prefix, '.'], { cwd: PACKAGE });
  assert.equal(code, 0, stderr);
  host.env.PATH = `${prefix}/bin:${host.env.PATH}`;

  assert.match(await clawlike(host, ['init']), /"clawlike learn" can read 1 past session/);
  host.git(['add', '.clawlike']);
  host.git(['commit', '-q', '-m', 'Add memory']);
  assert.equal(host.git(['status', '--porcelain']), '');
}

async function learnFromHistory(host) {
  const usual = host.api.route;
  const facts = [{ ...OLD_FACT, keywords: ['staging'], situations: [] }];
  host.api.route = (body) => {
    const reply = usual(body);
    return reply?.input.summary ? { ...reply, input: { ...reply.input, facts } } : reply;
  };
  assert.match(await clawlike(host, ['learn']), /found 1 lesson/);
  host.api.route = usual;

  const id = /^(\S+) +candidate +Staging and/m.exec(await clawlike(host, ['review']))?.[1];
  await clawlike(host, ['accept', id]);

  await host.print('Reset the staging database');
  assert.ok(host.received.includes(`- ${OLD_FACT.text}`));
}

async function teach(host) {
  const acceptAsOffered = (body) => bash(/clawlike accept [\w-]+-[\da-f]{6}/.exec(textOf({ body }))?.[0] ?? 'false');
  host.api.script.push('Understood.', acceptAsOffered, 'That is settled.');
  const terminal = await host.interactive(['--allowedTools', 'Bash(clawlike:*)']);
  await terminal.type(NEW_RULE.quote);
  await terminal.answered('That is settled.');
  await terminal.exit();

  assert.equal(host.git(['log', '-1', '--format=%s']), `Learn: ${NEW_RULE.text}`);
  assert.match(host.git(['log', '-1', '--format=%b']), /^Taught-by: Dev/m);
  assert.equal(host.git(['status', '--porcelain']), '');
  return host.git(['rev-parse', 'HEAD']);
}

async function shareWithSecondClone(host) {
  const [remote, clone] = [join(host.home, 'remote.git'), join(host.home, 'clone')];
  host.git(['init', '-q', '--bare', remote]);
  host.git(['remote', 'add', 'origin', remote]);
  host.git(['push', '-q', '-u', 'origin', 'main']);
  await clawlike(host, ['init', '--share']);
  await host.print('Why is the walrus service slow?');
  await clawlike(host, ['sync']);

  const branch = host.git(['for-each-ref', '--format=%(refname)', 'refs/heads/clawlike-sessions'], remote);
  const published = host.git(['grep', '-h', '', branch], remote);
  assert.match(published, /walrus service/);
  assert.ok(!published.includes(NEW_RULE.quote), 'a session from before sharing was pushed');

  host.git(['clone', '-q', remote, clone]);
  await clawlike(host, ['init', '--share'], clone);
  await clawlike(host, ['sync'], clone);
  return clone;
}

test("a newcomer's week goes from installing to uninstalling, by the README alone", async (t) => {
  const host = await bareHost(t);
  host.env.CLAWLIKE_PROVIDER = undefined;
  host.proposals.push({ ...NEW_RULE, target: 'AGENTS.md', check: NPM_GUARD });
  await host.print(`Rename the email column, but ${OLD_FACT.quote}`);

  await install(host);
  await learnFromHistory(host);
  const lessonCommit = await teach(host);

  assert.equal(await npmRuns(host), false);
  assert.ok(host.toolResults[0].includes(NEW_RULE.text));

  await clawlike(host, ['sync']);
  assert.match(await clawlike(host, ['search', 'email', 'column']), /Rename the email column/);

  const clone = await shareWithSecondClone(host);
  assert.match(await clawlike(host, ['search', 'walrus'], clone), /walrus service/);
  assert.equal(await npmRuns(host, clone), false);
  assert.equal(await clawlike(host, ['review']), 'Nothing needs a decision.\n');

  host.git(['revert', '--no-edit', lessonCommit]);
  host.git(['push', '-q']);
  host.git(['pull', '-q'], clone);
  for (const cwd of [host.repo, clone]) {
    assert.equal(await npmRuns(host, cwd), true);
    assert.doesNotMatch(host.received, new RegExp(`^- ${NEW_RULE.text}`, 'm'));
    await clawlike(host, ['sync'], cwd);
    assert.doesNotMatch(await clawlike(host, ['lessons'], cwd), /pnpm/);
  }

  await clawlike(host, ['uninstall']);
  assert.equal(await host.hasMemory(), false);
  assert.equal(await host.hasMemory(clone), true);
  assert.equal(host.git(['grep', '-h', '^Staging', 'HEAD', '--', '.clawlike/lessons']), OLD_FACT.text);
  assert.equal(host.git(['status', '--porcelain']), '');
});
