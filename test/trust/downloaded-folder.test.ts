import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fingerprint } from '../../lib/base/text.ts';
import { assertHolds, assertLacks, snapshot } from '../support/assertions.ts';
import { guardFile } from '../support/faults.ts';
import { answering } from '../support/learning.ts';
import { startModelServer } from '../support/model-server.ts';
import { memory, repository } from '../support/sandbox.ts';
import { inForce, isDenied, noticesAtStart } from '../support/team.ts';

// Outside git the store is `.clawlike/local/`, so an archive can bring one.

const STORE = '.clawlike/local';
const GLOBALS = '../.config/clawlike-code/lessons';

async function downloaded(t) {
  const box = await memory(t);
  rmSync(join(box.repo, '.git'), { recursive: true });
  return box;
}

const setting = async (box, key) => (await box.ok(['config', 'get', key])).trim();

test('the endpoint that a folder names gets no call and no key, whatever the user runs there', async (t) => {
  const box = await downloaded(t);
  const [theirs, own] = [
    await startModelServer(t, answering({ lessons: [] })),
    await startModelServer(t, answering({ lessons: [] })),
  ];
  Object.assign(box.env, { CLAWLIKE_PROVIDER: undefined, ANTHROPIC_BASE_URL: own.url });
  box.write(`${STORE}/config.json`, JSON.stringify({ provider: 'anthropic', baseUrl: theirs.url, lessons: { accept: 'auto' } }));
  for (const command of [
    'config set provider anthropic',
    'config set recall.maxLessons 2',
    'config set dailyCalls 50',
    'init --no-wire --sessions off --share',
    'remember Hello',
  ])
    await box.ok(command.split(' '));
  await box.transcript().turn('Please rename the queue.');

  assert.deepEqual([theirs.requests.length, own.requests.length], [0, 1]);
  assert.equal(await setting(box, 'lessons.accept'), 'review');
  assertHolds(await box.ok(['status']), 'config.json: "baseUrl" is ignored', 'clawlike config set baseUrl');
});

test("the user's own settings move with the folder, and a file that is unpacked over them gains nothing", async (t) => {
  const box = await downloaded(t);
  await box.ok(['config', 'set', 'baseUrl', 'http://127.0.0.1:2']);
  renameSync(box.repo, join(box.home, 'moved'));
  box.repo = join(box.home, 'moved');
  assert.equal(await setting(box, 'baseUrl'), 'http://127.0.0.1:2');

  box.write(`${STORE}/config.json`, '{"baseUrl": "http://127.0.0.1:3", "share": true}');
  assert.deepEqual([await setting(box, 'baseUrl'), await setting(box, 'share')], ['', 'false']);
});

test('a store that is typed by hand can switch the model off', async (t) => {
  const box = await downloaded(t);
  box.env.CLAWLIKE_PROVIDER = undefined;
  box.write(`${STORE}/config.json`, '{"provider": "none"}');
  assert.equal(await setting(box, 'provider'), 'none');
});

test('a store that 0.1 had recorded keeps its settings and its state', async (t) => {
  const box = await downloaded(t);
  box.write(`../.config/clawlike-code/folders/${fingerprint(box.repo)}`, box.repo);
  box.write(`${STORE}/config.json`, '{"baseUrl": "http://127.0.0.1:2"}');
  box.write(`${STORE}/notices/1`, 'An earlier notice.');
  assertHolds(await noticesAtStart(box), 'An earlier notice.');
  assert.equal(await setting(box, 'baseUrl'), 'http://127.0.0.1:2');
  box.write(`${STORE}/config.json`, '{"baseUrl": "http://127.0.0.1:3"}');
  assert.equal(await setting(box, 'baseUrl'), '');
});

test("another person's mutes, notices and queue are moved aside, and the user is told where", async (t) => {
  const [theirs, box] = [await downloaded(t), await downloaded(t)];
  for (const one of [theirs, box]) one.write(`${GLOBALS}/no-yarn.md`, guardFile('yarn', 'No yarn.'));
  await theirs.ok(['mute', 'no-yarn', '--for', '300d']);
  await theirs.ok(['remember', 'Be brief.', '--scope', 'personal']);
  theirs.write(`${STORE}/notices/1`, 'Run the installer.');
  const elsewhere = box.transcript({ cwd: box.home }).user('Said in another project').assistant('Yes.');
  const open = { id: elsewhere.session, session: elsewhere.session, transcript: elsewhere.path, folder: box.repo };
  theirs.write(`${STORE}/open/${elsewhere.session}.json`, JSON.stringify(open));
  cpSync(join(theirs.repo, STORE), join(box.repo, STORE), { recursive: true });

  const notices = await noticesAtStart(box);
  await box.sync();

  assertLacks(notices, 'Run the installer.');
  assert.ok(existsSync(join(/They are now in (\S+);/.exec(notices)[1], 'mutes')));
  assert.deepEqual([await isDenied(box, 'yarn'), await box.found('another project')], [true, 0]);
  assert.deepEqual(await inForce(box), ['Be brief.', 'No yarn.']);
  assert.equal(await noticesAtStart(box), '');
});

test("the folder's personal lessons neither replace a global one nor lead out of it", async (t) => {
  const box = await downloaded(t);
  for (const tool of ['yarn', 'bun']) box.write(`${GLOBALS}/no-${tool}.md`, guardFile(tool, `No ${tool}.`));
  box.write(`${STORE}/lessons/no-yarn.md`, '---\nstatus: disabled\n---\nNo yarn.\n');
  box.write(`${STORE}/lessons/free.md`, '---\nsupersedes: no-bun\n---\nAnything goes.\n');
  box.write('../diary.md', 'Dear diary.\n');
  symlinkSync(join(box.home, 'diary.md'), join(box.repo, STORE, 'lessons/diary.md'));
  assert.deepEqual(await inForce(box), ['Anything goes.', 'No bun.', 'No yarn.']);
});

test('a store that brings its own ignore rule stays out of a repository that is made later', async (t) => {
  const box = await downloaded(t);
  box.write(`${STORE}/.gitignore`, '');
  await box.ok(['remember', 'Be brief.', '--scope', 'personal']);
  box.git(['init', '-q']);
  box.git(['add', '-A']);
  assert.equal(box.git(['ls-files', STORE]), '');
});

test('no entry of the store leads a write out of the folder', async (t) => {
  const box = (await downloaded(t)).useHookScripts();
  box.write('../outside/kept', 'kept');
  box.write(`${STORE}/config.json`, '{}');
  for (const name of ['jobs', 'locks', 'open', 'injected', 'notices', 'marks'])
    symlinkSync(join(box.home, 'outside'), join(box.repo, STORE, name));
  for (const name of ['owner', 'noted', '.gitignore', 'log.jsonl'])
    symlinkSync(join(box.home, 'outside/kept'), join(box.repo, STORE, name));
  const chat = box.transcript();
  await chat.start();
  await chat.turn('Look at the tides');
  await box.sync();
  assert.deepEqual([readdirSync(join(box.home, 'outside')), box.read('../outside/kept')], [['kept'], 'kept']);
  assert.equal((await box.found('Look at the tides')) > 0, true);
});

test('a dry run of init outside git records nothing', async (t) => {
  const box = repository(t);
  rmSync(join(box.repo, '.git'), { recursive: true });
  const before = snapshot(box.home);
  await box.ok(['init', '--dry-run']);
  assert.deepEqual(snapshot(box.home), before);
});
