import '../support/loopback-only.ts';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { PACKAGE } from '../support/sandbox.ts';
import { sessionText } from '../support/search.ts';
import { bareClient } from './client.ts';
import { codex } from './drivers/codex.ts';
import { copilot } from './drivers/copilot.ts';

// `clawlike mcp` in the published clients, with no hooks. Claude Code's turn is in test/real-host.

const LAUNCHER = join(PACKAGE, 'bin/clawlike');
const RULE = 'Never run the deploy script by hand.';

const CLIENTS = [
  {
    driver: codex,
    async add(box) {
      await codex.trust(box);
      assert.equal((await box.run('codex', ['mcp', 'add', 'clawlike', '--', LAUNCHER, 'mcp'])).code, 0);
      // Codex starts a turn without a server that is slow and not required. Nobody is there to approve a tool that writes.
      const settings = join(box.home, '.codex/config.toml');
      const own = '$&required = true\ndefault_tools_approval_mode = "approve"\n';
      box.write(settings, box.read(settings).replace('[mcp_servers.clawlike]\n', own));
    },
    call: (name, input) => ({ tool: 'exec', input: `text(await tools.mcp__clawlike__${name}(${JSON.stringify(input)}));` }),
  },
  {
    driver: copilot,
    add: async (box) => assert.equal((await box.run('copilot', ['mcp', 'add', 'clawlike', '--', LAUNCHER, 'mcp'])).code, 0),
    call: (name, input) => ({ tool: `clawlike-${name}`, input }),
  },
];

for (const { driver, add, call } of CLIENTS) {
  test(`${driver.id} searches and teaches through MCP, and the lesson is committed as its own`, async (t) => {
    const box = await (await bareClient(t, driver)).init();
    box.write('.clawlike/sessions/retries.md', sessionText(['How often do we retry?', 'Three times, with jitter.']));
    await add(box);

    await box.print(
      'Go on',
      call('search', { query: 'jitter' }),
      call('remember', { text: RULE, commands: ['deploy'] }),
      'Done.',
    );

    assertHolds(box.received, 'Three times, with jitter.', `Tell the user: Learned: ${RULE}`);
    assertHolds(box.git(['log', '-1', '--format=%s']), RULE);
    const [{ source }] = await box.json(['lessons']);
    assert.deepEqual([source.by, source.host], ['agent', driver.id]);
  });
}
