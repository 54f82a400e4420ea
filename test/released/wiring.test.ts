// Repositories have committed what `init --agent` and `init --hint` wrote. Here that meets today's clawlike.
import assert from 'node:assert/strict';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { memory, PACKAGE, Sandbox } from '../support/sandbox.ts';
import { readRecord, recordPath, since, WIRE_EVERYTHING } from './records.ts';

const RULE = 'Use pnpm, never npm.';

/** Each agent's file, its name for the shell tool, and how it is told of a denial. */
const AGENTS = {
  codex: ['.codex/hooks.json', 'Bash', '"permissionDecision":"deny"'],
  copilot: ['.github/hooks/clawlike.json', 'Bash', '"permissionDecision":"deny"'],
  gemini: ['.gemini/settings.json', 'run_shell_command', '"decision":"deny"'],
  cursor: ['.cursor/hooks.json', 'Shell', '"permission":"deny"'],
};

const commandsIn = ({ hooks }) =>
  Object.entries(hooks).flatMap(([name, groups]) =>
    groups.flatMap((group) => group.hooks ?? group).map(({ command, bash }) => ({ name, command: command ?? bash })),
  );

for (const release of since('0.2')) describe(`the wiring of ${release}`, () => checkWiring(release));

function checkWiring(release) {
  const box = new Sandbox().useThisProcess();
  const wired = (file) => commandsIn(readRecord(release, `wiring/${file}`));
  before(async () => {
    await box.init();
    await box.ok(['remember', RULE, '--run', 'npm', '--action', 'deny']);
    cpSync(recordPath(release, 'wiring'), box.repo, { recursive: true });
    symlinkSync(join(PACKAGE, 'bin/clawlike'), join(box.bin, 'clawlike'));
    box.write(join(box.dir, 'stub-node'), '#!/bin/sh\necho started\n', { mode: 0o755 });
  });
  after(() => box.close());

  async function run(command, options) {
    const { code, stdout, stderr } = await box.run('/bin/sh', ['-c', command], options);
    assert.deepEqual([code, stderr], [0, ''], command);
    return stdout;
  }

  for (const [agent, [file, tool_name, denial]] of Object.entries(AGENTS)) {
    const fire = ({ name, command }, fields, env) => {
      const ids = { session_id: agent, conversation_id: agent, cwd: box.repo, hook_event_name: name };
      return run(command, { env, input: JSON.stringify({ ...ids, tool_name, tool_input: { command: 'npm i' }, ...fields }) });
    };

    test(`${agent}'s call is denied`, async () => {
      assertHolds(await fire(wired(file).find(({ command }) => command.includes(' tool-use '))), denial, RULE);
    });

    test(`each of ${agent}'s events is still served`, async () => {
      // With no cache the scripts can rule nothing out, and this reads as a failure to all of them.
      const env = { CLAWLIKE_NODE: join(box.dir, 'stub-node'), XDG_CACHE_HOME: join(box.dir, 'no-cache') };
      const failed = { error_message: '\nExit Code: 1', tool_result: '<exited with exit code 1>' };
      // Gemini CLI's hook at the start only gives the hint.
      for (const hook of wired(file).filter(({ command }) => command.includes('&& clawlike hook ')))
        assert.equal(await fire(hook, failed, env), hook.command.includes(' compaction ') ? '' : 'started\n', hook.name);
    });
  }

  test("OpenCode's loader finds the plugin, which denies a call", async () => {
    cpSync(join(box.repo, '.opencode/plugins/clawlike.js'), join(box.dir, 'loader.mjs'));
    box.write(
      join(box.dir, 'client.mjs'),
      `import { Clawlike } from './loader.mjs';
const hooks = await Clawlike({ client: { session: { get: async () => ({}) } }, directory: process.cwd() });
const call = { tool: 'bash', sessionID: 'one', callID: 'one' };
await hooks['tool.execute.before'](call, { args: { command: 'npm i' } }).catch(({ message }) => console.log(message));`,
    );
    const env = { TSX: join(PACKAGE, 'node_modules/tsx/dist/loader.mjs'), CLIENT: join(box.dir, 'client.mjs') };
    assertHolds(await run('node --no-warnings --import "$TSX" "$CLIENT"', { env }), RULE);
  });

  test("the hint gives today's lessons in a clone that is not set up, and is silent in one that is", async () => {
    const [{ command }] = wired('.claude/settings.json');
    const clone = join(box.dir, 'clone');
    box.git(['add', '-A']);
    box.git(['commit', '-qm', 'Wire the agents']);
    box.git(['clone', '-q', box.repo, clone]);
    await box.transcript().start();
    assertHolds(await run(command, { env: { CLAUDE_PROJECT_DIR: clone } }), 'clawlike init', RULE);
    assert.equal(await run(command, { env: { CLAUDE_PROJECT_DIR: box.repo } }), '');
  });

  test('init makes it what it would write today, and uninstall takes it all out', async (t) => {
    const fresh = await memory(t);
    for (const one of [box, fresh]) await one.ok(WIRE_EVERYTHING);
    const paths = (one) => one.git(['ls-files', '--cached', '--others', '--exclude-standard', ':!.clawlike']).split('\n');
    const files = (one) => Object.fromEntries(paths(one).map((path) => [path, one.read(path)]));
    assert.deepEqual(files(box), files(fresh));
    await box.ok(['uninstall']);
    box.git(['add', '-A']);
    assert.deepEqual(paths(box), ['']);
  });
}
