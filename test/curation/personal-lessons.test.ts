import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLacks } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

const scopeOf = async (box, start) => (await box.json(['lessons'])).find(({ id }) => id.startsWith(start)).scope;

test('a forgotten lesson comes back in the scope that it had', async (t) => {
  const box = await memory(t);
  for (const scope of ['personal', 'global', 'team']) {
    await box.ok(['remember', `Keep ${scope} notes short`, '--scope', scope]);
    await box.ok(['forget', `keep-${scope}`]);
    await box.ok(['accept', `keep-${scope}`]);
    assert.equal(await scopeOf(box, `keep-${scope}`), scope);
  }
  assertLacks(box.git(['log', '-p']), 'personal notes');
});

test('a team lesson replaces a personal one without naming it, and that one comes back as personal', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Use yarn, never bun', '--scope', 'personal']);
  await box.ok(['remember', 'Use bun, never yarn']);
  assert.deepEqual(await box.lessons('text'), ['Use bun, never yarn']);
  await box.ok(['accept', 'use-yarn']);
  assert.equal(await scopeOf(box, 'use-yarn'), 'personal');
  assertLacks(box.git(['log', '-p']), 'use-yarn');
});
