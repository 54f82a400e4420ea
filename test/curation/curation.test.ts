import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { ContextFile } from '../../lib/context/files.ts';
import { contradictedBy, curate, MAX_WAITING } from '../../lib/curation/curator.ts';
import type { Lesson } from '../../lib/lessons/lesson.ts';
import { type Evidence, recallWeight, scoreEvidence } from '../../lib/lessons/scores.ts';
import { DAY_MS, lesson } from '../support/learning.ts';

const judge = (proposal: Lesson, lessons: Lesson[] = [], files: ContextFile[] = []) => curate([proposal], { lessons, files })[0];
const agentsFile = (body: string) => ({ name: 'AGENTS.md', contract: '', body }) as ContextFile;

test('each gate refuses its kind of junk, and says why', () => {
  const junk: [string, RegExp][] = [
    [`Log in with ${['ghp', 'a1B2'.repeat(9)].join('_')}.`, /secret/],
    ['The fixtures are in /Users/teammate/app/fixtures.', /path/],
    ['Builds land in /opt/acme/out.', /path/],
    ['The SDK is in C:\\tools\\sdk.', /path/],
    ['Commit 3f9a2c1 broke the parser.', /commit/],
    ['Skip the linter for now.', /one moment/],
    ['The bug is in parser.ts:120.', /one moment/],
    ['Always write clean code.', /vague/],
    ['Be more careful.', /vague/],
  ];
  for (const [text, reason] of junk) assert.match(judge(lesson(text)).reason ?? 'let through', reason, text);
});

test('routes, relative paths and names that look like hashes pass the gates', () => {
  const texts = [
    'New endpoints go under /api/v2.',
    'Scratch files go in ./tmp/out.',
    'Sign with ed25519.',
    'The accent is #1a2b3c4d.',
  ];
  for (const text of texts) assert.equal(judge(lesson(text)).outcome, 'candidate', text);
});

test('a session has a quota for each kind, and another kind or session has its own', () => {
  const from = (session: string, kind, name: string) => lesson(`Document ${name}.`, { kind, source: { session } });
  const rules = ['flags', 'routes', 'tables', 'events', 'queues', 'metrics'].map((name) => from('one', 'rule', name));
  const verdicts = curate([...rules, from('one', 'fact', 'alerts'), from('two', 'rule', 'roles')], { lessons: [], files: [] });
  assert.deepEqual(
    verdicts.flatMap(({ outcome, lesson }) => (outcome === 'candidate' ? [] : lesson.text)),
    ['Document metrics.'],
  );
});

test('no more than fifty candidates wait', () => {
  const waiting = Array.from({ length: MAX_WAITING }, (_, n) => lesson(`Service s${n} owns t${n}.`, { status: 'candidate' }));
  assert.match(judge(lesson('Pin chart versions.'), waiting).reason, /^50 candidates are waiting/);
  assert.equal(judge(lesson('Pin chart versions.'), waiting.slice(1)).outcome, 'candidate');
});

test('a near-duplicate is known as the original, and a related lesson is not', () => {
  const original = lesson('Run database migrations through flyway before starting the local server.');
  assert.equal(
    judge(lesson('Always run the database migration through Flyway before you start a local server!'), [original]).as,
    original.id,
  );
  assert.equal(
    judge(lesson('Run database seeds through make after starting the local server.'), [original]).outcome,
    'candidate',
  );
});

test("a context file's line makes a proposal known, or flags it as a contradiction", () => {
  const files = [agentsFile('- Use Jest.\n- Pin chart versions.\n')];
  assert.equal(judge(lesson('Always pin chart versions.'), [], files).as, 'a line of AGENTS.md');
  assert.match(judge(lesson('We moved to Vitest.'), [], files).lesson.reason, /contradicts a line of AGENTS\.md/);
});

test('a contradiction is no duplicate, and names what it would replace', () => {
  const pairs = [
    ['Use tabs', "don't use tabs"],
    ["Don't use tabs", 'Use tabs'],
    ['Use tabs for indentation.', 'Indent with spaces.'],
    ['Use Jest', 'we moved to Vitest'],
    ['Use Jest for unit tests.', 'We switched from Jest to Vitest last week, it is faster.'],
    ['Run tests with Jest.', 'Use Vitest for tests.'],
    ["Use pnpm, never npm: the lockfile is pnpm's.", 'Use npm.'],
    ['Use lodash.', 'Use ramda instead of lodash.'],
    ['Always squash commits on merge.', 'Never squash commits on merge.'],
  ];
  for (const [older, newer] of pairs) {
    const verdict = judge(lesson(newer), [lesson(older)]);
    assert.deepEqual([verdict.outcome, verdict.lesson.supersedes], ['candidate', [lesson(older).id]], newer);
  }
});

