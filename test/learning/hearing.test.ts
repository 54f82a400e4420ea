import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { extractRequests } from '../../lib/learning/extract/requests.ts';
import { asksUser } from '../../lib/learning/raise.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { memoryWithModel, proposal } from '../support/fake-claude.ts';
import { checkOf } from '../support/guards.ts';
import { user } from '../support/learning.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const SAID = "oh, please don't squash those, the review bot loses track";
const LESSON = 'Do not squash commits: the review bot loses track.';
const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: '1' };

const submit = (box, chat, prompt, env = ATTENDED) => box.hook('UserPromptSubmit', chat, { prompt }, env);
const raised = async (box, chat, reply = 'Done.') => contextOf(await box.hook('Stop', chat.assistant(reply), {}, ATTENDED));
const candidates = (box) => box.json(['lessons', '--status', 'candidate']);

for (const isRecorded of [true, false]) {
  test(`a prompt that the transcript ${isRecorded ? 'has' : 'lacks'} is classified at once, raised in its turn, and not read again`, async (t) => {
    const { box, model, chat } = await memoryWithModel(t);
    await box.ok(['config', 'set', 'classifier.wait', 'never']);
    model.proposes(proposal(LESSON, SAID));
    await submit(box, isRecorded ? chat.user(SAID) : chat, SAID);
    assert.equal(model.calls(), 1);
    assertHolds(await raised(box, isRecorded ? chat : chat.user(SAID)), LESSON);
    await box.sync();
    assert.equal(model.calls(), 1);

    await submit(box, chat.user(SAID), SAID);
    await raised(box, chat);
    assert.equal(model.calls(), 2, 'the same words in another turn are new');
  });
}

test('a prompt that never reached the agent does not make the next one pass for read', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  await submit(box, chat, 'Something that another hook blocked');
  await chat.settledTurn(SAID);
  assertHolds(model.lastPrompt(), SAID);
});

test("a script's prompt, the plugin's own command and a private span start or reach no model", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  await submit(box, chat, SAID, { CLAUDE_CODE_SESSION_ATTENDED: '0' });
  await submit(box, chat, '/clawlike-code:status');
  assert.equal(model.calls(), 0);
  const prompt = 'Deploy it <private>to the Lisbon office</private> now';
  await submit(box, chat.user(prompt), prompt);
  assertLacks(model.lastPrompt(), 'Lisbon');
});

test('with no model, a rule with no cue word is raised in its turn too', async (t) => {
  const box = await memory(t);
  const [chat, said] = [box.transcript(), 'Branch names should start with the ticket key.'];
  await submit(box, chat.user(said), said);
  assertHolds(await raised(box, chat), said);
});

test('a candidate is not raised on top of a question, and comes at the end of the next turn', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  model.proposes(proposal(LESSON, SAID));
  await submit(box, chat.user(SAID), SAID);
  assert.equal(await raised(box, chat, 'They stay apart.\n\nWhich one should I push?\n\n1. main\n2. topic'), '');
  assertHolds(await raised(box, chat.user('2')), LESSON);

  for (const reply of ['Shall I go on?', '**Want me to commit?** Just say so.', 'どうしますか？'])
    assert.ok(asksUser(reply), reply);
  for (const reply of [
    'Why did it fail? A stale cache.\n\nIt is fixed.',
    'Use `a ? b : c`.',
    'See /search?q=1 for it.',
    '```\nok?\n```',
  ])
    assert.ok(!asksUser(reply), reply);
});

test('the classifier gets the rejected call, the errors and the nearest instructions, and no narration', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  const filler = Array.from({ length: 200 }, (_, n) => `- Module m${n} handles the queue of region ${n}.\n`).join('');
  box.write('CLAUDE.md', `${filler}- Run \`make all-tests\` after every change.\n`);
  chat
    .user('Fix the build')
    .assistant('Let me look around first.')
    .tool('Bash', { command: 'make db' }, { error: 'connect ECONNREFUSED :5432' });
  for (let n = 0; n < 20; n++)
    chat.assistant(`Now I will read part ${n}.`).tool('Read', { file_path: join(box.repo, `p${n}.go`) });
  chat.tool('Bash', { command: `cd ${box.repo} && make all-tests` }, { rejected: 'takes ages' });
  await chat.assistant('All right.').stop();
  await box.sync();
  const prompt = model.lastPrompt();
  for (const text of [
    '[Bash: cd . && make all-tests, rejected by the user]',
    'ECONNREFUSED',
    '[CLAUDE.md:201] Run `make all-tests`',
  ])
    assertHolds(prompt, text);
  for (const text of ['look around', 'part 3.', 'p3.go']) assertLacks(prompt, text);
});

