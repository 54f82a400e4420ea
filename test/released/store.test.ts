// A clone, as each release left it, is opened by today's code. The tests run in order: reading comes before anything that writes.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { answering, useModel } from '../support/learning.ts';
import { Sandbox } from '../support/sandbox.ts';
import { isDenied } from '../support/team.ts';
import { assertHas, exits, RELEASES, recordPath, since } from './records.ts';

const LONG_AGO = new Date('2020-06-01');
const MUTED = ['muted-once', 'muted-session', 'muted-365d', 'muted-always'];

const withoutHash = (id) => id.replace(/-\w{6}$/, '');

for (const release of RELEASES) describe(`a clone of ${release}`, () => checkClone(release));

function checkClone(release) {
  const clone = recordPath(release, 'clone');
  const hasJournal = since('0.2').includes(release);
  const box = new Sandbox().useThisProcess();
  const remote = join(box.dir, 'remote.git');
  let model = { requests: [] };
  after(() => box.close());

  before(async () => {
    const history = readFileSync(join(clone, 'history.fast-import'), 'utf8');
    assert.equal((await box.run('git', ['fast-import', '--quiet', '--force'], { input: history })).code, 0);
    box.git(['reset', '-q', '--hard']);
    box.git(['init', '-q', '--bare', remote]);
    box.git(['remote', 'add', 'origin', remote]);
    const transcripts = dirname(box.transcript().path);
    const places = { store: join(box.repo, '.git/clawlike'), uncommitted: box.repo, transcripts };
    for (const [folder, place] of Object.entries(places)) {
      for (const name of readdirSync(join(clone, folder), { recursive: true })) {
        if (!statSync(join(clone, folder, name)).isFile()) continue;
        const text = readFileSync(join(clone, folder, name), 'utf8');
        box.write(join(place, name), text.replaceAll('{transcripts}', transcripts).replaceAll('{repo}', box.repo));
        utimesSync(join(place, name), LONG_AGO, LONG_AGO);
      }
    }
  });

  const lessons = async () => Object.fromEntries((await box.json(['lessons', '--all'])).map((one) => [withoutHash(one.id), one]));
  const found = async (word) => (await box.json(['search', word])).map(({ session }) => session);
  const stop = async (transcript) =>
    JSON.stringify(await box.hook('Stop', transcript, {}, { CLAUDE_CODE_SESSION_ATTENDED: '1' }));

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
      ...(hasJournal &&
        Object.fromEntries(['keep-off-main', ...MUTED.map((name) => `avoid-${name}`)].map((id) => [id, 'team active']))),
    });
    assertHas(listed['ask-me-before-a-rebase'], { helpful: 1, harmful: 0 });
    assertHas(listed['always-indent-with-tabs'], { was: 'team' });
  });

  test("a team lesson, a personal one and a removed worktree's all guard", async () => {
    for (const [command, decision] of Object.entries({
      'npm install': 'deny',
      'git rebase': 'ask',
      'terraform destroy': 'deny',
    })) {
      const [reply] = await box.hook('PreToolUse', box.transcript(), { tool_name: 'Bash', tool_input: { command } });
      assert.equal(reply?.hookSpecificOutput.permissionDecision, decision, command);
    }
  });

  if (hasJournal) checkJournalAndMutes(box, lessons);

  test("the clone's settings, queue, debts and model calls are read", async () => {
    assertHas(await box.json(['config', 'get', 'lessons.expireDays']), { value: 3650 });
    const { queue, git, errors, warnings } = await box.json(['status']);
    assertHas({ ...queue, ...git, errors, warnings }, { jobs: 2, owedCommits: 1, sessionsOnRef: 8, errors: [], warnings: [] });
    const byPurpose = { classifier: 1, ...(hasJournal && { guards: 1 }) };
    const calls = Object.keys(byPurpose).length;
    assertHas((await box.json(['stats'])).model, { byPurpose, inputTokens: 11 * calls, outputTokens: 7 * calls });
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
    const { clone: name } = JSON.parse(readFileSync(join(clone, 'store/share.json'), 'utf8'));
    const pushed = box.git(['ls-tree', '-r', '--name-only', `clawlike-sessions/${name}`], remote).match(/\w+(?=\.md$)/gm);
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
}

function checkJournalAndMutes(box, lessons) {
  test('the journal holds its lessons in force, and knows which is in review and on which branch', async () => {
    const listed = await lessons();
    assertHas(listed['keep-off-main'], { from: 'journal', progress: 'in-review' });
    assertHas(listed['avoid-muted-once'], { from: 'journal', progress: 'unpublished' });
    assert.equal(await isDenied(box, 'git push'), true);
    const { branch, lessons: changes } = await box.json(['publish', 'keep-off-main', '--dry-run']);
    assert.equal(branch, box.git(['branch', '--list', '--format=%(refname:short)', 'clawlike-lessons/*']));
    assert.deepEqual(
      changes.map(({ state }) => state),
      ['unchanged'],
    );
  });

  test('each mute holds for as long as it was meant to, and is counted', async () => {
    const denies = async (command, session, env = {}) => {
      const [reply] = await box.hook(
        'PreToolUse',
        box.transcript({ session }),
        { tool_name: 'Bash', tool_input: { command } },
        env,
      );
      return reply?.hookSpecificOutput?.permissionDecision === 'deny';
    };
    const hoursFromItsEnd = (hours) => {
      const folder = join(box.repo, '.git/clawlike/mutes');
      const { until } = readdirSync(folder)
        .map((name) => JSON.parse(box.read(join(folder, name))))
        .find(({ span }) => span === 'timed');
      return { FAKE_CLOCK_SECS: String(Math.round((Date.parse(until) - Date.now()) / 1000) + hours * 3_600) };
    };
    assertHas((await lessons())['avoid-muted-always'], { timesMuted: 1 });
    assert.equal(await denies('muted-always'), false);
    assert.deepEqual([await denies('muted-once'), await denies('muted-once')], [false, true]);
    assert.deepEqual([await denies('muted-session', 'open'), await denies('muted-session')], [false, true]);
    const at = (hours) => denies('muted-365d', undefined, hoursFromItsEnd(hours));
    assert.deepEqual([await at(-1), await at(1)], [false, true]);
  });

  test('enforce offers the guard that a model wrote, with no model to ask', async () => {
    const { guards } = await box.json(['enforce', 'CLAUDE.md', '--dry-run']);
    assert.deepEqual(
      guards.flatMap((offer) => offer.guards),
      [{ run: ['shred'], action: 'deny' }],
    );
  });
}
