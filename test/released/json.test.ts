import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { readRecord } from './records.ts';
import { breaks } from './shapes.ts';
import { tour } from './tour.ts';

test('every command exits and prints JSON as it did in 0.1', async (t) => {
  const shapes = await tour(t, new Sandbox().useThisProcess());
  for (const [form, released] of Object.entries(readRecord('json.json'))) {
    await t.test(`"${form}" keeps its keys and their types`, () => assert.deepEqual(breaks(released, shapes[form] ?? {}), []));
  }
});