test('a proposal may have no target, be the speaker’s, and give errors and files that are real', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  box.write('compose.yml', '');
  const said = 'the db is in docker on my laptop';
  const more = {
    owner: 'speaker',
    situations: ['running tests'],
    errors: ['ECONNREFUSED *:5432', 'made up error'],
    cites: ['compose.yml', 'none.yml', '../x'],
  };
  model.proposes({ ...proposal('Start the database with docker compose.', said, '', 'recipe'), ...more });
  chat.user('Test it').tool('Bash', { command: 'make test' }, { error: 'connect ECONNREFUSED 127.0.0.1:5432' });
  await submit(box, chat.user(said), said);
  assertHolds(await raised(box, chat), 'It would be a personal lesson.');
  const { target, scope, situations, errors, cites } = await box.json(['accept', 'start-the-database']);
  assert.deepEqual(
    [target, scope, situations, errors, cites],
    [null, 'personal', ['running tests'], ['ECONNREFUSED *:5432'], ['compose.yml']],
  );
});

test("a quote that is nearly right is mended to the user's words, and one that turns the sense round is not", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  model.proposes(
    proposal('Keep migrations reversible.', 'migrations have to be reversible, we roll back a lot'),
    proposal('Deploy the gateway service on Fridays.', 'and do deploy the gateway service on a Friday'),
    proposal('Sign every tag.', 'we sign all of our tags'),
  );
  await chat.settledTurn(
    "Looks ok. Migratoins have to be reversable, we roll back alot. And don't deploy the gateway service on a Friday",
  );
  assert.deepEqual(
    (await candidates(box)).map(({ source }) => source.quote),
    ['Migratoins have to be reversable, we roll back alot'],
  );
});

test("a digest's rule comes with its guard, by the model's check or else by the grammar", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  const rule = (text, quote, check) => ({ text, quote, personal: false, check });
  const check = checkOf({ event: 'run', on: ['make ship'] }, ['make ship'], ['make build']);
  model.answers('summary', {
    summary: 'Done.',
    preferences: [rule('Never amend commits.', 'never amend'), rule('Shipping is for people.', 'I ship myself', check)],
  });
  await chat.turn('oh and never amend, and I ship myself');
  await chat.end();
  assert.deepEqual((await candidates(box)).map(({ guards }) => guards[0].run).sort(), [['git commit --amend'], ['make ship']]);
});

test('with no model, a rejection for a lasting reason is proposed, and names the line that asks for the command', async (t) => {
  const box = await memory(t);
  box.write('AGENTS.md', '## Before every commit\n\n```sh\nmise run fmt  # format\nmise run test:ci  # all tests\n```\n');
  const chat = box.transcript().user('Commit it');
  chat.tool('Bash', { command: 'mise run lint' }, { rejected: "don't run that yet, I'm still editing" });
  chat.tool('Bash', { command: 'cd api && mise run test:ci 2>&1 | tail -5' }, { rejected: "don't run that, too slow" });
  await box.ok(['config', 'set', 'classifier.wait', 'always']);
  assert.match(
    await raised(box, chat),
    /^Lesson: Do not run `mise run test:ci`: too slow\..*It contradicts a line of AGENTS\.md:4/,
  );
  assert.equal((await candidates(box)).length, 1);
});

test("what an instruction file or the host's own memory says is dropped as known, and its opposite is flagged", async (t) => {
  const box = await memory(t);
  box.write('CLAUDE.md', '@docs/git.md\n\nWe use Jest. Keep commits small.\n');
  box.write('docs/git.md', '## Forbidden\n\n- Never run `git stash`.\n');
  box.write(join(box.transcript().path, '../memory/MEMORY.md'), '- Always squash before merging.\n');
  box.write(join(box.dir, 'outside.md'), 'Always sign every tag.\n');
  symlinkSync(join(box.dir, 'outside.md'), join(box.repo, 'AGENTS.md'));
  const chat = box.transcript();
  const told = [];
  for (const said of ['Never run `git stash`.', 'Always squash before merging.', 'We moved to Vitest.', 'Always sign every tag.'])
    told.push(await chat.settledTurn(said));
  assert.deepEqual((await candidates(box)).map(({ text, reason }) => `${text} ${reason}`).sort(), [
    'Always sign every tag. the user stated it as lasting',
    'We moved to Vitest. it contradicts a line of CLAUDE.md:3: We use Jest. Keep commits small.',
  ]);
  assertHolds(JSON.stringify(told), 'clawlike enforce docs/git.md');
});

test('doctor names a lesson that repeats or goes against an instruction file', async (t) => {
  const box = await memory(t);
  box.write('AGENTS.md', '- Indent with tabs.\n- Run `make all-tests` before you push.\n- Never use yarn.\n');
  await box.ok(['remember', 'Indent with tabs.']);
  await box.ok(['remember', 'The big suite is for CI.', '--run', 'make all-tests', '--action', 'deny']);
  await box.ok(['enforce', '--only', 'AGENTS.md:3']);
  const { stdout } = await box.clawlike(['doctor', '--no-hook']);
  assert.match(stdout, /indent-with-tabs\S* repeats AGENTS\.md:1/);
  assert.match(stdout, /the-big-suite\S* .* seems to contradict AGENTS\.md:2/);
  assert.doesNotMatch(stdout, /AGENTS\.md:3/);
});

