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
import { gemini } from './drivers/gemini.ts';
import { opencode } from './drivers/opencode.ts';

// `clawlike mcp` in the published clients. Claude Code's turn is in test/real-host.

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
  {
    driver: gemini,
    async add(box) {
      gemini.trust(box);
      assert.equal((await box.run('gemini', ['mcp', 'add', '--scope', 'user', 'clawlike', LAUNCHER, 'mcp'])).code, 0);
    },
    call: (name, input) => ({ tool: `mcp_clawlike_${name}`, input }),
  },
  {
    driver: opencode,
    add: (box) => opencode.configure(box, 'main', { mcp: { clawlike: { type: 'local', command: [LAUNCHER, 'mcp'] } } }),
    call: (name, input) => ({ tool: `clawlike_${name}`, input }),
  },
];

for (const { driver, add, call } of CLIENTS) {
  test(`${driver.id} searches and teaches through MCP with no hooks, and the lesson is committed as its own`, async (t) => {
    const box = await (await bareClient(t, driver)).init();
    box.write('.clawlike/sessions/retries.md', sessionText(['How often do we retry?', 'Three times, with jitter.']));
    await add(box);

    await box.print(
      'Go on',
      call('search', { query: 'jitter' }),
      call('remember', { text: RULE, guards: [{ run: ['deploy'] }] }),
      'Done.',
    );

    assertHolds(box.received, 'Three times, with jitter.', `Tell the user: Learned: ${RULE}`);
    assertHolds(box.git(['log', '-1', '--format=%s']), RULE);
    const [{ source }] = await box.json(['lessons']);
    assert.deepEqual([source.by, source.host], ['agent', driver.id]);
  });

  test(`${driver.id} has the names of MCP tools that lessons use, and starts no Node for one that nothing guards`, async (t) => {
    const box = await (await bareClient(t, driver)).wire({ trusted: driver !== codex });
    await add(box);
    await box.teach('Only people reject lessons.', '--tool', 'mcp__clawlike__reject', '--action', 'deny');
    await box.teach('Searching is slow today.', '--tool', 'mcp__clawlike__search');

    const harmless = driver.shell('harmless');
    const calls = [call('reject', { id: 'only' }), call('search', { query: 'jitter' })];
    await box.print('Go on', calls, harmless, call('recall', { text: 'anything' }), harmless, 'Done.');

    assertHolds(box.received, 'Stopped by project memory. Only people reject lessons.', 'Searching is slow today.');
    assert.equal((await box.json(['lessons'])).length, 2);
    assertHolds(box.ran.join(), 'harmless,harmless');
  });
}
