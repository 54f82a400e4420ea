import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

const HOUR = 3_600_000;
const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString();

/** Saves a Codex session that started on main in `cwd`, and returns its file. */
async function saved(box, id, timestamp, cwd, ...entries) {
  const path = join(box.dir, `${id}.jsonl`);
  const lines = [
    ['session_meta', { id, cwd, git: { branch: 'main' } }],
    item({ type: 'UserMessage', content: [{ text: 'Tidy up' }] }),
    ...entries,
  ];
  box.write(path, lines.map(([type, payload]) => `${JSON.stringify({ timestamp, type, payload })}\n`).join(''));
  await box.ok(['learn', path]);
  return box.read(`.clawlike/sessions/${id}.md`);
}

const item = (item) => ['event_msg', { type: 'item_completed', item }];

const refused = (id, input) => [
  ['response_item', { type: 'custom_tool_call', call_id: id, name: 'exec', input }],
  ['response_item', { type: 'custom_tool_call_output', call_id: id, output: 'Script failed\nScript error:\nBlocked' }],
];

test('a session is filed under the branch that was out when it ended, which its transcript does not say', async (t) => {
  const box = await memory(t);
  const moves = [['-c', 'first'], ['--detach'], ['-c', 'second']];
  for (const [index, args] of moves.entries())
    await box.run('git', ['switch', ...args], { env: { GIT_COMMITTER_DATE: inHours(2 * index + 2) } });
  const branchAt = async (hours, cwd = box.repo) =>
    /^branch: (.*)/m.exec(await saved(box, `at${hours}`, inHours(hours), cwd))?.[1];

  assert.deepEqual([await branchAt(1), await branchAt(3), await branchAt(7)], ['main', 'first', 'second']);
  // Where the reflog cannot tell, the transcript's word stands.
  assert.deepEqual([await branchAt(5), await branchAt(8, join(box.repo, 'gone'))], ['main', 'main']);
});

test('calls in a subfolder are saved as from the top, so that a guard for that folder can be tried on them', async (t) => {
  const box = await memory(t);
  const ran = (id, line, cwd) => item({ type: 'CommandExecution', id, command: ['bash', '-lc', line], cwd, exit_code: 0 });
  const session = await saved(
    box,
    'one',
    inHours(0),
    join(box.repo, 'web'),
    ran('a', 'npm test', `file://${box.repo}/my%20api`),
    ran('b', 'npm ci', box.repo),
    ...refused('c', 'await tools.exec_command({ cmd: "npm i", workdir: "app" })'),
    ...refused('d', 'await tools.apply_patch("*** Begin Patch\\n*** Add File: a.js\\n+x\\n*** End Patch")'),
  );
  assertHolds(session, "`cd 'my api' && npm test`", '`npm ci`', '`cd web/app && npm i`', 'Write `web/a.js`');
});
