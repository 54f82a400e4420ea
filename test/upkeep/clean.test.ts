import assert from 'node:assert/strict';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { memory } from '../support/sandbox.ts';

const DAY = 86_400_000;
const ago = (days) => new Date(Date.now() - days * DAY);
const sessionFiles = (box) => readdirSync(join(box.repo, '.clawlike/sessions')).filter((name) => name.endsWith('.md'));

function saveSession(box, id, ...daysAgo) {
  box.write(
    `.clawlike/sessions/${id}.md`,
    daysAgo.map((days) => `## User — ${ago(days).toISOString()}\nAbout walruses\n`).join('\n'),
  );
}

test('old sessions go from the files and from search, stay in git, and sync leaves them there', async (t) => {
  const box = await memory(t);
  saveSession(box, 'old', 40);
  saveSession(box, 'resumed', 90, 2);
  assert.equal((await box.json(['search', 'walruses'])).length, 2);
  assert.match(await box.ok(['clean', '--dry-run']), /old +to remove\nWould remove 1 session/);
  assert.deepEqual([sessionFiles(box), box.git(['for-each-ref', 'refs/clawlike'])], [['old.md', 'resumed.md'], '']);

  assert.match(await box.ok(['clean']), /Git keeps 1 session on refs\/clawlike\/sessions/);
  assert.match(box.git(['show', 'refs/clawlike/sessions:sessions/ol/old.md']), /About walruses/);
  await box.sync();
  assert.deepEqual(sessionFiles(box), ['resumed.md']);
  assert.deepEqual(
    (await box.json(['search', 'walruses'])).map(({ session }) => session),
    ['resumed'],
  );
});

test('a session that is cited, running or tracked stays, and the reason is given', async (t) => {
  const box = await memory(t);
  for (const id of ['cited', 'once-cited', 'running', 'tracked']) saveSession(box, id, 40);
  box.write('.clawlike/lessons/a.md', '---\nsource: {session: cited}\n---\nSign tags.\n');
  box.write('.clawlike/lessons/b.md', '---\nstatus: archived\nsource: {session: once-cited}\n---\nUse tabs.\n');
  box.write(
    '.git/clawlike/open/running.json',
    JSON.stringify({ session: 'running', transcript: 'none', folder: box.repo, pid: process.pid }),
  );
  box.git(['add', '-f', '.clawlike/sessions/tracked.md']);
  const { kept } = await box.json(['clean', '--force']);
  assert.deepEqual(kept.map(({ session, reason }) => `${session} ${reason}`).sort(), [
    'cited cited',
    'running running',
    'tracked tracked',
  ]);
  assert.deepEqual(sessionFiles(box), ['cited.md', 'running.md', 'tracked.md']);
});

test('the only copy of a session is deleted only when forced', async (t) => {
  const box = await memory(t, '--sessions', 'off');
  saveSession(box, 'old', 40);
  assert.match(await box.ok(['clean']), /old +kept: git does not have it \(--force/);
  assert.deepEqual(sessionFiles(box), ['old.md']);
  assert.match(await box.ok(['clean', '--force']), /removed for good.*Git has no current copy of 1 session/s);
  assert.deepEqual(sessionFiles(box), []);
});

test('learn brings a cleaned session back only when forced', async (t) => {
  const box = await memory(t);
  const transcript = box.transcript({ time: ago(40).getTime() });
  transcript.user('Tell me about walruses');
  transcript.assistant('They are large.');
  await box.hook('Stop', transcript);
  await box.sync();
  assert.equal((await box.json(['clean'])).removed.length, 1);
  await box.ok(['learn']);
  assert.deepEqual(sessionFiles(box), []);
  await box.ok(['learn', '--force']);
  assert.deepEqual(sessionFiles(box), [`${transcript.session}.md`]);
});

test('stale leftovers go, and what is fresh or in use stays', async (t) => {
  const box = await memory(t);
  saveSession(box, 'here', 1);
  const cache = (root) => join(box.home, '.cache/clawlike-code/projects', root, '@');
  const stale = [`${cache(box.repo)}/cursors/gone`, '.git/clawlike/marks/gone.json', '.git/clawlike/lessons/.12-abc.tmp'];
  const inUse = [
    `${cache(box.repo)}/cursors/here`,
    '.git/clawlike/ledger/gone',
    '.git/clawlike/purged/gone',
    '.git/clawlike/lessons/mine.md',
  ];
  const [fresh, abandoned] = ['.git/clawlike/marks/starting.json', cache(join(box.home, 'deleted'))];
  for (const path of [...stale, ...inUse, fresh, `${abandoned}/catalog`]) box.write(path, 'x');
  const absolute = (path) => (path.startsWith('/') ? path : join(box.repo, path));
  for (const path of [...stale, ...inUse, abandoned]) utimesSync(absolute(path), ago(40), ago(40));
  await box.ok(['clean']);
  assert.deepEqual(
    [...stale, abandoned, ...inUse, fresh].filter((path) => existsSync(absolute(path))),
    [...inUse, fresh],
  );
});

test('the cutoff is an age or a date, and one that is unclear is refused', async (t) => {
  const box = await memory(t);
  saveSession(box, 'old', 10);
  const removed = async (...flags) => (await box.json(['clean', '--dry-run', ...flags])).removed.length;
  const day = (days) => ago(days).toISOString().slice(0, 10);
  assert.deepEqual([await removed('--older-than', '7'), await removed('--older-than', '2w')], [1, 0]);
  assert.deepEqual([await removed('--before', day(8)), await removed('--before', day(12))], [1, 0]);
  for (const flags of [
    ['--older-than', '6m'],
    ['--before', 'soon'],
    ['--older-than', '1d', '--before', day(1)],
  ])
    assert.equal((await box.clawlike(['clean', ...flags])).code, 2);
});

test("a teammate's old session goes from this clone only, and sync does not fetch it again", async (t) => {
  const [mine, theirs] = [await memory(t, '--share'), await memory(t, '--share')];
  const remote = join(mine.dir, 'remote.git');
  mine.git(['init', '-q', '--bare', remote]);
  for (const box of [mine, theirs]) box.git(['remote', 'add', 'origin', remote]);
  saveSession(theirs, 'old', 40);
  await theirs.ok(['sync', '--all']);
  await mine.sync();
  assert.match(await mine.ok(['clean']), /teammates' branches keep 1 session/);
  await mine.sync();
  assert.deepEqual(readdirSync(join(mine.repo, '.clawlike/sessions/team')), []);
  assert.deepEqual(sessionFiles(theirs), ['old.md']);
});

test('an age that could be minutes or months is refused under either flag', async (t) => {
  const box = await memory(t);
  for (const flag of ['--before', '--older-than']) assert.match(await box.fails(2, ['clean', flag, '6M']), /Write 6min or 6mo/);
});

test('show and the backup say where a cleaned session is', async (t) => {
  const box = await memory(t);
  const chat = box.transcript({ session: '1111-old' });
  await chat.turn('hello there');
  await chat.end();
  await box.ok(['clean', '--before', '2099-01-01']);
  assert.match(await box.fails(1, ['show', '1111']), /git show refs\/clawlike\/sessions:sessions\/11\/1111-old\.md/);
  const { code, stderr } = await box.clawlike(['export', '--json']);
  assert.deepEqual([code, stderr.includes('1 cleaned session')], [0, true]);
});
