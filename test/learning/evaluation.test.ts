import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CASES } from '../eval/cases.ts';
import { answering, useModel } from '../support/learning.ts';
import { repository, type Sandbox } from '../support/sandbox.ts';
import { scratchFolder } from '../support/scratch.ts';

const cases = Object.values(CASES).flat();
const lessons = cases.filter(({ lesson }) => lesson).length;

// tsx keeps what it has compiled in the temporary folder.
const env = { TMPDIR: scratchFolder() };
const evaluate = (sandbox: Sandbox) =>
  sandbox.run('node', ['--import', 'tsx', 'test/eval/run.ts', 'corrections'], { cwd: sandbox.package, env });

test("the evaluation scores the configured model's candidates, outside the user's cache and budget", async (t) => {
  const sandbox = repository(t);
  const proposal = (text: string, quote: string) => ({ text, quote, target: 'AGENTS.md' });
  const right = proposal('Wrap migrations in a transaction.', 'inside a transaction');
  const needless = proposal('Push after each commit.', 'commit and push');
  const { requests } = await useModel(t, sandbox, answering({ lessons: [right, needless] }));
  sandbox.env.CLAWLIKE_DAILY_CALLS = '1';
  const { stdout } = await evaluate(sandbox);
  assert.match(stdout, new RegExp(`^precision: 1 of 2 \\(50%\\)\nrecall: 1 of ${lessons} `, 'm'));
  assert.match(stdout, /^wrong +"commit and push": Push after each commit\./m);
  assert.equal(requests.length, cases.length);
  assert.equal(existsSync(join(sandbox.home, '.cache')), false);
});

test('a model that fails gets no score, and built-in extraction does not stand in for it', async (t) => {
  const sandbox = repository(t);
  await useModel(t, sandbox, { status: 401 });
  const { code, stdout, stderr } = await evaluate(sandbox);
  assert.deepEqual([code, stdout.includes('precision')], [1, false]);
  assert.match(stderr, /Nothing was scored.*401/);
});

test('with provider none the evaluation scores built-in extraction', async (t) => {
  const { stdout } = await evaluate(repository(t));
  assert.match(stdout, new RegExp(`built-in extraction[^]*^recall: [1-9]\\d* of ${lessons} `, 'm'));
});
