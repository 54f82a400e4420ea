import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answering, pastSession, useModel } from '../support/learning.ts';
import { memory } from '../support/sandbox.ts';

test('the weight of harm and the half-life are settings', async (t) => {
  const box = await memory(t);
  const { id } = await box.json(['remember', 'Store money as integer cents.']);
  const score = async () => (await box.lessons('score'))[0];
  await box.ok(['rate', id, 'harmful']);
  assert.equal(await score(), -4);
  await box.ok(['config', 'set', 'scores.harmWeight', '7.5']);
  assert.deepEqual([await score(), ...(await box.lessons('maturity'))], [-7.5, 'deprecated']);
  await box.ok(['config', 'set', 'scores.halfLifeDays', '10']);
  box.letPass(20 * 86_400);
  assert.ok(Math.abs((await score()) + 7.5 / 4) < 0.1);
  assert.match(await box.fails(2, ['config', 'set', 'scores.harmWeight', '1,5']), /1 to 20/);
});

test('the duplicate threshold decides for the curator and for doctor', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Store invoice amounts as integer cents.']);
  box.write('rules.md', '- Store invoice totals as integer cents.\n');
  const outcome = async () => (await box.json(['import', 'rules.md', '--dry-run'])).sources[0].lessons[0].outcome;
  assert.equal(await outcome(), 'candidate');
  await box.ok(['config', 'set', 'lessons.duplicateThreshold', '0.6']);
  assert.equal(await outcome(), 'known');
  box.write('.clawlike/lessons/twin.md', 'Store invoice totals as integer cents.\n');
  assert.match((await box.clawlike(['doctor'])).stdout, /twin/);
});

test('recall --max-chars prints no more than that, and cuts the best lesson to fit', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', `Vacuum the ledger table after a backfill. ${'It bloats without that. '.repeat(20)}`]);
  await box.ok(['remember', 'A ledger backfill runs in batches.']);
  for (const limit of [1, 60, 120, 300, 2000]) {
    const printed = await box.ok(['recall', 'ledger backfill vacuum', '--max-chars', String(limit)]);
    assert.ok(printed.length <= limit, printed);
    if (limit >= 120) assert.match(printed, limit >= 300 ? /^- Vacuum the ledger/ : /^- A ledger backfill/);
  }
  await box.fails(2, ['recall', 'ledger', '--max-chars', '0']);
});

test('learn --model holds for its digests alone, and mends a run that named the wrong model', async (t) => {
  const box = await memory(t);
  pastSession(box, 'Tidy the importer');
  assert.match(await box.fails(2, ['learn', '--model', 'large-one']), /provider is "none"/);
  const server = await useModel(
    t,
    box,
    { status: 404, body: {} },
    answering({ summary: 'Tidied.' }),
    answering({ summary: 'Split.' }),
  );
  assert.match(await box.fails(2, ['learn', '--model', '--x y']), /--model takes/);
  for (const other of ['a.jsonl', '--force']) await box.fails(2, ['learn', '--keywords', other]);
  box.expectError(/404/);
  await box.ok(['learn', '--model', 'lagre-one']);
  await box.ok(['learn', '--model', 'large-one']);
  pastSession(box, 'Split the exporter');
  await box.ok(['learn']);
  const [wrong, right, usual] = server.requests.map(({ body }) => body.model);
  assert.deepEqual([wrong, right], ['lagre-one', 'large-one']);
  assert.match(usual, /haiku/);
});
