// A vendored repository has 0.1's hook commands committed in its settings. Here they run against today's scripts.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { exits, readRecord } from './records.ts';

const { hooks: RELEASED_HOOKS } = readRecord('hooks.json');

const commandsOf = (hooks, event) => (hooks[event] ?? []).flatMap((group) => group.hooks.map(({ command }) => command));
const vendored = (command) => command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => '$CLAUDE_PROJECT_DIR/.claude/clawlike');

const box = new Sandbox();
before(async () => {
  await box.init('--vendor');
  const lesson = '---\nkeywords: [pnpm]\ncommands: [npm install]\naction: deny\n---\nUse pnpm, never npm.\n';
  box.write('.clawlike/lessons/use-pnpm.md', lesson);
  box.write('.clawlike/lessons/port.md', '---\nerrors: [EADDRINUSE]\n---\nFree the port first.\n');
});
after(() => box.close());

/** What each of the event's commands printed. */
async function fire(event, { session, path }, fields = {}, env = {}) {
  const input = JSON.stringify({ session_id: session, transcript_path: path, cwd: box.repo, hook_event_name: event, ...fields });
  const printed = [];
  for (const command of commandsOf(RELEASED_HOOKS, event).map(vendored)) {
    const result = await box.run('/bin/sh', ['-c', command], { input, env: { CLAUDE_PROJECT_DIR: box.repo, ...env } });
    assert.deepEqual([result.code, result.stderr], [0, ''], command);
    printed.push(result.stdout);
  }
  return printed;
}

test('every event that 0.1 hooked is still hooked', () => {
  const { hooks } = JSON.parse(box.read('.claude/settings.json'));
  for (const event of Object.keys(RELEASED_HOOKS)) assert.notDeepEqual(commandsOf(hooks, event), [], event);
});

test('the UserPromptSubmit command recalls a lesson', async () => {
  assert.match((await fire('UserPromptSubmit', box.transcript(), { prompt: 'pnpm' }))[0], /Use pnpm, never npm/);
});

test('the PreToolUse command guards', async () => {
  const [reply] = await fire('PreToolUse', box.transcript(), { tool_name: 'Bash', tool_input: { command: 'npm install' } });
  assert.equal(JSON.parse(reply).hookSpecificOutput.permissionDecision, 'deny');
});

test('the PostToolUseFailure command gives the fix for a known error', async () => {
  const failure = { tool_name: 'Bash', tool_input: { command: 'make serve' }, error: 'EADDRINUSE' };
  assert.match((await fire('PostToolUseFailure', box.transcript(), failure))[0], /Free the port first/);
});

for (const event of ['Stop', 'SessionEnd']) {
  test(`the ${event} command saves the session`, async () => {
    const transcript = box.transcript().user(`Saved by ${event}`).assistant('Done.');
    await fire(event, transcript);
    await exits(box, 0, ['sync']);
    assert.match(box.read(`.clawlike/sessions/${transcript.session}.md`), new RegExp(`Saved by ${event}`));
  });
}

for (const event of ['SessionStart', 'SubagentStart']) {
  test(`each numbered ${event} command gives its own part of a large memory, in order`, async () => {
    const lines = Array.from({ length: 3_000 }, (_, index) => `- Fact ${index} is one of many that fill every part there is.\n`);
    box.write('.clawlike/context/FACTS.md', `---\ncontract: Facts.\n---\n${lines.join('')}`);
    const parts = await fire(event, box.transcript(), { source: 'startup' }, { CLAWLIKE_MAX_TOKENS: '1000000' });
    assert.ok(!parts.includes(''));
    const facts = parts.flatMap((part) => part.match(/(?<=Fact )\d+/g) ?? []).map(Number);
    assert.ok(facts.length > 50 * parts.length);
    assert.deepEqual(facts, [...facts.keys()]);
  });
}
