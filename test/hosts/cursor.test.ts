import assert from 'node:assert/strict';
import { appendFileSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { letFileTimesPass } from '../support/file-times.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

// Cursor cannot be run without an account, so these payloads and transcripts are written from its documents.

const ID = '7b1c9e52-0d4a-4f6b-9a3e-5c2d8f1e6a70';

async function inCursor(t) {
  const box = await memory(t);
  symlinkSync(join(PACKAGE, 'bin/clawlike'), join(box.bin, 'clawlike'));
  const slug = box.repo.replace(/[^A-Za-z0-9]+/g, '-').slice(1);
  const path = join(box.home, '.cursor/projects', slug, 'agent-transcripts', ID, `${ID}.jsonl`);
  box.write(path, '');
  const env = {
    CURSOR_VERSION: '3.22.7',
    CURSOR_PROJECT_DIR: box.repo,
    CLAUDE_PROJECT_DIR: box.repo,
    CLAUDE_PLUGIN_ROOT: PACKAGE,
  };
  const runAll = async (commands, event, fields) => {
    const common = { conversation_id: ID, hook_event_name: event, cursor_version: '3.22.7', workspace_roots: [box.repo] };
    const input = `\uFEFF${JSON.stringify({ ...fields, cwd: '', ...common, transcript_path: null })}`;
    const results = await Promise.all(commands.map(({ command }) => box.run('/bin/sh', ['-c', command], { env, input })));
    assert.deepEqual(
      results.map(({ code, stderr }) => [code, stderr]).filter(([code, stderr]) => code || stderr),
      [],
    );
    return results.filter(({ stdout }) => stdout).map(({ stdout }) => JSON.parse(stdout));
  };
  const add = (entry) => appendFileSync(path, `${JSON.stringify(entry)}\n`);
  const say = (role, ...content) => add({ role, message: { content } });
  return {
    box,
    fire: async (event, fields = {}) => (await runAll(JSON.parse(box.read('.cursor/hooks.json')).hooks[event], event, fields))[0],
    fireClaudes(name, event, fields = {}) {
      const groups = JSON.parse(box.read(join(PACKAGE, 'hooks/hooks.json'))).hooks[name];
      return runAll(groups.flatMap(({ hooks }) => hooks).slice(0, 2), event, fields);
    },
    typed: (text) => say('user', { type: 'text', text: `<rules>Never use tabs.</rules>\n<user_query>\n${text}\n</user_query>` }),
    called: (name, input) => say('assistant', { type: 'tool_use', name, input }),
    ended(text) {
      say('assistant', { type: 'text', text });
      add({ type: 'turn_ended', status: 'success' });
    },
  };
}

const shell = (command) => ({ tool_name: 'Shell', tool_input: { command, cwd: '' } });
const exited = (command, exitCode, output) => ({ ...shell(command), tool_output: JSON.stringify({ output, exitCode }) });
const teach = (box, text, ...flags) => box.ok(['remember', text, '--target', 'none', '--scope', 'personal', ...flags]);

test('Cursor gets an envelope that it will not drop, recall, and each kind of guard', async (t) => {
  const { box, fire } = await inCursor(t);
  assertHolds(await box.ok(['init', '--agent', 'cursor']), 'has not been tried');
  box.write('.clawlike/context/TOOLS.md', Array.from({ length: 900 }, (_, n) => `- Fact number ${n} holds.\n`).join(''));
  box.write('src/app.js', 'debug(1);\n');
  await teach(box, 'Invoices are rounded half to even.', '--keyword', 'invoices');
  await teach(box, 'Migrations need a backup.', '--run', 'migrate', '--action', 'ask');
  await teach(box, 'Leave no debugging in.', '--write', 'src/**', '--adds', 'debug(', '--action', 'deny');
  await teach(box, 'The keys are private.', '--read', 'keys/**', '--write', 'keys/**', '--action', 'deny');
  await teach(box, 'Check before a release.', '--run', 'release', '--needs', 'checks', '--action', 'deny');
  await teach(box, 'Stop the old container first.', '--error', 'port 5432 is in use');
  const denial = async (tool_name, tool_input) => (await fire('preToolUse', { tool_name, tool_input }))?.user_message;
  const at = (path) => join(box.repo, path);

  const { additional_context: envelope } = await fire('sessionStart');
  assert.ok(envelope.length <= 10_000);
  assert.match(envelope, /^<persistent-memory part="1" of="1">.*Fact number.*<\/persistent-memory>\n.*bin\/clawlike$/s);
  assertHolds((await fire('beforeSubmitPrompt', { prompt: 'Fix the invoices' })).additional_context, 'half to even');

  const asked = await fire('preToolUse', shell(`echo ${'long '.repeat(2000)}; migrate up`));
  assert.equal(asked.permission, 'deny');
  assert.match(asked.user_message, /Migrations need a backup.*clawlike mute \S+ --for once/s);
  assert.equal(await denial('Write', { file_path: at('src/app.js'), content: 'debug(1);\nstart();\n' }), undefined);
  assertHolds(await denial('Write', { file_path: at('src/app.js'), content: 'debug(1);\ndebug(2);\n' }), 'Leave no debugging');
  for (const tool of ['Read', 'Delete'])
    assertHolds(await denial(tool, { file_path: at('keys/list.txt') }), 'The keys are private');

  assert.equal(await fire('preToolUse', shell('release')), undefined);
  assertHolds((await fire('postToolUse', exited('release', 0, ''))).additional_context, 'Check before a release.');
  assertHolds((await fire('postToolUse', exited('database', 3, 'port 5432 is in use'))).additional_context, 'old container');

  await letFileTimesPass(box);
  await fire('beforeSubmitPrompt', { prompt: 'Go on' });
  box.write(join(box.bin, 'noted'), `#!/bin/sh\ntouch '${box.dir}/node-ran'\n`, { mode: 0o755 });
  box.env.CLAWLIKE_NODE = join(box.bin, 'noted');
  await fire('preToolUse', shell('ls'));
  await fire('postToolUse', exited('ls', 0, '{"exitCode": 3}'));
  assert.ok(!existsSync(join(box.dir, 'node-ran')));
  await fire('preToolUse', shell('migrate'));
  assert.ok(existsSync(join(box.dir, 'node-ran')));
});

test("Cursor's session has what was typed and the failures that hooks saw, and a turn is continued once", async (t) => {
  const { box, fire, typed, called, ended } = await inCursor(t);
  await box.ok(['init', '--agent', 'cursor']);
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const stop = (loop_count, status = 'completed') => fire('stop', { status, loop_count });

  await fire('beforeSubmitPrompt', { prompt: 'we use pnpm here, never npm' });
  typed('we use pnpm here, never npm');
  called('Shell', { command: 'make' });
  await fire('postToolUse', exited('make', 2, `no rule, token ${secret}`));
  called('Shell', { command: 'make' });
  const refused = { tool_name: 'Write', tool_input: { file_path: join(box.repo, 'a.js') }, error_message: 'It is generated.' };
  await fire('postToolUseFailure', { ...refused, failure_type: 'permission_denied' });
  called('StrReplace', { path: join(box.repo, 'a.js'), old_string: 'a', new_string: 'b' });
  called('Write', { path: join(box.repo, 'b.js'), contents: 'b' });
  ended('Understood.');
  assert.equal(await stop(0, 'aborted'), undefined);
  await box.workersDone();
  const { followup_message } = await stop(0);
  assert.match(followup_message, /Lesson: We use pnpm here, never npm\..*clawlike accept/s);
  typed(followup_message);
  called('Shell', { command: 'make' });
  ended('Settled.');
  assert.equal(await stop(1), undefined);
  await fire('sessionEnd');
  await box.workersDone();

  const file = box.read(`.clawlike/sessions/${ID}.md`);
  const { fields, turns } = parseSession(ID, file);
  assert.deepEqual([fields.host, fields.files], ['cursor', ['b.js']]);
  assert.deepEqual(
    turns.flatMap(({ role, body }) => (role === 'user' ? body : [])),
    ['we use pnpm here, never npm'],
  );
  assert.equal(file.split('no rule').length, 2);
  assertHolds(file, 'It is generated.');
  const notes = join(box.home, '.cache/clawlike-code/cursor', ID);
  assertLacks(file + box.read(notes), secret);
  await box.ok(['purge', ID, '--yes']);
  assert.ok(!existsSync(notes));
});

test("Claude Code's hooks serve Cursor in its own terms, until it has its own wiring, and learn reads its past", async (t) => {
  const { box, fire, fireClaudes, typed, ended } = await inCursor(t);
  await teach(box, 'Ship through the pipeline.', '--run', 'deploy', '--action', 'deny');
  typed('we use pnpm here, never npm');
  ended('Understood.');
  await box.ok(['learn']);
  assert.ok((await box.lessons('text')).includes('We use pnpm here, never npm.'));

  assert.deepEqual((await fireClaudes('SessionStart', 'sessionStart')).map(Object.keys), [['additional_context']]);
  assert.equal((await fireClaudes('PreToolUse', 'preToolUse', shell('deploy')))[0].permission, 'deny');

  await box.ok(['init', '--agent', 'cursor']);
  assert.deepEqual(await fireClaudes('PreToolUse', 'preToolUse', shell('deploy')), []);
  assert.equal((await fire('preToolUse', shell('deploy'))).permission, 'deny');
});
