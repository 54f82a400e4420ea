import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RELEASES, readRecord } from './records.ts';
import { breaks } from './shapes.ts';
import { tour } from './tour.ts';

/** A guard that is made from a rule's words is in `guards`, so these lists are there and empty. `lessons` pins what they hold. */
const EMPTY = /^\$.*\.(?:lessons|candidates)\[\]\.(?:commands|paths)\[\] is gone$/;
const isOfWords = (form) => /^(?:learn|import)\b/.test(form);

test('every command exits and prints JSON as it did in each release', async (t) => {
  const shapes = await tour(t);
  for (const release of RELEASES) {
    for (const [form, released] of Object.entries(readRecord(release, 'json.json'))) {
      const isExcused = (broken) => release === '0.1' && isOfWords(form) && EMPTY.test(broken);
      await t.test(`"${form}" keeps the keys and types of ${release}`, () =>
        assert.deepEqual(
          breaks(released, shapes[release][form] ?? {}).filter((broken) => !isExcused(broken)),
          [],
        ),
      );
    }
  }
});