test("a rule that the agent announced and did not write down is the agent's candidate, and is never accepted for it", async (t) => {
  const box = await memory(t);
  await box.ok(['config', 'set', 'lessons.accept', 'auto']);
  const chat = box.transcript();
  await chat.settledTurn(
    'the build broke',
    "Sorry about that. **From now on I'll run `make lint` before every commit.** I'll be more careful.",
  );
  await chat.settledTurn(
    'and this?',
    "I won't edit the lockfile by hand again. I'll look at the parser next. I'll try it again.",
  );
  chat.user('and that?').tool('Edit', { file_path: join(box.repo, 'CLAUDE.md') });
  await chat.assistant('I will always quote shell variables.').stop();
  await chat.settledTurn('Never use yarn here.', "Understood, I'll always reach for another installer.");
  assert.deepEqual(await chat.settledTurn('thanks'), []);
  assert.deepEqual((await candidates(box)).map(({ text, source }) => `${source.by}: ${text}`).sort(), [
    'agent: Do not edit the lockfile by hand.',
    'agent: Run `make lint` before every commit.',
  ]);
});

test('a request that is made in three sessions is proposed once, with those occasions', async (t) => {
  const box = await memory(t);
  const asks = [
    'Fix the parser. Can you add a changelog entry too?',
    'please update the changelog',
    "Speed it up, and don't forget to update the changelog",
    'add it to the changelog',
  ];
  const sessions = [];
  for (const [day, ask] of asks.entries()) {
    const chat = box.transcript({ time: Date.now() - (4 - day) * 86_400_000 });
    sessions.push(chat.session);
    for (const prompt of [ask, ask, 'run the tests', 'commit and push']) await chat.settledTurn(prompt);
    assert.equal((await box.lessons('id')).length, day < 2 ? 0 : 1);
  }
  const [{ text, reason, source }] = await candidates(box);
  assert.deepEqual([text, source.occasions.sort()], ['Update the changelog.', sessions.slice(0, 3).sort()]);
  assert.match(reason, new RegExp(`^asked for in 3 sessions: .*${sessions[0].slice(0, 8)}`));
  assert.deepEqual(extractRequests([user('Why add a changelog? Fix the tests. Add a test. Make it work.')], []), []);
});

test('a digest is shown what was asked for before, so that other wordings add up too', async (t) => {
  const { box, model } = await memoryWithModel(t);
  for (const [day, quote] of ['tl;dr?', 'too long, sorry', 'that is a wall of text'].entries()) {
    model.answers('summary', { summary: 'Done.', requests: [{ text: 'Keep answers short.', quote }] });
    const chat = box.transcript({ time: Date.now() - day * 86_400_000 });
    await chat.turn(quote);
    await chat.end();
  }
  assertHolds(model.lastPrompt('summary'), '# Asked for before\n- Keep answers short.');
  assert.deepEqual(
    (await candidates(box)).map(({ text, source }) => [text, source.occasions.length]),
    [['Keep answers short.', 3]],
  );
});

test('automatic acceptance makes no guard stricter than it was proposed', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  await box.ok(['config', 'set', 'lessons.accept', 'auto']);
  const checks = [
    checkOf({ event: 'run', on: ['git rebase'], action: 'ask' }, ['git rebase main'], ['git merge main']),
    checkOf({ event: 'run', on: ['git commit --amend'], action: 'warn' }),
  ];
  model.proposes({ ...proposal(LESSON, SAID), check: { ...checks[0], guards: checks.flatMap(({ guards }) => guards) } });
  await submit(box, chat.user(SAID), SAID);
  await raised(box, chat);
  const [{ guards }] = await box.json(['lessons', '--status', 'active']);
  assert.deepEqual(
    guards.map(({ action }) => action),
    ['ask', 'warn'],
  );
});

test("a reason for rejecting a call is heard although the turn's own prompt reaches the transcript late", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  box.useHookScripts();
  model.proposes(proposal(LESSON, SAID));
  const input = { command: 'git merge --squash topic' };
  await box.hook('PermissionRequest', chat.user('Hello').assistant('Hello.'), { tool_name: 'Bash', tool_input: input }, ATTENDED);
  chat.user('Merge it');
  // Long enough for the worker to start and see that prompt. If it is not, the test only proves less.
  await sleep(700);
  const error = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${SAID}`;
  chat.tool('Bash', input, { error });
  await box.workersDone();
  assert.deepEqual(
    (await candidates(box)).map(({ text }) => text),
    [LESSON],
  );
});
