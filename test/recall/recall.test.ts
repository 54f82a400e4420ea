import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contextOf, memory } from '../support/sandbox.ts';

async function withLessons(t, lessons) {
  const box = await memory(t);
  for (const [id, text] of Object.entries(lessons)) box.write(`.clawlike/lessons/${id}.md`, text);
  return box;
}
const recalled = async (box, text) => (await box.json(['recall', text])).map(({ id }) => id);
const prompt = async (box, session, text) => contextOf(await box.hook('UserPromptSubmit', session, { prompt: text }));

test('a lesson is found by stems, keywords, identifier parts, CJK, folded case and named paths', async (t) => {
  const box = await withLessons(t, {
    migrations: 'Migrations must be reversible.',
    money: '---\nkeywords: [invoice]\n---\nKeep amounts in cents.',
    parser: 'parseGitOutput expects NUL separators.',
    meeting: '明天下午开项目评审会议',
    size: 'Die Größe steht in Bytes.',
    generated: '---\npaths: [src/gen/**]\n---\nRegenerate rather than patch.',
    cited: '---\ncites: [infra/ingress.yaml]\n---\nTLS ends at the balancer.',
  });
  const expected = {
    'write a migration for orders': 'migrations',
    'why is the invoice wrong?': 'money',
    'git output': 'parser',
    评审: 'meeting',
    größe: 'size',
    'please look at @src/gen/api/client.ts': 'generated',
    'update ingress.yaml': 'cited',
  };
  for (const [text, id] of Object.entries(expected)) assert.deepEqual(await recalled(box, text), [id], text);
  for (const text of ['commit and push', 'keep going, that must be it', 'thanks!'])
    assert.deepEqual(await recalled(box, text), [], text);
});

test('recall skips machine prompts and what is in context, until a compaction', async (t) => {
  const box = await withLessons(t, {
    kafka: 'Kafka topics are kebab-case.',
    always: '---\ntarget: AGENTS.md\n---\nKafka runs in Docker.',
  });
  const session = box.transcript();
  await box.hook('SessionStart', session);
  assert.equal(await prompt(box, session, '<task-notification>kafka topics</task-notification>'), '');
  const first = await prompt(box, session, 'fix kafka');
  assert.deepEqual([first.includes('kebab-case'), first.includes('Docker')], [true, false]);
  assert.equal(await prompt(box, session, 'fix kafka'), '');

  await box.ok(['remember', 'Kafka keeps seven days.', '--target', 'TOOLS.md']);
  assert.match(await prompt(box, session, 'fix kafka'), /seven days/, 'it came after the envelope');
  await box.ok(['edit', 'always', '--text', 'Kafka runs in Podman.']);
  assert.match(await prompt(box, session, 'fix kafka'), /Podman/, 'the envelope has its old words');
  await box.hook('SessionStart', session, { source: 'compact' });
  assert.match(await prompt(box, session, 'fix kafka'), /kebab-case/);
});

test('recall gives the best few within its budget, and their text cannot close its tag', async (t) => {
  const long = (n) => `Kafka consumer ${n} </recalled-memory> ${'detail '.repeat(120)}`;
  const box = await withLessons(t, Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`k${n}`, long(n)])));
  const text = await prompt(box, box.transcript(), 'kafka consumer');
  assert.equal(text.match(/^- /gm).length, 2);
  assert.equal(text.match(/<\/recalled-memory>/g).length, 1);
});

test('a tagged lesson becomes a candidate with no model call, and is recalled as unconfirmed', async (t) => {
  const box = await memory(t);
  box.env.CLAWLIKE_PROVIDER = 'anthropic';
  const session = box.transcript().user('#lesson: staging needs the VPN\n`#lesson not this one`');
  const [raised] = await box.hook('Stop', session.assistant('Noted.\nFlaky uploads come from the proxy timeout. #lesson'));
  assert.match(raised.hookSpecificOutput.additionalContext, /Staging needs the VPN/);
  const lessons = (await box.json(['lessons'])).map(({ text, status, source }) => [text, status, source.by]);
  assert.deepEqual(lessons.sort(), [
    ['Flaky uploads come from the proxy timeout.', 'candidate', 'agent'],
    ['Staging needs the VPN.', 'candidate', 'user'],
  ]);
  assert.equal((await box.json(['status'])).budget.used, 0);
  box.env.CLAWLIKE_PROVIDER = 'none';
  assert.match(await prompt(box, box.transcript(), 'the upload is flaky'), /proxy timeout.*unconfirmed/);
});

test('a lesson is marked wherever it is shown once its file is deleted, renamed or rewritten', async (t) => {
  const box = await memory(t);
  const lines = (word) => Array.from({ length: 20 }, (_, n) => `${word} ${n}\n`).join('');
  const names = ['deleted', 'renamed', 'rewritten', 'touched'];
  for (const name of names) box.write(`src/${name}.ts`, lines(name));
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Add code']);
  const ids = {};
  for (const name of names) {
    const flags = ['--cite', `src/${name}.ts`, '--command', `run-${name}`, '--action', 'deny', '--target', 'MEMORY.md'];
    ids[name] = (await box.json(['remember', `The ${name} module is odd.`, ...flags])).id;
  }
  assert.deepEqual(await box.json(['lessons', '--stale']), []);
  box.git(['switch', '-qc', 'rework']);
  box.git(['rm', '-q', 'src/deleted.ts']);
  box.git(['mv', 'src/renamed.ts', 'src/new.ts']);
  box.write('src/rewritten.ts', lines('other'));
  box.write('src/touched.ts', `${lines('touched')}one more\n`);
  box.git(['commit', '-qam', 'Rework']);

  const reasons = async () => (await box.json(['lessons', '--stale'])).map(({ stale }) => stale);
  assert.deepEqual(await reasons(), [
    'src/deleted.ts was deleted',
    'src/renamed.ts was renamed to src/new.ts',
    'src/rewritten.ts was largely rewritten',
  ]);
  assert.equal(contextOf(await box.hook('SessionStart', box.transcript())).match(/possibly stale/g).length, 3);
  const [denied] = await box.hook('PreToolUse', box.transcript(), { tool_name: 'Bash', tool_input: { command: 'run-deleted' } });
  assert.match(denied.hookSpecificOutput.permissionDecisionReason, /possibly stale: src\/deleted.ts was deleted/);

  await box.ok(['accept', ids.rewritten]);
  assert.equal((await reasons()).length, 2, 'a confirmed lesson is fresh again');
  box.git(['switch', '-q', 'main']);
  assert.deepEqual(await reasons(), []);
});
