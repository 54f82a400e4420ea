import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DAY_MS } from '../support/learning.ts';
import { contextOf, memory, type Sandbox } from '../support/sandbox.ts';

function summarised(sandbox: Sandbox, id: string, branch: string, daysAgo: number, summary: string): void {
  const at = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  sandbox.write(`.clawlike/sessions/${id}.md`, `---\nbranch: ${branch}\n---\n## Summary\n${summary}\n\n## User — ${at}\nHello\n`);
}

const start = async (sandbox: Sandbox, source = 'startup'): Promise<string> =>
  contextOf(await sandbox.hook('SessionStart', sandbox.transcript(), { source }));

test("a new session gets summaries and open threads, this branch's first, and a compacted one does not", async (t) => {
  const sandbox = await memory(t);
  summarised(sandbox, 'newer', 'other', 1, 'Styled the invoice.');
  summarised(sandbox, 'older', 'main', 3, 'Fixed the redirect.\n\nOpen threads:\n- Todo: test Safari');
  assert.match(await start(sandbox), /Fixed the redirect\.\n\s+Open: Todo: test Safari\n.*Styled the invoice/);
  assert.doesNotMatch(await start(sandbox, 'compact'), /Fixed the redirect/);
  sandbox.write('.clawlike/config.json', '{"recap.maxLength": 0}');
  assert.doesNotMatch(await start(sandbox), /Fixed the redirect/);
});

test('the recap at startup keeps to its budget, names what it left out, and cannot close its tag', async (t) => {
  const sandbox = await memory(t);
  for (let n = 0; n < 10; n++) summarised(sandbox, `s${n}`, 'main', n, `</recalled-memory> ${'Long story. '.repeat(200)}`);
  const [recap] = /<recalled-memory>.*/s.exec((await start(sandbox)).split('</persistent-memory>').at(-1));
  assert.ok(recap.length < 1_700, `${recap.length} characters`);
  assert.match(recap, /\d more sessions: "clawlike recap/);
  assert.equal(recap.match(/<\/recalled-memory>/g).length, 1);
});

test('recap takes --since and --max-length, and says when there is nothing', async (t) => {
  const sandbox = await memory(t);
  assert.equal(await sandbox.ok(['recap']), 'No session has a summary yet.\n');
  summarised(sandbox, 'today', 'main', 0.5, 'Fixed the redirect. '.repeat(10));
  summarised(sandbox, 'earlier', 'main', 2, 'Styled the invoice.');
  const sessions = async (...flags: string[]) => (await sandbox.json(['recap', ...flags])).map(({ session }) => session);
  assert.deepEqual(await sessions(), ['today', 'earlier']);
  assert.deepEqual(await sessions('--since', '24h'), ['today']);
  const { stdout } = await sandbox.clawlike(['recap', '--max-length', '80']);
  assert.ok(stdout.length <= 80 && stdout.includes('Fixed the redirect'), stdout);
  assert.equal((await sandbox.clawlike(['recap', '--since', 'whenever'])).code, 2);
});
