// A vendored repository has its release's hook commands committed in its settings. Here they run against today's scripts.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { exits, RELEASES, readRecord } from './records.ts';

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

/** Declares the test once for each list of commands that a release has had for the event. It is given `fire` for that list. */
function testHook(event, does, body) {
  const seen = new Set();
  for (const release of RELEASES) {
    const commands = commandsOf(readRecord(release, 'hooks.json').hooks, event);
    if (commands.length > 0 && !seen.has(commands.join()))
      test(`${event}, as ${release} wired it, ${does}`, () => body((...rest) => fire(commands, event, ...rest)));
    seen.add(commands.join());
  }
}

/** What each of the commands printed. */
async function fire(commands, event, { session, path }, fields = {}, env = {}) {
  const input = JSON.stringify({ session_id: session, transcript_path: path, cwd: box.repo, hook_event_name: event, ...fields });
  const printed = [];
  for (const command of commands.map(vendored)) {
    const result = await box.run('/bin/sh', ['-c', command], { input, env: { CLAUDE_PROJECT_DIR: box.repo, ...env } });
    assert.deepEqual([result.code, result.stderr], [0, ''], command);
    printed.push(result.stdout);
  }
  return printed;
}

for (const release of RELEASES) {
  test(`every event that ${release} hooked is still hooked`, () => {
    const { hooks } = JSON.parse(box.read('.claude/settings.json'));
    for (const event of Object.keys(readRecord(release, 'hooks.json').hooks))
      assert.notDeepEqual(commandsOf(hooks, event), [], event);
  });
}

testHook('UserPromptSubmit', 'recalls a lesson', async (fire) => {
  assert.match((await fire(box.transcript(), { prompt: 'pnpm' }))[0], /Use pnpm, never npm/);
});

testHook('PreToolUse', 'guards', async (fire) => {
  const [reply] = await fire(box.transcript(), { tool_name: 'Bash', tool_input: { command: 'npm install' } });
  assert.equal(JSON.parse(reply).hookSpecificOutput.permissionDecision, 'deny');
});

testHook('PostToolUseFailure', 'gives the fix for a known error', async (fire) => {
  const failure = { tool_name: 'Bash', tool_input: { command: 'make serve' }, error: 'EADDRINUSE' };
  assert.match((await fire(box.transcript(), failure))[0], /Free the port first/);
});

testHook('PermissionRequest', 'leaves the decision to the person', async (fire) => {
  assert.deepEqual(await fire(box.transcript(), { tool_name: 'Bash', tool_input: { command: 'make serve' } }), ['']);
});

for (const event of ['Stop', 'SessionEnd']) {
  testHook(event, 'saves the session', async (fire) => {
    const transcript = box.transcript().user(`Saved by ${event}`).assistant('Done.');
    await fire(transcript);
    await exits(box, 0, ['sync']);
    assert.match(box.read(`.clawlike/sessions/${transcript.session}.md`), new RegExp(`Saved by ${event}`));
  });
}

for (const event of ['SessionStart', 'SubagentStart']) {
  testHook(event, 'gives a large memory in numbered parts, in order', async (fire) => {
    const lines = Array.from({ length: 3_000 }, (_, index) => `- Fact ${index} is one of many that fill every part there is.\n`);
    box.write('.clawlike/context/FACTS.md', `---\ncontract: Facts.\n---\n${lines.join('')}`);
    const parts = await fire(box.transcript(), { source: 'startup' }, { CLAWLIKE_MAX_TOKENS: '1000000' });
    assert.ok(!parts.includes(''));
    const facts = parts.flatMap((part) => part.match(/(?<=Fact )\d+/g) ?? []).map(Number);
    assert.ok(facts.length > 50 * parts.length);
    assert.deepEqual(facts, [...facts.keys()]);
  });
}
