import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sparkline, weekOf, weeksBetween } from '../../lib/upkeep/stats/weeks.ts';
import { memory } from '../support/sandbox.ts';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().replace(/\.\d+Z$/, 'Z');
const NPM = '- ⚙ Bash `npm install`';
const DENIED = `${NPM}\n  ✗ PreToolUse:Bash hook error: Use pnpm.`;

function session(box, id, at, { fields = '', calls = '- ⚙ Bash `ls`', prompt = `Task ${id}` } = {}) {
  box.write(
    `.clawlike/sessions/${id}.md`,
    `---\nstarted: ${at}\n${fields}\n---\n## User — ${at}\n${prompt}\n\n## Assistant — ${at}\n${calls}\n`,
  );
}
const lesson = (box, id, fields) => box.write(`.clawlike/lessons/${id}.md`, `---\n${fields}\n---\nThe lesson ${id}.\n`);
const denial = (at, outcome) => `injected: 400\nfired: [{lesson: pnpm, how: deny, at: ${at}, times: 2, outcome: ${outcome}}]`;

test('with no data, stats says so and how to get some', async (t) => {
  const box = await memory(t);
  const { code, stdout } = await box.clawlike(['stats']);
  assert.equal(code, 0);
  assert.match(stdout, /^Nothing to count yet.*\n.*clawlike learn/);
  assert.deepEqual((await box.json(['stats'])).weeks, []);
  assert.equal((await box.clawlike(['stats', '--since', 'whenever'])).code, 2);
});

test('a mistake is counted before and after its lesson, and a stopped attempt is told from one that ran', async (t) => {
  const box = await memory(t);
  lesson(box, 'pnpm', `commands: npm install\naction: deny\ncreated: ${daysAgo(20)}`);
  lesson(box, 'idle', `commands: terraform\ncreated: ${daysAgo(20)}`);
  lesson(box, 'young', `commands: helm\ncreated: ${daysAgo(0)}`);
  lesson(box, 'loaded', `target: AGENTS.md\ncreated: ${daysAgo(20)}`);
  lesson(box, 'undated', 'commands: ls\ntarget: AGENTS.md');
  for (const n of [1, 2, 3, 4, 5]) session(box, `old${n}`, daysAgo(20 + n), n <= 3 ? { calls: `${NPM}\n${NPM}` } : {});
  for (const n of [1, 2, 3]) session(box, `quiet${n}`, daysAgo(10 + n), { fields: 'injected: 100' });
  session(box, 'obeyed', daysAgo(9), { calls: DENIED, fields: denial(daysAgo(9), 'obeyed') });
  session(box, 'overridden', daysAgo(2), { calls: `${DENIED}\n${NPM}`, fields: denial(daysAgo(2), 'overridden') });

  const stats = await box.json(['stats']);

  const [{ id, before, after, comparable }, ...others] = stats.recurrence;
  assert.deepEqual([id, comparable, others], ['pnpm', true, []]);
  assert.deepEqual(before, { sessions: 5, tried: 3, happened: 3 });
  assert.deepEqual(after, { sessions: 5, tried: 2, happened: 1 });
  assert.deepEqual(stats.guards, { fired: 4, obeyed: 1, overridden: 1, evaded: 0, unknown: 0 });
  assert.deepEqual(stats.injected, { tokens: 1_100, sessions: 5 });
  assert.deepEqual(stats.notReplayed, ['undated']);
  assert.deepEqual(
    stats.neverFired.map(({ id, sessions }) => `${id} ${sessions}`),
    ['idle 5', 'undated 5', 'young 0'],
  );
  assert.equal(
    stats.weeks.reduce((sum, { sessions }) => sum + sessions, 0),
    10,
  );
  const { stdout } = await box.clawlike(['stats']);
  assert.match(stdout, /pnpm +3 of 5 \(60%\) +1 of 5 \(20%\) +stopped in 1 more\n/);
  assert.match(stdout, /obeyed in 1 of 2 cases\n/);
  assert.match(stdout, /1 lesson has had under 5 sessions/);
  assert.match(stdout, /By week[\s\S]*Guards fired +[·█]+ /);

  const recent = await box.json(['stats', '--since', '5d']);
  assert.deepEqual([recent.sessions.total, recent.guards.fired, recent.lessons.learned], [1, 2, 1]);
  assert.match(await box.ok(['stats', '--since', '5d']), /pnpm +3 of 5 +1 of 1 +too few to compare/);
});

test('a fork is counted with its session, and only what it added counts again', async (t) => {
  const box = await memory(t);
  const [at, later] = [daysAgo(3), daysAgo(2)];
  lesson(box, 'pnpm', `commands: npm install\ncreated: ${daysAgo(5)}`);
  const shared = {
    prompt: 'Install it',
    calls: NPM,
    fields: `${denial(at, 'obeyed')}\nfeedback: [{lesson: pnpm, verdict: helpful, from: digest}]`,
  };
  session(box, 'first', at, shared);
  session(box, 'copy', at, shared);
  session(box, 'fork', at, { ...shared, fields: denial(later, 'overridden') });

  const stats = await box.json(['stats']);

  assert.deepEqual(stats.sessions, { total: 1, teammates: 0, forksMerged: 2 });
  assert.deepEqual(stats.guards, { fired: 4, obeyed: 0, overridden: 1, evaded: 0, unknown: 0 });
  assert.deepEqual([stats.injected.tokens, stats.feedback.helpful], [400, 1]);
  assert.deepEqual(stats.recurrence[0].after, { sessions: 1, tried: 1, happened: 1 });
});

test('cost is only what a provider reported, and damaged records are passed over', async (t) => {
  const box = await memory(t);
  const call = (more) => JSON.stringify({ at: daysAgo(0), purpose: 'digest', provider: 'openai', model: 'm', ok: true, ...more });
  const record = (...lines) => box.write('.git/clawlike/usage/2026-01.jsonl', lines.join('\n'));
  box.write('.clawlike/sessions/odd.md', '---\ninjected: .inf\nfired: [3, {lesson: x}]\nfeedback: no\n---\n## User\nHi\n');
  record(call({ inputTokens: 900, outputTokens: 50 }), '{"at":', call({ ok: false }));
  assert.equal((await box.json(['stats'])).model.costUsd, null);
  const { stdout } = await box.clawlike(['stats']);
  assert.match(stdout, /2 calls from this clone \(2 digest\); 1 failed\n.*reported no price; 900 tokens in, 50 out/);
  assert.doesNotMatch(stdout, /NaN|Infinity|\$/);

  record(call({ costUsd: 0.0125 }), call());
  assert.match(await box.ok(['stats']), /\$0\.0125, as the provider reported for 1 of the 2 calls/);
});

test('weeks start on Monday, and a chart tells nothing from little', () => {
  const day = (date) => new Date(`${date}T12:00:00`).getTime();
  assert.deepEqual(['2026-03-15', '2026-03-16'].map(day).map(weekOf), ['2026-03-09', '2026-03-16']);
  assert.deepEqual(weeksBetween(day('2026-03-15'), day('2026-03-30'), 3), ['2026-03-16', '2026-03-23', '2026-03-30']);
  assert.equal(sparkline([0, 1, 50, 100]), '·▁▄█');
});