test('an exception, a condition or a mere mention contradicts nothing', () => {
  const pairs = [
    ['Use Jest in the app.', 'Use Vitest in the libraries.'],
    ['Use pnpm, never npm.', 'Use npm to publish.'],
    ['Use pnpm.', 'The npm registry token is in the vault.'],
    ['The npm registry token is in the vault.', 'Use pnpm, never npm.'],
    ['Use npm.', 'Never run npm publish.'],
    ['Run tests before you push.', 'Never push without running tests.'],
    ['Commit the updated lockfile.', "Don't forget to commit the updated lockfile."],
    ['Use lodash.', 'Never import lodash in workers.'],
  ];
  for (const [older, newer] of pairs) assert.deepEqual(contradictedBy(newer, [lesson(older)]), [], newer);
});

test('a rejected lesson does not return in other words, but its opposite may come', () => {
  const rejected = [lesson('Squash feature branches on merge.', { status: 'rejected' })];
  assert.match(judge(lesson('Always squash the feature branch when merging upstream.'), rejected).reason, /rejected before/);
  assert.equal(judge(lesson('Never squash feature branches on merge.'), rejected).outcome, 'candidate');
});

test('a replaced lesson returns if it is said anew, and not if its message is read again', () => {
  const jest = (session: string) => lesson('Use Jest.', { source: { session, quote: 'use Jest' } });
  const lessons = [{ ...jest('one'), status: 'archived' as const }, lesson('We moved to Vitest.')];
  assert.equal(judge(jest('one'), lessons).outcome, 'known');
  assert.equal(judge(jest('two'), lessons).outcome, 'candidate');
});

const NOW = Date.UTC(2030, 0, 1);
const seen = (occasion: number, verdict: Evidence['verdict'], more = {}): Evidence => ({
  lesson: 'x',
  occasion: `s${occasion}`,
  verdict,
  at: NOW,
  byUser: false,
  ...more,
});
const times = (amount: number, verdict: Evidence['verdict']) => Array.from({ length: amount }, (_, n) => seen(n, verdict));
const USUAL = { 'scores.halfLifeDays': 90, 'scores.harmWeight': 4 };
const scoreOf = (...evidence: Evidence[]) => scoreEvidence(evidence, NOW, USUAL).get('x');

test('evidence halves in ninety days, and harm weighs four times', () => {
  assert.equal(scoreOf(seen(1, 'helpful', { at: NOW - 90 * DAY_MS })).score, 0.5);
  assert.equal(scoreOf(seen(1, 'helpful'), seen(2, 'harmful')).score, -3);
});

test("a session counts once: the user's word stands, and otherwise harm", () => {
  assert.equal(scoreOf(seen(1, 'helpful'), seen(1, 'helpful')).score, 1);
  assert.equal(scoreOf(seen(1, 'harmful'), seen(1, 'helpful')).score, -4);
  assert.equal(scoreOf(seen(1, 'helpful', { byUser: true }), seen(1, 'harmful')).score, 1);
});

test('maturity follows the evidence, and steers recall', () => {
  const histories = [times(2, 'harmful'), times(1, 'helpful'), times(2, 'helpful'), times(5, 'helpful')];
  assert.deepEqual(
    histories.map((history) => scoreOf(...history).maturity),
    ['deprecated', 'candidate', 'established', 'proven'],
  );
  const weights = (scope: Lesson['scope']) =>
    histories.map((history) => recallWeight({ ...lesson('x'), id: 'x', scope }, scoreEvidence(history, NOW, USUAL)));
  assert.deepEqual(weights('personal'), [0, 1.1, 1.2, 1.5]);
  assert.equal(weights('team')[0], 0.5);
});

test('a rule about code that is spelled like a stop word is not vague', () => {
  for (const text of ['Never use `any`.', 'Avoid `this`.']) assert.equal(judge(lesson(text)).outcome, 'candidate', text);
});

test('a narrower rule is an exception to a general one, and does not replace it', () => {
  const replaces = (older: string, newer: string) => contradictedBy(newer, [lesson(older, { status: 'active' })]).length > 0;
  assert.ok(!replaces('Use pnpm, never npm.', 'Use bun for scripts.'));
  assert.ok(!replaces('Mock the network in tests.', 'Never mock the network in e2e tests.'));
  assert.ok(!replaces('Run the tests before pushing.', "Don't run the slow tests before pushing."));
  assert.ok(replaces('Mock the network in tests.', 'Never mock the network in tests.'));
  assert.ok(replaces('Mock the network in tests.', 'Never mock the network in tests again.'));
  assert.ok(replaces('Commit the lock file.', 'Do not commit the lock file ever again.'));
  assert.ok(replaces('Use npm for scripts.', 'Use pnpm for everything.'));
  assert.ok(replaces('Mock the network in e2e tests.', 'Never mock the network in tests.'));
});
