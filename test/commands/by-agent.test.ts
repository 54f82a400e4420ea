import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';
import { sessionText } from '../support/search.ts';

const fired = (outcome) => [{ lesson: 'no-npm', how: 'deny', at: '2026-01-15T12:00:00Z', times: 2, outcome }];

/** Sessions of three agents that all edited one file. The one from 0.1 names no host. */
async function mixedTeam(t) {
  const box = await memory(t);
  const sessions = {
    old: { fired: fired('obeyed') },
    one: { host: 'codex', fired: fired('overridden') },
    two: { host: 'Codex' },
    three: { host: 'copilot' },
    odd: { host: 'x\u001b[2J | y' },
  };
  for (const [id, fields] of Object.entries(sessions))
    box.write(
      `.clawlike/sessions/${id}.md`,
      sessionText([`Retry ${id} with jitter.`, 'Done.'], { files: ['net.ts'], ...fields }),
    );
  // The session of the first is a teammate's, and not in this clone.
  await box.ok(['remember', 'Retries need jitter.'], { env: { CODEX_THREAD_ID: 'elsewhere' } });
  await box.ok(['remember', 'Retries stop at three.'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'old' } });
  await box.ok(['remember', 'Retries are logged.']);
  return box;
}

test('search and show name the agent, and every kind of search filters by it', async (t) => {
  const box = await mixedTeam(t);
  const found = async (...args) => (await box.json(['search', ...args])).map(({ session }) => session).sort();

  const agents = Object.fromEntries((await box.json(['search', 'jitter'])).map(({ session, agent }) => [session, agent]));
  assert.deepEqual(agents, { old: 'claude', one: 'codex', two: 'codex', three: 'copilot', odd: 'unknown' });
  assert.deepEqual(await found('jitter', '--agent', 'codex'), ['one', 'two']);
  assert.deepEqual(await found('--agent', 'claude,copilot'), ['old', 'three']);
  assert.deepEqual(await found('--fixed', 'jitter', '--agent', 'Claude-Code', '--agent', 'copilot'), ['old', 'three']);
  assert.match(await box.ok(['search', 'jitter', '--agent', 'copilot']), /^three {2}2026-01-1\d {2}copilot$/m);
  assert.match(await box.ok(['show', 'one']), /^agent +codex$/m);
  assertHolds(await box.fails(2, ['search', 'jitter', '--agent', 'codx']), '"codx" is not an agent');
});

test('why says in which agent a lesson was taught or a file edited, and filters both', async (t) => {
  const box = await mixedTeam(t);
  const traced = async (...args) =>
    (await box.json(['why', ...args])).map(({ text, session, agent }) => [text ?? session, agent]).sort();

  assert.deepEqual(await traced('Retries'), [
    ['Retries are logged.', null],
    ['Retries need jitter.', 'codex'],
    ['Retries stop at three.', 'claude'],
  ]);
  assert.deepEqual(await traced('retries-', '--agent', 'codex'), [['Retries need jitter.', 'codex']]);
  assertHolds(await box.ok(['why', 'need jitter']), 'It was taught in codex.');
  assert.deepEqual(await traced('net.ts', '--agent', 'copilot'), [['three', 'copilot']]);
  assertHolds(await box.ok(['why', 'net.ts']), 'old (claude) on 2026-01-15');
  assertHolds(await box.fails(1, ['why', 'Retries', '--agent', 'copilot']), 'comes from copilot. Without --agent there is more.');
  assertLacks(await box.fails(1, ['why', 'zebra', '--agent', 'copilot']), 'Without --agent');
});

test('stats compares the agents, and counts one alone', async (t) => {
  const box = await mixedTeam(t);
  const call = { at: '2026-01-15T12:00:00Z', purpose: 'digest', provider: 'openai', model: 'm', ok: true };
  box.write(
    '.git/clawlike/usage/2026-01.jsonl',
    [call, call, { ...call, host: 'codex' }].map((one) => JSON.stringify(one)).join('\n'),
  );

  const all = await box.json(['stats']);
  assert.deepEqual(all.agents.slice(0, 2), [
    { agent: 'codex', sessions: 2, learned: 1, fired: 2, obeyed: 0, overridden: 1 },
    { agent: 'claude', sessions: 1, learned: 1, fired: 2, obeyed: 1, overridden: 0 },
  ]);
  assert.match(await box.ok(['stats']), /^By agent\n.*\n {2}codex +2 +1 +2 +0 of 1$/m);

  const { sessions, lessons, guards, model } = await box.json(['stats', '--agent', 'codex']);
  assert.deepEqual([sessions.total, lessons.learned, lessons.active, guards.fired, model.calls], [2, 1, 3, 2, 1]);
  assertHolds(await box.ok(['stats', '--agent', 'codex']), 'From 2 sessions in codex', '1 learned, of 3 active');
});
