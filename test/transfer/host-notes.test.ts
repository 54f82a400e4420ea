import assert from 'node:assert/strict';
import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encodeFolder } from '../../lib/hosts/claude/transcript/files.ts';
import { DAY_MS, pastSession } from '../support/learning.ts';
import { memory } from '../support/sandbox.ts';

const notePath = (box, name) => join(box.env.CLAUDE_CONFIG_DIR, 'projects', encodeFolder(box.repo), 'memory', name);
const note = (text, fields = '') => `---\nname: note\ntype: feedback\n${fields}---\n${text}\n`;
const learned = async (box, ...flags) => (await box.json(['learn', ...flags])).candidates.map(({ text }) => text).sort();

test("status says whether the host's own memory is on, by its settings and its variable", async (t) => {
  const box = await memory(t);
  assert.match(await box.ok(['status']), /Auto memory +Claude Code's own is on, and empty/);
  box.write(notePath(box, 'a.md'), note('Store money as integer cents.'));
  assert.match(await box.ok(['status']), /is on, with 1 file in .*"clawlike learn" offers 1 new note/);
  assert.match(await box.ok(['status'], { env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' } }), /own is off/);
  box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), '{"autoMemoryEnabled": false}');
  assert.equal((await box.json(['status'])).autoMemory.on, false);
  assert.deepEqual(await learned(box), []);
  box.write('.claude/settings.local.json', '{"autoMemoryEnabled": true}');
  assert.equal((await box.json(['status'])).autoMemory.on, true);
});

test('learn offers each new note once, whatever becomes of its candidate', async (t) => {
  const box = await memory(t);
  box.write(notePath(box, 'MEMORY.md'), '- [Money](money.md) — how amounts are kept\n- The staging host is called fern.\n');
  box.write(notePath(box, 'money.md'), note('Store money as integer cents.'));
  box.write(notePath(box, 'old.md'), note('Deploy from the release branch.'));
  utimesSync(notePath(box, 'old.md'), new Date(0), new Date(Date.now() - 100 * DAY_MS));
  box.write(join(box.home, 'diary.md'), 'Always water the ferns on Monday.\n');
  symlinkSync(join(box.home, 'diary.md'), notePath(box, 'diary.md'));

  assert.match(await box.ok(['learn', '--dry-run']), /Would offer 2 new notes/);
  assert.deepEqual(await learned(box), ['Store money as integer cents.', 'The staging host is called fern.']);
  assert.deepEqual(await box.lessons('target'), [null, null]);
  await box.ok(['accept', 'store-money']);
  await box.ok(['edit', 'store-money', '--text', 'Amounts are whole numbers.']);
  await box.ok(['export', 'memory']);
  box.write(notePath(box, 'money.md'), note('Store money as integer cents.\n\nRound half to even in invoices.'));
  assert.deepEqual(await learned(box), ['Round half to even in invoices.']);
  assert.deepEqual(await learned(box), []);
  assert.equal((await box.json(['status'])).autoMemory.newNotes, 0);
  assert.deepEqual(await learned(box, '--days', '200'), ['Deploy from the release branch.']);
  assert.equal(box.git(['status', '--porcelain']), '');
});

test("the agent's note of a correction is not learned beside the user's own words", async (t) => {
  const box = await memory(t);
  const first = pastSession(box, 'Never squash commits on review branches.');
  const retold = 'Do not squash commits on a review branch, since the bot loses track.\n\nThe nightly build runs at four.';
  box.write(notePath(box, 'squash.md'), note(retold, `originSessionId: ${first.session}\n`));
  pastSession(box, 'Always sign release tags.').tool('Write', { file_path: notePath(box, 'tags.md') });
  box.write(notePath(box, 'tags.md'), note('Sign release tags with the key of the team.'));
  assert.deepEqual(await learned(box), [
    'Always sign release tags.',
    'Never squash commits on review branches.',
    'The nightly build runs at four.',
  ]);
});

test('a note from a purged session stays out', async (t) => {
  const box = await memory(t);
  const talk = pastSession(box, 'Talk about the merger');
  await talk.end();
  await box.ok(['purge', talk.session, '--yes']);
  box.write(notePath(box, 'merger.md'), note('The merger closes in the spring.', `originSessionId: ${talk.session}\n`));
  assert.deepEqual(await learned(box), []);
});
