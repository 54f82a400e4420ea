import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { memory, PACKAGE, repository } from './sandbox.ts';

// The harness itself: a test that meets a fault must fail.

/** A memory in which Stop has crashed, and the teardown that would follow. */
async function crashed(way) {
  const teardowns = [];
  const box = await memory({ after: (teardown) => teardowns.push(teardown) });
  box[way]().write('.git/clawlike/jobs', 'a file where a folder belongs');
  assert.deepEqual(await box.transcript().turn('Hello'), []);
  return { box, teardown: teardowns[0] };
}

for (const [where, way] of Object.entries({ 'in this process': 'useThisProcess', 'through the scripts': 'useScripts' })) {
  test(`a hook that crashes ${where} fails the teardown, even if the log is then deleted`, async () => {
    const { box, teardown } = await crashed(way);
    await box.ok(['uninstall']);
    await assert.rejects(teardown(), /Logged, and not declared with expectError: Stop: .*jobs/);
  });
}

test('an error that is declared and never happens fails the teardown', async () => {
  const { box, teardown } = await crashed('useThisProcess');
  box.expectError(/^Stop: .*jobs/);
  box.expectError('something else');
  await assert.rejects(teardown(), { message: 'Declared, and never logged: something else' });
});

test("the product sees the sandbox's environment and nothing of this process's", async (t) => {
  const box = repository(t);
  const outer = { ...process.env };
  const seen = await box.call(() => [process.cwd(), { ...process.env }]);
  assert.deepEqual(seen, [box.repo, { ...box.env, CLAWLIKE_PACKAGE: PACKAGE }]);
  assert.deepEqual({ ...process.env }, outer);
});

test('in bats, a crash satisfies no assertion, and an undeclared error fails the teardown', async (t) => {
  const box = repository(t);
  const crash = "make_memory; : >.git/clawlike/jobs; turn 'Hello'";
  const bodies = {
    'ok|nothing is wrong': `refute_contains "$(echo a | matching b)" b; run -1 false`,
    'ok|declared': `expect_error '^Stop: .*jobs'; ${crash}`,
    'not ok|alone': 'refute_contains "$(false)" x',
    'not ok|before another': `assert_equal "$(false)$(true)" ''`,
    'not ok|in a pipe': 'assert_count "$(false | cat)" x 0',
    'not ok|in a list': 'refute_contains "$(false && true)" x',
    'not ok|in a function': 'both() { false; true; }; refute_contains "$(both)" x',
    'not ok|undeclared': `${crash}; clawlike uninstall`,
    'not ok|never logged': 'expect_error something',
  };
  const tests = Object.entries(bodies).map(([name, body]) => `@test "${name}" {\n${body}\n}`);
  const head = [`load '${PACKAGE}/test/support/sandbox'`, 'setup() { make_sandbox; }', 'teardown() { close_sandbox; }'];
  box.write('harness.bats', `${[...head, ...tests].join('\n')}\n`);
  const { stdout } = await box.run(join(PACKAGE, 'test/node_modules/bats/bin/bats'), ['--tap', 'harness.bats']);
  const results = [...stdout.matchAll(/^((?:not )?ok) \d+ .*\|(.*)/gm)].map(([, result, name]) => `${result}|${name}`);
  assert.deepEqual(results, Object.keys(bodies), stdout);
});
