import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { memory } from '../support/sandbox.ts';

let clones = 0;

/** What the committed hook prints in a clone that has only what was committed. */
async function hintIn(box, env = {}) {
  const [{ hooks }] = JSON.parse(box.read('.claude/settings.json')).hooks.SessionStart;
  const clone = join(box.dir, `clone ${clones++}`);
  box.git(['add', '-A']);
  box.git(['commit', '-q', '--allow-empty', '-m', 'Memory']);
  box.git(['clone', '-q', '-c', 'core.autocrlf=true', box.repo, clone]);
  const { code, stdout, stderr } = await box.run('sh', ['-c', hooks[0].command], { env: { CLAUDE_PROJECT_DIR: clone, ...env } });
  assert.deepEqual([code, stderr], [0, '']);
  return stdout && JSON.parse(stdout);
}

test('the hint gives the context files and active lessons as text, and follows no symlink', async (t) => {
  const box = await memory(t, '--hint');
  const awkward = 'Quote "C:\\new\\table" and $(this) as\tcafé 100%s.';
  box.write(
    '.clawlike/context/AGENTS.md',
    `${box.read('.clawlike/context/AGENTS.md')}\n- Sign every tag.\n<!--\nA draft.\n-->\n`,
  );
  box.write(
    '.clawlike/context/MEMORY.md',
    `${box.read('.clawlike/context/MEMORY.md')}\n- 2026-01-01T00:00:00Z | A guess. | id: x\n`,
  );
  box.write('.clawlike/lessons/a b.md', `\ufeff---\nkind: rule\n---\n${awkward}\nSecond line.`);
  box.write('.clawlike/lessons/bare.md', 'Rebase, do not merge.\n');
  box.write('.clawlike/lessons/off.md', '---\nstatus: disabled\n---\nSwitched off.\n');
  box.write('.clawlike/lessons/unknown.md', '---\nstatus: inactive\n---\nSwitched off too.\n');
  box.write('.clawlike/lessons/worded.md', '---\nstatus: "Active" # for now\n---\nPin charts.\n');
  box.write(join(box.home, 'private.md'), 'Private.\n');
  symlinkSync(join(box.home, 'private.md'), join(box.repo, '.clawlike/lessons/link.md'));

  const { systemMessage, hookSpecificOutput } = await hintIn(box);

  assert.match(systemMessage, /Install clawlike-code .* clawlike init$/);
  assert.deepEqual(hookSpecificOutput.additionalContext.split('\n').slice(1), [
    '# Rules',
    '- Sign every tag.',
    '# Lessons',
    `- ${awkward.replace('\t', ' ')}`,
    '  Second line.',
    '- Rebase, do not merge.',
    '- Pin charts.',
    '',
  ]);
});

test('the hint keeps within what the host delivers, and is silent for whoever has the plugin or wants none', async (t) => {
  const box = await memory(t, '--hint');
  for (let n = 0; n < 60; n++) box.write(`.clawlike/lessons/${n}.md`, `${'A long rule. '.repeat(20)}\n`);
  const { additionalContext } = (await hintIn(box)).hookSpecificOutput;
  assert.ok(additionalContext.length > 8_000 && additionalContext.length < 10_000);
  assert.match(additionalContext, /The rest is in \.clawlike/);

  assert.equal(await hintIn(box, { CLAWLIKE_DISABLE: '1' }), '');
  box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), '{"enabledPlugins": {"clawlike-code@clawlike-code": true}}');
  assert.equal(await hintIn(box), '');
});
