import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { committedSession, copyPackage, decisionOn, filesUnder, guardFile } from '../support/faults.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const DAMAGES = {
  emptied: () => '',
  'filled with noise': (bytes) => createHash('shake256', { outputLength: bytes.length }).digest(),
  'cut in half': (bytes) => bytes.subarray(0, bytes.length >> 1),
  'zeroed in the middle': (bytes) => bytes.fill(0, bytes.length >> 2, bytes.length - (bytes.length >> 2)),
};

test('hooks and commands give the same results whatever has happened to the cache and the compiled code', async (t) => {
  const box = (await memory(t)).useScripts();
  box.package = copyPackage(join(box.dir, 'package'));
  const rules = Array.from({ length: 300 }, (_, number) => `- Rule ${number} of a list that needs a second part.\n`);
  box.write('.clawlike/context/AGENTS.md', `---\ncontract: Rules\n---\n${rules.join('')}`);
  box.write('.clawlike/lessons/no-yarn.md', guardFile('yarn', 'No yarn.'));
  box.write('.clawlike/lessons/helm.md', '---\nkeywords: [helm, chart]\n---\nBump the helm chart with each release.\n');
  const [past, current] = [box.transcript().user('Fix the flaky webhook.').assistant('Fixed.'), box.transcript()];
  await box.hook('SessionEnd', past);
  let turns = 0;

  const probes = {
    envelope: async () => contextOf(await box.hook('SessionStart', box.transcript(), { source: 'compact' })),
    turn: async () => [
      contextOf(await box.hook('UserPromptSubmit', box.transcript(), { prompt: 'Update the helm chart' })),
      await decisionOn(box, box.transcript(), 'yarn add x'),
    ],
    search: async () => (await box.json(['search', 'webhook'])).map(({ session, line, excerpt }) => [session, line, excerpt]),
    lessons: () => box.json(['lessons']),
    unsavedTurns: async () => {
      await box.hook('Stop', current.user(`Step ${++turns}.`).assistant('Done.'));
      assert.equal((await box.clawlike(['sync'])).code, 0);
      return turns - committedSession(box, current).match(/^Step \d+/gm).length;
    },
  };
  await box.sync();
  const expected = {};
  for (const [name, probe] of Object.entries(probes)) expected[name] = await probe();
  assert.match(expected.envelope + expected.turn[0], /Rule 299 .*Bump the helm/s);
  assert.deepEqual([expected.turn[1], expected.search.length, expected.unsavedTurns], ['deny', 1, 0]);

  for (const [damage, apply] of Object.entries(DAMAGES)) {
    await t.test(`with every file ${damage}`, async () => {
      const paths = [join(box.home, '.cache'), join(box.package, 'dist.code')].flatMap(filesUnder);
      const files = paths.map((path) => ({ path, content: apply(readFileSync(path)), time: statSync(path).mtime }));
      for (const [name, probe] of Object.entries(probes)) {
        // One probe repairs what the next would read. The times are put back, so that no file merely looks out of date.
        for (const { path, content, time } of files) {
          writeFileSync(path, content);
          utimesSync(path, time, time);
        }
        assert.deepEqual(await probe(), expected[name], name);
      }
    });
  }
});
