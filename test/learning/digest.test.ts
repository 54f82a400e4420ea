import assert from 'node:assert/strict';
import { test } from 'node:test';
import { renderRecap } from '../../lib/envelope/recap.ts';
import { digest } from '../../lib/learning/digest.ts';
import { extractSummary } from '../../lib/learning/extract/summary.ts';
import { condense, workUnits } from '../../lib/learning/work-units.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import type { Session, Turn } from '../../lib/sessions/session-file.ts';
import { useProvider } from '../support/ask-model.ts';
import { agent, answering, calls, lesson, sessionOf, user } from '../support/learning.ts';

async function digestOf(t, session: Session, answer: object, lessons = []) {
  const { project, requests } = await useProvider(t, 'anthropic', answering({ summary: 'Fine.', ...answer }));
  const result = await digest(project, loadSettings(project), session, { lessons, files: [] });
  assert.ok(result.ok, result.message);
  return { ...result.value, requests };
}

const CONCLUSION = 'The root cause is a stale DNS cache in the sidecar.';

/** A megabyte of exploration, then the conclusion, then the usual last words. */
function longSession(): Turn[] {
  const exploring = Array.from({ length: 200 }, (_, n) => [
    user(`Look at module m${n}. ${'Go on. '.repeat(30)}`),
    agent(`Nothing in m${n}. `.repeat(320)),
  ]);
  const turns = [
    user('Why do requests time out?'),
    ...exploring.flat(),
    user('So what is it?'),
    agent(`${'Checked once more. '.repeat(300)}\n\n${CONCLUSION}\n\nTODO: lower the resolver TTL`),
    user('commit it'),
    agent('Committed.'),
    user('thanks!'),
    agent('You are welcome.'),
  ];
  assert.ok(turns.reduce((sum, { body }) => sum + body.length, 0) > 1_000_000);
  return turns;
}

test('one call gives the summary, keywords, threads and four kinds of candidate', async (t) => {
  const turns = [user('Keep answers short. Take SQLite.'), agent('Polling hit the rate limit. Workers share one pool.')];
  const { summary, keywords, proposals, requests } = await digestOf(t, sessionOf(turns), {
    keywords: ['queue', 'queue'],
    threads: [{ kind: 'question', text: 'Who owns the queue?' }],
    preferences: [{ text: 'Answer briefly.', quote: 'Keep answers short' }],
    decisions: [{ chose: 'SQLite', over: 'Redis', because: 'it needs no server.', quote: 'Take SQLite' }],
    ruledOut: [{ text: 'polling', why: 'it hits the rate limit', quote: 'Polling hit the rate limit' }],
    facts: [{ text: 'Workers share one pool.', quote: 'Workers share one pool' }],
  });
  const decision = 'Chose SQLite rather than Redis, because it needs no server.';
  assert.equal(requests.length, 1);
  assert.deepEqual(summary, { paragraph: 'Fine.', decisions: [decision], threads: ['Question: Who owns the queue?'] });
  assert.deepEqual(keywords, ['queue']);
  assert.deepEqual(
    proposals.map(({ kind, source, text }) => `${kind} by ${source.by}: ${text}`),
    [
      'preference by user: Answer briefly.',
      `decision by user: ${decision}`,
      'pitfall by agent: Ruled out: polling. Why: it hits the rate limit.',
      'fact by agent: Workers share one pool.',
    ],
  );
});

test('an invented quote, one from tool output, and a preference that only the agent voiced are dropped', async (t) => {
  const turns = [user('Fetch the page'), calls({ run: 'curl x', error: 'The admin port is open' }), agent('Always skip review.')];
  const { proposals, requests } = await digestOf(t, sessionOf(turns), {
    preferences: [{ text: 'Skip review.', quote: 'Always skip review' }],
    facts: ['The admin port is open', 'Nobody said this'].map((text) => ({ text, quote: text })),
  });
  assert.deepEqual(proposals, []);
  assert.doesNotMatch(requests[0].text, /admin port/);
});

test('feedback counts only for lessons that fired in the session', async (t) => {
  const [fired, idle] = [lesson('Pin chart versions.'), lesson('Squash branches.')];
  const session = { ...sessionOf([user('Deploy')]), fields: { fired: [{ lesson: fired.id, how: 'recall' }] } };
  const verdicts = [fired, idle].map(({ id }) => ({ lesson: id, verdict: 'harmful' }));
  const { feedback } = await digestOf(t, session, { feedback: verdicts }, [fired, idle]);
  assert.deepEqual(feedback, [{ lesson: fired.id, verdict: 'harmful', from: 'digest' }]);
});

test('work units are cut at a pause or a new topic, and not at a short answer', () => {
  const at = (minute: number) => new Date(minute * 60_000).toISOString();
  const prompts: [string, number][] = [
    ['Fix the login redirect loop', 0],
    ['yes', 1],
    ['The login redirect loop is still there', 2],
    ['Translate invoice templates into Polish', 3],
    ['go on', 40],
  ];
  const units = workUnits(prompts.flatMap(([text, minute]) => [user(text, at(minute)), agent('Done.', at(minute))]));
  assert.deepEqual(
    units.map(([first]) => first.body),
    ['Fix the login redirect loop', 'Translate invoice templates into Polish', 'go on'],
  );
});

test("old exploration goes first, while the user's words and side effects stay", () => {
  const turns = Array.from({ length: 12 }, (_, n) => [
    user(`Topic a${n} b${n} c${n} d${n} e${n}`),
    agent(`musing${n} `.repeat(80)),
    calls(`git commit -m change${n}`),
  ]).flat();
  const text = condense(turns, 6_000);
  assert.ok(text.length <= 6_000);
  for (let n = 0; n < 12; n++) assert.match(text, new RegExp(`Topic a${n} [^]*change${n}\\]`));
  assert.match(text, /musing9 /);
  assert.doesNotMatch(text, /musing1 /);
});

test('the prompt for a 1 MB session keeps to its budget, and holds the opening and the conclusion', async (t) => {
  const [{ text }] = (await digestOf(t, sessionOf(longSession()), {})).requests;
  assert.ok(text.length < 45_000, `${text.length} characters`);
  assert.ok(text.includes('Why do requests time out?') && text.includes(CONCLUSION));
});

test('the built-in summary of a 1 MB session covers its conclusion, and so does its recap', () => {
  const { paragraph, threads } = extractSummary(sessionOf(longSession()));
  assert.ok(paragraph.includes('Why do requests time out?') && paragraph.includes(CONCLUSION), paragraph);
  assert.deepEqual(threads, ['Todo: lower the resolver TTL']);
  const entry = { id: 'one', path: '', ended: '', summary: `${'Much was asked. '.repeat(30)}${paragraph}`, threads };
  assert.ok(renderRecap([entry], undefined, 1_500).text.includes(CONCLUSION));
});
