import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lessonId } from '../../lib/lessons/lesson.ts';
import { answering, DAY_MS, pastSession, say, useModel } from '../support/learning.ts';
import { contextOf, memory, type Sandbox } from '../support/sandbox.ts';

const statuses = async (sandbox: Sandbox): Promise<Record<string, string>> =>
  Object.fromEntries((await sandbox.json(['lessons', '--all'])).map(({ text, status }) => [text, status]));
const injected = async (sandbox: Sandbox, source = 'startup'): Promise<string> =>
  contextOf(await sandbox.hook('SessionStart', sandbox.transcript(), { source })).replace(
    /<recalled-memory>.*?<\/recalled-memory>/gs,
    '',
  );
const scoreOf = async (sandbox: Sandbox, text: string): Promise<string> => {
  const { helpful, harmful } = (await sandbox.json(['lessons'])).find((one) => one.text === text);
  return `${helpful} helpful, ${harmful} harmful`;
};

async function acceptingAutomatically(t, scope: string): Promise<Sandbox> {
  const sandbox = await memory(t);
  sandbox.write(
    '../.config/clawlike-code/config.json',
    JSON.stringify({ 'lessons.accept': 'auto', 'lessons.acceptScope': scope }),
  );
  return sandbox;
}

async function assertOnlyVitest(sandbox: Sandbox): Promise<void> {
  for (const source of ['startup', 'compact'])
    assert.deepEqual((await injected(sandbox, source)).match(/Jest|Vitest/g), ['Vitest']);
  assert.match(sandbox.git(['log', '-p']), /Use Jest/);
}

test('with no model, "we moved to Vitest" is flagged against "Use Jest", and replaces it once accepted', async (t) => {
  const sandbox = await memory(t);
  await say(sandbox, 'Use Jest');
  await sandbox.json(['accept', 'use-jest']);
  assert.match(await say(sandbox, 'we moved to Vitest'), /It would replace: Use Jest/);
  assert.deepEqual(await statuses(sandbox), { 'Use Jest.': 'active', 'We moved to Vitest.': 'candidate' });
  await sandbox.json(['accept', 'we-moved']);
  await assertOnlyVitest(sandbox);
});

test("a model's proposal replaces the old lesson even if it does not name it", async (t) => {
  const sandbox = await memory(t);
  const proposal = { text: 'Write tests with Vitest.', target: 'AGENTS.md', quote: 'we moved to Vitest' };
  await useModel(t, sandbox, answering({ lessons: [proposal], summary: 'Fine.' }));
  await sandbox.json(['remember', 'Use Jest', '--target', 'AGENTS.md']);
  await say(sandbox, 'we moved to Vitest');
  await sandbox.json(['accept', 'write-tests']);
  await assertOnlyVitest(sandbox);
});

test('remember replaces the lesson or the candidate that it contradicts', async (t) => {
  const sandbox = await memory(t);
  await say(sandbox, 'Use tabs');
  for (const text of ['Use Jest', 'we moved to Vitest', "don't use tabs"])
    await sandbox.json(['remember', text, '--target', 'AGENTS.md']);
  await assertOnlyVitest(sandbox);
  assert.equal((await statuses(sandbox))['Use tabs.'], 'archived');
});

test('a candidate from history is raised when the user says it again', async (t) => {
  const sandbox = await memory(t);
  pastSession(sandbox, 'Always pin chart versions.');
  await sandbox.json(['learn']);
  assert.doesNotMatch(await say(sandbox, 'Hello'), /clawlike accept/);
  assert.match(await say(sandbox, 'always pin the chart versions'), /clawlike accept always-pin/);
  assert.equal(await scoreOf(sandbox, 'Always pin chart versions.'), '1 helpful, 0 harmful');
});

test('a rule that is said again reinforces the original, though the model passes over it', async (t) => {
  const sandbox = await memory(t);
  await useModel(t, sandbox, answering({ lessons: [] }));
  await sandbox.json(['remember', 'Pin chart versions.']);
  await say(sandbox, 'Always pin the chart versions. Always pin chart versions!');
  assert.deepEqual(await statuses(sandbox), { 'Pin chart versions.': 'active' });
  assert.equal(await scoreOf(sandbox, 'Pin chart versions.'), '1 helpful, 0 harmful');
});

