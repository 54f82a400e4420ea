import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { guardLesson, readRules, replayRule } from '../support/guards.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

const FOLDER = join(PACKAGE, 'test/fixtures/rules');
const rules = readRules(join(FOLDER, 'rules-dev.jsonl'));
const RIGHT = { missed: [], stopped: [] };

test('the language can say each of the 48 checkable rules', async (t) => {
  const written = JSON.parse(readFileSync(join(FOLDER, 'written-guards.json'), 'utf8'));
  const checkable = rules.filter(({ kind }) => kind !== 'none');
  assert.equal(checkable.length, 48);
  const box = await memory(t);
  const folder = join(box.repo, '.git/clawlike/lessons');
  for (const [number, rule] of checkable.entries()) {
    rmSync(folder, { recursive: true, force: true });
    box.write(join(folder, `rule-${number}.md`), guardLesson(written[rule.text], rule.text));
    assert.deepEqual(await replayRule(box, rule), RIGHT, rule.text);
  }
});

test('enforce makes a guard that holds of each of them, with no model, and stops nothing for the other 16', async (t) => {
  for (const rule of rules) {
    const box = await memory(t, '--lessons', 'side');
    box.write('CLAUDE.md', `- ${rule.text}\n`);
    box.git(['add', '--all']);
    box.git(['commit', '--quiet', '-m', 'Add a rule']);
    await box.ok(['enforce', '--yes']);
    assert.deepEqual(await replayRule(box, rule), RIGHT, rule.text);
  }
});
