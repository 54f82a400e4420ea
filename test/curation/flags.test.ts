import assert from 'node:assert/strict';
import { test } from 'node:test';
import { curate } from '../../lib/curation/curator.ts';
import { contradicts, meaningOf, repeats } from '../../lib/curation/meaning.ts';
import { lessonId, newLesson } from '../../lib/lessons/lesson.ts';
import { memory } from '../support/sandbox.ts';

const SAFE = 'Delete with git branch -d, not -D';
const FORCED = 'Delete with git branch -D, not -d';

test('the same words with the flags swapped are another lesson, which replaces the first', async (t) => {
  const box = await memory(t);
  const first = await box.json(['remember', SAFE]);
  const second = await box.json(['remember', FORCED]);
  assert.equal(first.id, lessonId(SAFE));
  assert.notEqual(second.id, first.id);
  assert.deepEqual([second.text, second.superseded, await box.lessons('text')], [FORCED, [first.id], [FORCED]]);

  const again = await box.json(['remember', FORCED]);
  assert.deepEqual([again.id, again.changed], [second.id, false]);
  assert.equal((await box.json(['remember', FORCED.replace('Delete', 'delete')])).id, second.id);
  assert.deepEqual([(await box.json(['remember', SAFE])).id, await box.lessons('text')], [first.id, [SAFE]]);
});

test('the curator takes swapped flags for a contradiction, and the same flags for a repeat', () => {
  const known = { lessons: [{ ...newLesson({ text: SAFE }), id: lessonId(SAFE) }], files: [] };
  const [swapped, same] = [FORCED, `${SAFE.toLowerCase().slice(0, -1)}D.`].map((text) => curate([newLesson({ text })], known)[0]);
  assert.deepEqual([swapped.outcome, swapped.lesson.supersedes, same.outcome], ['candidate', [lessonId(SAFE)], 'known']);
  assert.notEqual(swapped.id, lessonId(SAFE));
});

test('a flag keeps its case in any company, and a hyphen in a word is no flag', () => {
  const long = (flag) =>
    `Copy nightly build artefacts, signed manifests, checksums and release notes between staging servers using cp ${flag}`;
  for (const [one, other, relation] of [
    ['Use `curl -o`, never `-O`', 'Use `curl -O`, never `-o`', 'contradicts'],
    ['Run ssh -X instead of -x', 'Run ssh -x instead of -X', 'contradicts'],
    ['Never run git branch -D', 'Never run git branch -d', 'apart'],
    ['Never run git branch -D', 'Use git branch -d', 'apart'],
    [long('-r'), long('-R'), 'apart'],
    ['Send e-Mail with the T-shirt sizes', 'send e-mail with the t-Shirt sizes', 'repeats'],
    ['Never use git push --force', 'Never force git push', 'repeats'],
  ]) {
    const [a, b] = [meaningOf(one), meaningOf(other)];
    assert.equal(contradicts(b, a) ? 'contradicts' : repeats(b, a) ? 'repeats' : 'apart', relation, other);
  }
});
