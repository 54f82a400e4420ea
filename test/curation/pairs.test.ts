import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contradicts, DUPLICATE, meaningOf, similarity } from '../../lib/curation/meaning.ts';
import { eachOverlap, findPairs } from '../../lib/curation/pairs.ts';
import { firesOn, knowsErrorOf, pastCalls } from '../../lib/guards/history/replay.ts';
import { replayer } from '../../lib/guards/history/replay-many.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { renderCall } from '../../lib/sessions/turn-body.ts';

test('the texts found to repeat or contradict are those that comparing every pair finds', () => {
  const subjects = ['pnpm', 'npm', 'jest', 'vitest', 'feature flags', 'the staging database'];
  const scopes = ['', ' in the app', ' for libraries', ' in the billing app'];
  const texts = ['Use', 'Never use', 'Always use'].flatMap((verb) =>
    subjects.flatMap((it) => scopes.map((at) => `${verb} ${it}${at}.`)),
  );
  const meanings = texts.map(meaningOf);
  const laterOnes = (holds) =>
    texts.flatMap((_, later) => (meanings.slice(0, later).some((one) => holds(one, meanings[later])) ? later : []));
  const laters = (pairs) => pairs.map(([, later]) => later).sort((a, b) => a - b);

  const { duplicates, contradictions, partial } = findPairs(texts);

  assert.ok(duplicates.length > 10 && contradictions.length > 10 && !partial);
  assert.deepEqual(laters(contradictions), laterOnes(contradicts));
  assert.deepEqual(
    laters(duplicates),
    laterOnes((a, b) => similarity(a, b) >= DUPLICATE && !contradicts(a, b)),
  );
});

test('among 10,000 texts from one template, a planted repeat and a planted contradiction are found', () => {
  const texts = Array.from({ length: 10_000 }, (_, n) => `Restart worker${n} after changing queue${n % 500}.`);
  texts.push(texts[7], 'Never restart worker9 after changing queue9.');
  const { duplicates, contradictions } = findPairs(texts);
  assert.deepEqual({ duplicates, contradictions }, { duplicates: [[7, 10_000]], contradictions: [[9, 10_001]] });
});

test('identical sets cost a bounded number of visits each, and the result says that it is partial', () => {
  let visits = 0;
  const complete = eachOverlap(Array(2_000).fill(['a', 'b', 'c']), 0.75, () => visits++);
  assert.equal(complete, false);
  assert.ok(visits <= 2_000 * 64);
});

test('replaying by literals catches exactly the calls that trying each one does', () => {
  const body = [
    ...['npm install', 'cd web && n""pm i', '/usr/bin/npm test', 'rm -rf dist', 'cat .env'].map((line) =>
      renderCall('Bash', line),
    ),
    `${renderCall('Bash', 'make')}\n  ✗ EADDRINUSE: port 80`,
    renderCall('Edit', 'db/migrations/1.sql'),
    renderCall('mcp__github__merge', ''),
  ].join('\n');
  const calls = pastCalls({ id: 's', turns: [{ role: 'assistant', at: '', body }] }, '/project');
  const replay = replayer(calls);
  for (const triggers of [
    { commands: ['npm'], unless: ['test'] },
    { commands: ['rm -fr'] },
    { commands: ['/^(cat|less) .*env/'] },
    { paths: ['migrat*/'] },
    { paths: ['.env'], tools: ['Bash'] },
    { tools: ['mcp__github'] },
    { errors: ['eaddrinuse'] },
  ]) {
    const lesson = newLesson({ text: 'x', ...triggers });
    const expected = calls.filter((call) => (triggers.errors ? knowsErrorOf(lesson, call) : firesOn(lesson, call)));
    assert.ok(expected.length > 0, JSON.stringify(triggers));
    assert.deepEqual(new Set(replay(lesson)), new Set(expected), JSON.stringify(triggers));
  }
});
