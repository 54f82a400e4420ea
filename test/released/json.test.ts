import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { readRecord } from './records.ts';
import { breaks } from './shapes.ts';
import { tour } from './tour.ts';

/** A guard that is made from a rule's words is in `guards`, so these lists are there and empty. `lessons` pins what they hold. */
const EMPTY = /^\$.*\.(?:lessons|candidates)\[\]\.(?:commands|paths)\[\] is gone$/;
const isOfWords = (form) => /^(?:learn|import)\b/.test(form);

test('every command exits and prints JSON as it did in 0.1', async (t) => {
  const shapes = await tour(t, new Sandbox().useThisProcess());
  for (const [form, released] of Object.entries(readRecord('json.json'))) {
    await t.test(`"${form}" keeps its keys and their types`, () =>
      assert.deepEqual(
        breaks(released, shapes[form] ?? {}).filter((broken) => !(isOfWords(form) && EMPTY.test(broken))),
        [],
      ),
    );
  }
});
