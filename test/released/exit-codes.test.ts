// The tour behind json.test.ts checks the code of each run too: every success, and the failures that still print JSON.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { exits } from './records.ts';

const CASES = [
  [0, 'a guard that would deny', ['check', 'npm install']],
  [0, 'a prompt that recalls nothing', ['recall', 'zeppelin']],
  [0, 'a doctor with warnings and no fault', ['doctor', '--no-hook']],
  [0, '--exit-code for a call that no guard stops', ['check', '--exit-code', 'pnpm install']],
  [0, 'a check of harmless changes', ['check', '--staged']],
  [0, 'nothing to publish', ['publish']],
  [0, 'nothing to redact', ['redact']],
  [1, '--exit-code for a call that a guard denies', ['check', '--exit-code', 'npm install']],
  [1, 'a mute of a lesson that does not exist', ['mute', 'zeppelin']],
  [1, 'a file of rules that does not exist', ['enforce', 'zeppelin.md']],
  [1, 'a regular expression with no match', ['search', '-E', 'zeppel.n']],
  [1, 'a lesson that does not exist', ['accept', 'zeppelin']],
  [1, 'a session that does not exist', ['show', 'zeppelin']],
  [1, 'a file that no session edited', ['why', '.claude/settings.json']],
  [1, 'a purge that is not confirmed', ['purge', 'one']],
  [1, 'a guard that is too broad', ['remember', 'No git.', '--command', 'git', '--action', 'deny']],
  [2, 'an unknown command', ['zeppelin']],
  [2, 'an unknown flag', ['status', '--zeppelin']],
  [2, 'a missing argument', ['why']],
  [2, 'a value that is no choice', ['rate', 'rule', 'zeppelin']],
  [2, 'an unknown setting', ['config', 'get', 'zeppelin']],
  [2, 'a date that cannot be read', ['log', '--since', 'zeppelin']],
  [2, 'a span that cannot be read', ['mute', 'rule', '--for', 'zeppelin']],
  [2, 'an unknown agent', ['init', '--agent', 'zeppelin']],
  [2, 'a flag that another excludes', ['publish', '--here', '--push']],
  [2, 'a condition with no event', ['remember', 'Keep off main.', '--branch', 'main']],
  [2, 'a search for nothing', ['search']],
  [2, 'a broken regular expression', ['search', '-E', '(']],
];

const box = new Sandbox();
before(async () => {
  // Only the built program has bundles to vendor.
  await box.init('--vendor');
  box.useThisProcess();
  box.write('.clawlike/lessons/rule.md', '---\ncommands: [npm install]\naction: deny\ncites: [gone.txt]\n---\nUse pnpm.\n');
  box.write('.clawlike/sessions/.gitignore', '*\n');
  box.write('.clawlike/sessions/one.md', '## User\nRetry the webhook.\n');
});
after(() => box.close());

for (const [code, what, args] of CASES) test(`${what} exits with ${code}`, () => exits(box, code, args));

test('with no memory a command exits with 1, and a search by line with 2, as grep does', async () => {
  // From here on, the code is that of the launcher's process.
  box.useScripts();
  await exits(box, 1, ['status'], { cwd: box.bin });
  await exits(box, 1, ['search', 'webhook'], { cwd: box.bin });
  await exits(box, 2, ['search', '-F', 'webhook'], { cwd: box.bin });
});

test('"hook" exits with 2 without a host and an event, and with 0 for those of a later release', async () => {
  await exits(box, 2, ['hook']);
  for (const wired of [
    ['zeppelin', 'prompt'],
    ['codex', 'zeppelin'],
  ])
    await exits(box, 0, ['hook', ...wired], { input: '{"session_id":"one"}' });
});

test('past a file that cannot be read, a search by line exits with 0 on a match and otherwise with 2', async () => {
  symlinkSync(join(box.home, '.gitconfig'), join(box.repo, '.clawlike/sessions/link.md'));
  await exits(box, 0, ['search', '-F', 'webhook']);
  await exits(box, 2, ['search', '-F', 'zeppelin']);
});
