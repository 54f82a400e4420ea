import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before, test } from 'node:test';
import { TEAM, writeLesson } from '../support/review.ts';
import { PACKAGE, Sandbox } from '../support/sandbox.ts';

// What holds for every command. The table is read from the program, so a new command is covered as it is added.

const sandbox = new Sandbox().useThisProcess();
const LAUNCHER = join(PACKAGE, 'bin/clawlike');
const overview = execFileSync(LAUNCHER, ['--help'], { env: sandbox.env, encoding: 'utf8' });
const groups = overview.split('\n\n').filter((part) => /^[A-Z][a-z ]+:\n/.test(part) && !/^(?:Options|Help):/.test(part));
const commands = groups
  .flatMap((group) => [...group.matchAll(/^ {2}([a-z]+)( <)?/gm)])
  .map(([, name, needs]) => ({ name, needs }));

/** Arguments with which a command has something to print and changes nothing. The others need none but --dry-run. */
const SAMPLES = {
  completion: ['bash'],
  init: ['--no-wire'],
  edit: ['guard', 'Other words'],
  rate: ['guard', 'helpful'],
  show: ['44ded0a8'],
  purge: ['44ded0a8'],
};

before(async () => {
  await sandbox.init();
  writeLesson(sandbox, TEAM, 'guard', 'A \x1b[31mred\x1b[0m guard.', { commands: ['guard'], keywords: ['guard'] });
  sandbox.write('.clawlike/sessions/44ded0a8.md', '## User — 2026-01-05T09:00:00Z\nA \x1b[31mred\x1b[0m guard\n');
});
after(() => sandbox.close());

test('--help lists every command under a group', () => {
  const folder = join(PACKAGE, 'lib/commands');
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const declared = files.filter((name) => /^export const command\b/m.test(readFileSync(join(folder, name), 'utf8')));
  assert.deepEqual(commands.map(({ name }) => `${name}.ts`).sort(), declared.map((path) => basename(path)).sort());
});

test('no command at all is wrong usage, and shows the commands', async () => {
  assert.deepEqual(await sandbox.clawlike([]), { code: 2, stdout: '', stderr: overview });
});

for (const { name, needs } of commands) {
  test(`${name} has an example, completes, is suggested, exits 2 on wrong usage, and pipes cleanly`, async () => {
    const help = await sandbox.clawlike([name, '--help']);
    assert.equal(help.code, 0);
    const examples = help.stdout.match(new RegExp(`^ {2}.*\\bclawlike ${name}\\b.*`, 'gm'));
    assert.ok(examples, 'Its help has no example.');

    const offered = await sandbox.clawlike(['completion', 'bash', '--answer'], { input: `${name}\0--\0` });
    const flags = offered.stdout.match(/^--[\w-]+/gm);
    assert.deepEqual(flags.sort(), [...help.stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag).sort());
    for (const flag of examples
      .join('\n')
      .replace(/"[^"]*"|'[^']*'| -- .*/g, '')
      .match(/--[\w-]+/g) ?? [])
      assert.ok(flags.includes(flag), `An example uses ${flag}, which it does not take.`);

    const mistyped = await sandbox.clawlike([name + name.at(-1)]);
    assert.equal(mistyped.code, 2);
    assert.match(mistyped.stderr, new RegExp(`Did you mean .*\\b${name}\\b`));

    // To `check`, an unknown flag is part of the command that it tries.
    for (const wrong of [...(name === 'check' ? [] : [['--no-such-flag']]), ...(needs ? [[]] : [])]) {
      const { code, stdout, stderr } = await sandbox.clawlike([name, ...wrong]);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, /--help/);
    }

    const args = [name, ...(SAMPLES[name] ?? (needs ? ['guard'] : [])), ...flags.filter((flag) => flag === '--dry-run')];
    const plain = await sandbox.clawlike(args, { env: { NO_COLOR: '1' } });
    // A server speaks only when it is spoken to.
    assert.equal(plain.stdout + plain.stderr === '', name === 'mcp');
    assert.ok(!(plain.stdout + plain.stderr).includes('\x1b'), 'It printed an escape sequence.');

    // The command starts once a write has shown that the reader is gone.
    const closed = await sandbox.run('bash', [
      '-c',
      'trap "" PIPE; { while printf . 2>&-; do :; done; "$@"; } | :; exit "$PIPESTATUS"',
      'bash',
      LAUNCHER,
      ...args,
    ]);
    assert.doesNotMatch(closed.stderr, /EPIPE|^\s+at /m);
    assert.ok(closed.code === 0 || closed.code === plain.code, `It exited with ${closed.code} on a closed pipe.`);
  });
}
