import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { bash, hostWithMemory } from '../support/host.ts';
import { PACKAGE } from '../support/sandbox.ts';
import { sessionText } from '../support/search.ts';

const RULE = 'Never run the deploy script by hand.';
const tool = (name, input) => ({ tool: `mcp__clawlike__${name}`, input });

test('Claude Code searches and teaches through MCP, is stopped by that lesson, and cannot take it away', async (t) => {
  const host = await hostWithMemory(t);
  host.write('.clawlike/sessions/retries.md', sessionText(['How often do we retry?', 'Three times, with jitter.']));
  await host.claude(['mcp', 'add', 'clawlike', '--', join(PACKAGE, 'bin/clawlike'), 'mcp']);
  host.api.script.push(
    tool('search', { query: 'jitter' }),
    tool('show', { session: 'retries', turns: '1' }),
    tool('remember', { text: RULE, commands: ['deploy'], action: 'deny' }),
    bash('deploy'),
    tool('reject', { id: 'never-run' }),
    'Done.',
  );

  const { stdout } = await host.print('Go on', ['--allowedTools', 'Bash,mcp__clawlike', '--output-format', 'json']);

  const [found, shown, learned, denied, refused] = host.toolResults;
  assertHolds(found, 'Three times, with jitter.');
  assertHolds(shown, 'How often do we retry?');
  assertHolds(learned, `Tell the user: Learned: ${RULE}`);
  assertHolds(denied, `Stopped by project memory. ${RULE}`);
  assertHolds(refused, 'could weaken the guard');
  const [{ source }] = await host.json(['lessons']);
  assert.deepEqual([source.by, source.host, source.session], ['agent', 'claude', JSON.parse(stdout).session_id]);
});
