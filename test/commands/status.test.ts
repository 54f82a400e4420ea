import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

test('status shows the files, contracts, tokens, candidates, activity, budget and git state', async (t) => {
  const box = await memory(t);
  await box.transcript().settledTurn('we use pnpm here, never npm');
  assertHolds(
    await box.ok(['status']),
    'Hard rules and procedures',
    'tokens of 30000',
    '0 active, 1 candidate',
    'We use pnpm here, never npm.',
    'by built-in extraction',
    '0 of 200 calls',
    'on main; 1 session on refs/clawlike/sessions',
  );
  const { files, sessions, errors, warnings } = await box.json(['status']);
  assert.deepEqual([files.length, sessions, errors, warnings], [6, 1, [], []]);
});

test('status names a file with no contract, a lesson with no home, and an envelope that has grown large', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/context/notes.md', '- Stray.\n');
  box.write('.clawlike/lessons/helm.md', '---\ntarget: gone.md\n---\nDeploy with helm.\n');
  const rules = Array.from({ length: 400 }, (_, number) => `- Rule number ${number} of very many.\n`);
  appendFileSync(join(box.repo, '.clawlike/context/AGENTS.md'), rules.join(''));
  assertHolds(
    await box.ok(['status']),
    'notes.md is not loaded: it has no contract',
    'helm targets gone.md',
    'The envelope is over',
  );
});

test('status opens with what needs the user, each with its command', async (t) => {
  const box = await memory(t, '--lessons', 'side');
  assert.match(await box.ok(['status']), /^Nothing needs you\.\n\nMemory in /);
  await box.ok(['remember', 'Sign every tag.']);
  box.write('.git/clawlike/lessons/guess.md', '---\nstatus: candidate\n---\nAnswer briefly.\n');
  box.write('.clawlike/context/NOTES.md', 'It has no contract.\n');

  const { needs } = await box.json(['status']);

  assert.deepEqual(
    needs.map(({ name, command }) => [name, command]),
    [
      ['candidate', 'clawlike review'],
      ['unpublished', 'clawlike publish --pr'],
      ['uncommitted', 'git add .clawlike'],
      ['warning', null],
    ],
  );
  assert.match(await box.ok(['status']), /^Needs you\n {2}1 candidate waits for a decision\. Run: clawlike review\n/);
});

test('--help leads with the everyday commands', async (t) => {
  const help = await (await memory(t)).ok(['--help']);
  const first = help.split('\n\n').find((group) => /^.*:\n {2}[a-z]/.test(group));
  assert.equal(
    first.match(/^(?: {2})?\w+/gm).join(''),
    'Everyday  init  status  remember  enforce  review  mute  publish  search',
  );
});
