// One clone, as 0.1 left it, is opened by today's code. The tests run in order: reading comes before anything that writes.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { answering, useModel } from '../support/learning.ts';
import { Sandbox } from '../support/sandbox.ts';
import { assertHas, exits, RELEASED } from './records.ts';

const CLONE = join(RELEASED, 'clone');
const LONG_AGO = new Date('2020-06-01');

const box = new Sandbox().useThisProcess();
const remote = join(box.dir, 'remote.git');
let model = { requests: [] };
after(() => box.close());

before(async () => {
  const history = readFileSync(join(CLONE, 'history.fast-import'), 'utf8');
  assert.equal((await box.run('git', ['fast-import', '--quiet', '--force'], { input: history })).code, 0);
  box.git(['reset', '-q', '--hard']);
  box.git(['init', '-q', '--bare', remote]);
  box.git(['remote', 'add', 'origin', remote]);
  const transcripts = dirname(box.transcript().path);
  const places = { store: join(box.repo, '.git/clawlike'), uncommitted: box.repo, transcripts };
  for (const [folder, place] of Object.entries(places)) {
    for (const name of readdirSync(join(CLONE, folder), { recursive: true })) {
      if (!statSync(join(CLONE, folder, name)).isFile()) continue;
      const text = readFileSync(join(CLONE, folder, name), 'utf8');
      box.write(join(place, name), text.replaceAll('{transcripts}', transcripts).replaceAll('{repo}', box.repo));
      utimesSync(join(place, name), LONG_AGO, LONG_AGO);
    }
  }
});

const withoutHash = (id) => id.replace(/-\w{6}$/, '');
const lessons = async () => Object.fromEntries((await box.json(['lessons', '--all'])).map((one) => [withoutHash(one.id), one]));
const found = async (word) => (await box.json(['search', word])).map(({ session }) => session);
const stop = async (transcript) => JSON.stringify(await box.hook('Stop', transcript, {}, { CLAUDE_CODE_SESSION_ATTENDED: '1' }));

test('lessons of every scope and status are listed, with their ratings', async () => {
  const listed = await lessons();
  assert.deepEqual(Object.fromEntries(Object.entries(listed).map(([id, { scope, status }]) => [id, `${scope} ${status}`])), {
    'use-pnpm-never-npm': 'team active',
    'sign-every-tag': 'team active',
    'never-destroy-the-cluster': 'team active',
    'ask-me-before-a-rebase': 'personal active',
    'always-indent-with-tabs': 'personal rejected',
    'store-every-date-in-utc': 'personal candidate',
    'tag-releases-from-main-only': 'personal candidate',
  });
  assertHas(listed['ask-me-before-a-rebase'], { helpful: 1, harmful: 0 });
  assertHas(listed['always-indent-with-tabs'], { was: 'team' });
});

test("a team lesson, a personal one and a removed worktree's all guard", async () => {
  for (const [command, decision] of Object.entries({ 'npm install': 'deny', 'git rebase': 'ask', 'terraform destroy': 'deny' })) {
    const [reply] = await box.hook('PreToolUse', box.transcript(), { tool_name: 'Bash', tool_input: { command } });
    assert.equal(reply?.hookSpecificOutput.permissionDecision, decision, command);
  }
});

test("the clone's settings, queue, debts and model calls are read", async () => {
  assertHas(await box.json(['config', 'get', 'lessons.expireDays']), { value: 3650 });
  const { queue, git, errors, warnings } = await box.json(['status']);
  assertHas({ ...queue, ...git, errors, warnings }, { jobs: 2, owedCommits: 1, sessionsOnRef: 8, errors: [], warnings: [] });
  assertHas((await box.json(['stats'])).model, { byPurpose: { classifier: 1 }, inputTokens: 11, outputTokens: 7 });
});

test('learn looks as far back as it did, and passes over what was learned, cleaned or purged', async () => {
  const { sessions } = await box.json(['learn', '--dry-run']);
  assert.deepEqual(sessions.map(({ session }) => session).sort(), ['interrupted', 'open', 'queued', 'unread']);
});

test('sync finishes the queued jobs, and restores the sessions that were not cleaned or purged', async (t) => {
  model = await useModel(t, box, answering({ lessons: [], summary: 'Upgraded the barometer driver.' }));
  const { restored, failures, waiting } = await box.json(['sync']);
  box.env.CLAWLIKE_PROVIDER = 'none';
  assertHas({ failures, waiting }, { failures: [], waiting: null });
  for (const session of ['learned', 'offered', 'raised']) assert.ok(restored.includes(session), session);
  assert.equal((await box.json(['status'])).queue.jobs, 0);
  assert.match((await box.json(['show', 'queued'])).summary, /barometer/);
  const sessions = await found('webhook barometer carousel lighthouse invoice gazebo zeppelin');
  assert.deepEqual(sessions.sort(), ['interrupted', 'learned', 'open', 'queued', 'unpublished']);
});

test('the classifier is sent the turns that it had not read, and no others', () => {
  const sent = model.requests.map(({ text }) => text).join();
  assert.match(sent, /carousel/);
  assert.doesNotMatch(sent, /invoice/);
});

test('the guard that fired after its session was last saved is counted', async () => {
  assertHas((await box.json(['stats'])).guards, { fired: 1 });
});

test('the owed lesson is committed with its message', () => {
  assert.match(box.git(['log', '--format=%B', '--', '.clawlike/lessons/sign-every-tag-*']), /^Learn: Sign every tag\./);
  assert.equal(box.git(['status', '--porcelain']), '');
});

test('only the shared sessions are pushed, to the branch that the clone had', () => {
  const { clone } = JSON.parse(readFileSync(join(CLONE, 'store/share.json'), 'utf8'));
  const pushed = box.git(['ls-tree', '-r', '--name-only', `clawlike-sessions/${clone}`], remote).match(/\w+(?=\.md$)/gm);
  assert.deepEqual(pushed, ['interrupted', 'offered', 'open', 'queued']);
});

test('the next Stop raises the offered candidate, and shows the waiting notice', async () => {
  const output = await stop(box.transcript().user('Hello').assistant('Hello.'));
  assert.match(output, /clawlike accept store-every-date-in-utc/);
  assert.match(output, /Learned: Sign every tag/);
});

test('neither what was raised before nor what was rejected is raised when it is said again', async () => {
  const transcript = box.transcript().user('#lesson Tag releases from main only.\n#lesson Always indent with tabs.');
  const first = await stop(transcript.assistant('Noted.'));
  await exits(box, 0, ['sync']);
  assert.doesNotMatch(first + (await stop(transcript.user('Thanks').assistant('Welcome.'))), /clawlike accept/);
  assert.equal((await lessons())['always-indent-with-tabs'].status, 'rejected');
});

test('a session that was left open is ended by the next one that starts', async () => {
  assert.equal((await box.json(['show', 'interrupted'])).summary, '');
  await box.hook('SessionStart', box.transcript());
  await exits(box, 0, ['sync']);
  assert.match((await box.json(['show', 'interrupted'])).summary, /carousel/);
});

test('a session that waited for the branch is committed on it', async () => {
  await exits(box, 0, ['config', 'set', 'git.sessions', 'branch']);
  await exits(box, 0, ['sync']);
  assert.match(box.git(['show', 'HEAD:.clawlike/sessions/unpublished.md']), /lighthouse/);
});
