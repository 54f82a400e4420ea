import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { OLDER_RELEASE, skip } from '../support/older-release.ts';
import { memory } from '../support/sandbox.ts';

test('0.1 reads lessons that have the new guards as plain lessons, stops nothing for them, and leaves them whole', {
  skip,
}, async (t) => {
  const box = await memory(t);
  box.write('CLAUDE.md', '- Never use yarn.\n- Run `make test` before every commit.\n- No `console.log` in `src/`.\n');
  await box.ok(['enforce', '--yes']);
  await box.ok([
    'remember',
    'Keep off main.',
    '--run',
    'git push',
    '--branch',
    'main',
    '--action',
    'deny',
    '--target',
    'AGENTS.md',
  ]);
  await box.ok(['remember', 'Use pnpm.', '--command', 'npm', '--action', 'deny']);

  const cwd = join(box.dir, 'teammate');
  box.git(['clone', '--quiet', box.repo, cwd]);
  const hook = async (name, fields) => {
    const input = JSON.stringify({ session_id: 'one', transcript_path: join(box.dir, 'none.jsonl'), cwd, ...fields });
    return (await box.run('bash', [join(OLDER_RELEASE, `hooks/${name}.sh`)], { cwd, input, env: { CLAUDE_PROJECT_DIR: cwd } }))
      .stdout;
  };
  const call = (tool_name, tool_input) => hook('pre-tool-use', { hook_event_name: 'PreToolUse', tool_name, tool_input });
  const listed = await box.run(join(OLDER_RELEASE, 'bin/clawlike'), ['lessons', '--json'], { cwd });
  assert.equal(JSON.parse(listed.stdout).filter(({ status }) => status === 'active').length, 5);
  assert.match(await hook('session-start', { hook_event_name: 'SessionStart', source: 'startup' }), /Keep off main/);
  assert.match(await call('Bash', { command: 'npm i' }), /"deny"/);
  for (const command of ['yarn', 'git commit -m x', 'git push']) assert.equal(await call('Bash', { command }), '', command);
  assert.equal(await call('Write', { file_path: join(cwd, 'src/a.js'), content: 'console.log(1)' }), '');

  await box.run(join(OLDER_RELEASE, 'bin/clawlike'), ['edit', 'keep-off-main', 'Other words.'], { cwd });
  assert.equal(box.git(['diff', 'origin/main', '--', '.clawlike/lessons'], cwd), '');
});
