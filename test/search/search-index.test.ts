import assert from 'node:assert/strict';
import {
  cpSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { tryLock } from '../../lib/base/lock.ts';
import { indexFolder } from '../../lib/search/index/folder.ts';
import { dropFromIndex, updateIndex } from '../../lib/search/index/update.ts';
import { memory } from '../support/sandbox.ts';
import { library, sessionText } from '../support/search.ts';

const holds = (paths: string[], text: string) => paths.some((path) => readFileSync(path).includes(text));

test('a file changed in place is searched anew, even with the same size and time', async (t) => {
  const { add, ids, path } = library(t);
  const write = (text) => {
    add('one', text);
    utimesSync(path('one'), 1_000, 1_000);
  };
  write('apple');
  assert.deepEqual(await ids('apple'), ['one']);
  const { ctimeMs } = statSync(path('one'));
  while (statSync(path('one')).ctimeMs === ctimeMs) write('mango');
  assert.deepEqual([await ids('apple'), await ids('mango')], [[], ['one']]);
});

test('a new session is indexed without rewriting what was there, and a search after an update writes nothing', async (t) => {
  const { add, ids, project, segments } = library(t, { one: 'apple' });
  await updateIndex(project);
  const [first] = segments();
  add('two', 'apple');
  await updateIndex(project);
  const both = segments();
  assert.deepEqual([both.length, both.includes(first)], [2, true]);
  assert.deepEqual((await ids('apple')).sort(), ['one', 'two']);
  assert.deepEqual(segments(), both);
});

test('only its owner can read the index', async (t) => {
  const { project, segments } = library(t, { one: 'apple' });
  await updateIndex(project);
  assert.equal(statSync(segments()[0]).mode & 0o777, 0o600);
});

test('small segments are merged', async (t) => {
  const { add, ids, project, segments } = library(t);
  for (let index = 0; index < 30; index++) {
    add(`s${index}`, 'apple');
    await updateIndex(project);
  }
  assert.ok(segments().length <= 7);
  assert.equal((await ids('apple', { limit: 100 })).length, 30);
});

test('after any edits, the index answers as one built from nothing', async (t) => {
  const text = fc.array(fc.constantFrom('apple', 'apples', 'pear', 'the', 'applePie', '\n'), { maxLength: 12 });
  const edit = fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.option(text, { nil: undefined }));
  const agrees = fc.asyncProperty(fc.array(edit, { maxLength: 12 }), async (edits) => {
    const { add, hits, path, project } = library(t);
    for (const [step, [id, words]] of edits.entries()) {
      rmSync(path(id), { force: true });
      if (words) add(id, words.join(' ').padEnd(200 + step, '.'));
      await updateIndex(project);
    }
    const incremental = await hits('apple pear');
    rmSync(project.cache, { recursive: true, force: true });
    assert.deepEqual(incremental, await hits('apple pear'));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 25 });
});

test('damage to any byte of the index, or a cut, never changes an answer', async (t) => {
  const { hits, segments } = library(t, { one: 'apple pear', two: ['pear', 'apple apple'] });
  const expected = await hits('apple pear');
  for (let at = 0; at < statSync(segments()[0]).size; at += 3) {
    const [path] = segments();
    const bytes = readFileSync(path);
    bytes[at] ^= 1;
    writeFileSync(path, bytes);
    assert.deepEqual(await hits('apple pear'), expected, `byte ${at}`);
  }
  for (const size of [100, 0]) {
    truncateSync(segments()[0], size);
    assert.deepEqual(await hits('apple pear'), expected);
  }
  assert.equal(segments().length, 1);
});

test('dropping a session leaves none of its text, old versions and drafts included, and the others are still found', async (t) => {
  const { add, ids, path, project, segments } = library(t, { secret: 'zanzibar', other: 'apple' });
  await updateIndex(project);
  add('secret', 'timbuktu, now');
  await updateIndex(project);
  writeFileSync(join(indexFolder(project), '.1-killed.tmp'), 'timbuktu');
  assert.ok(holds(segments(), 'zanzibar'));
  rmSync(path('secret'));
  await dropFromIndex(project, ['secret']);
  assert.ok(!holds(segments(), 'zanzibar') && !holds(segments(), 'timbuktu'));
  assert.deepEqual(await ids('apple zanzibar'), ['other']);
});

test('a deleted session leaves the index with the next update', async (t) => {
  const { path, project, segments } = library(t, { gone: 'zanzibar', other: 'apple' });
  await updateIndex(project);
  rmSync(path('gone'));
  await updateIndex(project);
  assert.deepEqual([holds(segments(), 'zanzibar'), holds(segments(), 'apple')], [false, true]);
});

test('search is current when the cache cannot be written, or another process is writing it', async (t) => {
  const { add, ids, project, segments } = library(t, { one: 'apple' });
  writeFileSync(project.cache, 'a file where the folder should be');
  assert.deepEqual(await ids('apple'), ['one']);
  rmSync(project.cache);
  await updateIndex(project);
  t.after(tryLock(`${indexFolder(project)}.lock`));
  add('two', 'pear');
  assert.deepEqual((await ids('apple pear')).sort(), ['one', 'two']);
  assert.equal(segments().length, 1);
});

test('a symlink among the sessions is named and not followed', async (t) => {
  const { ids, notices, path, project } = library(t, { one: 'apple' });
  writeFileSync(join(project.root, 'outside.md'), 'apple');
  symlinkSync(join(project.root, 'outside.md'), path('link'));
  assert.deepEqual(await ids('apple'), ['one']);
  assert.match(notices.join('\n'), /^\S*link\.md cannot be read[^\n]*$/);
});

test('searches that start together on an empty cache all give the full answer', async (t) => {
  const box = (await memory(t)).useScripts();
  for (let index = 0; index < 80; index++) box.write(`.clawlike/sessions/s${index}.md`, sessionText(`apple ${index}`));
  const answers = await Promise.all(Array.from({ length: 5 }, () => box.json(['search', 'apple', '--limit', '100'])));
  for (const answer of answers) assert.equal(answer.length, 80);
});

test('among many sessions, search sees every kind of change', async (t) => {
  const box = await memory(t);
  const path = (id) => join(box.repo, `.clawlike/sessions/${id}.md`);
  const ids = async (query) => (await box.json(['search', query])).map(({ session }) => session);
  for (let n = 0; n < 120; n++) box.write(path(`s${n}`), sessionText('Feed the walrus'));
  await ids('walrus');

  box.write(path('s1'), sessionText('Feed the badger'));
  utimesSync(path('s1'), 0, 0);
  box.write(path('new'), sessionText('Feed the otter'));
  assert.deepEqual([await ids('badger'), await ids('otter')], [['s1'], ['new']]);
  rmSync(path('s1'));
  assert.deepEqual(await ids('badger'), []);

  const [sessions, copy] = [join(box.repo, '.clawlike/sessions'), join(box.dir, 'copy')];
  cpSync(sessions, copy, { recursive: true });
  box.write(join(copy, 's3.md'), sessionText('Feed the okapi'));
  await ids('walrus');
  renameSync(sessions, join(box.dir, 'replaced'));
  renameSync(copy, sessions);
  assert.deepEqual(await ids('okapi'), ['s3']);
});
