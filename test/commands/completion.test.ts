import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { TEAM, workplace, writeLesson } from '../support/review.ts';

const SESSION = '44ded0a8-1111-4222-8333-444444444444';
const AWKWARD = 'odd: $(touch ran) name';

const SHELLS = {
  bash: { shell: ['bash', '--noprofile', '--norc'], setUp: 'eval "$(clawlike completion bash)"' },
  zsh: { shell: ['zsh', '-f'], setUp: 'bindkey -e; autoload compinit; compinit -u -D; eval "$(clawlike completion zsh)"' },
};

/** What is typed before Tab, and the arguments that the command then gets. */
const CASES = [
  ['rem', 'remember'],
  ['help backt', 'help|backtest'],
  ['lessons --sc', 'lessons|--scope'],
  ['lessons --scope gl', 'lessons|--scope|global'],
  ['lessons --kind=pi', 'lessons|--kind=pitfall'],
  ['accept --scope team use-p', 'accept|--scope|team|use-pnpm'],
  ['accept --kind=rule use-p', 'accept|--kind=rule|use-pnpm'],
  ['rate use-pnpm ha', 'rate|use-pnpm|harmful'],
  ['edit use-pnpm --target TO', 'edit|use-pnpm|--target|TOOLS.md'],
  ['show 44', `show|${SESSION}`],
  ['learn --session 44', `learn|--session|${SESSION}`],
  ['config set classifier.w', 'config|set|classifier.wait'],
  ['learn notes.j', 'learn|notes.jsonl'],
  ['forget od', `forget|${AWKWARD}`],
];

for (const [name, { shell: program, setUp }] of Object.entries(SHELLS)) {
  const skip = spawnSync(name, ['-c', ':']).error && `${name} is not installed`;

  test(`${name} completes commands, flags, choices, ids and files, and runs nothing that an id holds`, { skip }, async (t) => {
    const { sandbox, shell } = await workplace(t);
    for (const id of ['use-pnpm', AWKWARD]) writeLesson(sandbox, TEAM, id, 'Use pnpm.');
    sandbox.write(`.clawlike/sessions/${SESSION}.md`, '## User — 2026-01-05T09:00:00Z\nHello\n');
    sandbox.write('notes.jsonl', '');
    const screen = shell({ shell: program });
    screen.run(`${setUp}; got() { clear; local IFS='|'; echo "got $*."; }; got ready`);
    await screen.shows('got ready.');

    for (const [typed, expected] of CASES) {
      screen.type(`clawlike ${typed}`);
      screen.press('Tab', 'C-a', 'got ', 'Enter');
      await screen.shows(`got clawlike|${expected}.`);
    }
    assert.ok(!existsSync(join(sandbox.repo, 'ran')));
  });
}

test('outside a project it offers no ids, and does not complain', async (t) => {
  const { sandbox } = await workplace(t);
  const result = await sandbox.clawlike(['completion', 'bash', '--answer'], { cwd: sandbox.home, input: 'accept\0\0' });
  assert.deepEqual(result, { code: 0, stdout: '', stderr: '' });
});