test('an unconfirmed candidate expires after thirty days, and reading its session again does not bring it back', async (t) => {
  const sandbox = await memory(t);
  pastSession(sandbox, 'Never log tokens.');
  await sandbox.json(['learn']);
  const after = async (days: number, ...command: string[]): Promise<string> => {
    await sandbox.json(command, { env: { FAKE_CLOCK_SECS: String((days * DAY_MS) / 1000) } });
    return (await statuses(sandbox))['Never log tokens.'];
  };
  assert.equal(await after(29, 'sync'), 'candidate');
  assert.equal(await after(31, 'sync'), 'archived');
  assert.equal(await after(31, 'learn', '--force'), 'archived');
});

for (const scope of ['personal', 'team']) {
  test(`automatic acceptance into the ${scope} scope is announced with its undoing, and never makes a deny`, async (t) => {
    const sandbox = await acceptingAutomatically(t, scope);
    assert.match(await say(sandbox, 'we use pnpm here, never npm'), /Learned automatically.*Undo: clawlike forget we-use-pnpm/);
    const [lesson] = await sandbox.json(['lessons']);
    assert.deepEqual([lesson.status, lesson.scope, lesson.action], ['active', scope, 'warn']);
    assert.equal(sandbox.git(['log', '-p']).includes('pnpm'), scope === 'team');
  });
}

test('of two opposed statements in one turn, only the later is accepted automatically', async (t) => {
  const sandbox = await acceptingAutomatically(t, 'personal');
  await say(sandbox, 'We use Jest. Actually, use Vitest.');
  assert.deepEqual(await statuses(sandbox), { 'We use Jest.': 'archived', 'Use Vitest.': 'active' });
});

test('words from history replace no lesson automatically', async (t) => {
  const sandbox = await acceptingAutomatically(t, 'personal');
  await sandbox.json(['remember', 'Use Vitest.']);
  pastSession(sandbox, 'Use Jest. Never log tokens.');
  await sandbox.json(['learn']);
  assert.deepEqual(await statuses(sandbox), { 'Use Vitest.': 'active', 'Use Jest.': 'candidate', 'Never log tokens.': 'active' });
});

test('a guard that was obeyed counts for its lesson, and one that was overridden against it', async (t) => {
  const sandbox = await memory(t);
  await sandbox.json(['remember', 'Ask before pruning.', '--command', 'docker system prune', '--action', 'ask']);
  for (const outcome of [{ rejected: 'no' }, {}]) {
    const [transcript, input] = [
      sandbox.transcript().user(`Free some space ${JSON.stringify(outcome)}`),
      { command: 'docker system prune' },
    ];
    await sandbox.hook('PreToolUse', transcript, { tool_name: 'Bash', tool_input: input });
    transcript.time += 60_000;
    await sandbox.hook('SessionEnd', transcript.tool('Bash', input, outcome).assistant('Done.'));
  }
  await sandbox.json(['sync']);
  assert.equal(await scoreOf(sandbox, 'Ask before pruning.'), '1 helpful, 1 harmful');
});

test('a rating counts once a session; harm stops the recall of a personal lesson, and only proposes to retire a team one', async (t) => {
  const sandbox = await memory(t);
  const lessons = { personal: 'Flyway migrations need a checksum repair.', team: 'Flyway migrations run in staging first.' };
  const rate = (text: string, session: string) =>
    sandbox.json(['rate', lessonId(text), 'harmful'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: session } });
  const recalled = async (): Promise<string> =>
    contextOf(
      await sandbox.hook('UserPromptSubmit', sandbox.transcript(), {
        prompt: 'repair the flyway migrations checksum in staging',
      }),
    );
  for (const [scope, text] of Object.entries(lessons)) await sandbox.json(['remember', text, '--scope', scope]);
  assert.match(await recalled(), /checksum repair/);
  await rate(lessons.personal, 'one');
  assert.equal((await rate(lessons.personal, 'one')).harmful, 1);
  assert.equal((await rate(lessons.personal, 'two')).maturity, 'deprecated');
  for (const session of ['one', 'two']) await rate(lessons.team, session);
  assert.doesNotMatch(await recalled(), /checksum repair/);
  assert.match(await say(sandbox, 'Hello'), /stays in use until somebody retires it/);
  assert.equal((await statuses(sandbox))[lessons.team], 'active');
  assert.equal((await sandbox.clawlike(['rate', lessonId(lessons.team), 'great'])).code, 2);
});
