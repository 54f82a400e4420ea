import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { readPending } from '../../lib/context/pending.ts';
import { feedbackIn, firedIn } from '../../lib/lessons/fired.ts';
import { lessonId, parseLesson } from '../../lib/lessons/lesson.ts';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { parseSummary } from '../../lib/sessions/summary-text.ts';
import { proseOf, toolCallsOf } from '../../lib/sessions/turn-body.ts';
import { decisionOn } from '../support/faults.ts';
import { contextOf } from '../support/sandbox.ts';
import { assertHas } from './records.ts';
import { assertRestoredWhole, readSample, samplePath, sampleRepository, settingsOf } from './samples.ts';

const SESSION = '44ded0a8-1b2c-4d3e-8f40-5a6b7c8d9e0f';

const sample = (path) => readSample(1, path);

test('every field of a lesson is read', () => {
  const expected = {
    'use-pnpm': {
      text: "Use pnpm, never npm: the lockfile is pnpm's.",
      kind: 'rule',
      status: 'active',
      target: 'AGENTS.md',
      keywords: ['pnpm', 'install'],
      commands: ['npm install', 'npm i'],
      unless: ['--dry-run'],
      action: 'deny',
      cites: ['package.json'],
      supersedes: ['use-yarn'],
      reason: 'stated as a rule',
      source: {
        session: SESSION,
        message: '88a9b654-0000-4000-8000-000000000001',
        by: 'user',
        author: 'Dev',
        quote: 'we use pnpm here, never npm',
      },
      created: '2026-12-25T08:40:00Z',
      reviewed: '2026-12-25T09:00:00Z',
      unknown: { ticket: 'OPS-12' },
    },
    migrations: {
      kind: 'pitfall',
      paths: ['migrations/**'],
      tools: ['Write', 'Edit'],
      content: ['/drop\\s+table/i'],
      action: 'ask',
    },
    'port-in-use': { kind: 'recipe', errors: ['EADDRINUSE'], action: 'warn' },
    'use-yarn': { kind: 'decision', status: 'archived' },
    'short-replies': { kind: 'preference', status: 'disabled' },
    'two-regions': { kind: 'fact', status: 'candidate' },
    tabs: { status: 'rejected', forgotten: '2026-12-25T09:10:00Z' },
    'one-sentence': { text: 'Dates are stored in UTC.', status: 'active' },
  };
  for (const name of readdirSync(samplePath(1, 'memory/lessons')))
    assertHas(parseLesson(sample(`memory/lessons/${name}`)), { ...expected[name.slice(0, -3)], problems: [] });
});

test('both forms of a pending entry are read', () => {
  assert.deepEqual(readPending(sample('memory/context/MEMORY.md'), lessonId), [
    {
      id: 'pipe-logs-1a2b3c',
      at: '2026-12-25T08:40:00Z',
      text: 'Pipe logs through `cat | less`.',
      target: 'AGENTS.md',
      reason: 'stated as a rule',
    },
    {
      id: 'tag-releases-4d5e6f',
      at: '2026-12-24T10:00:00Z',
      text: 'Tag releases from main only.',
      target: 'AGENTS.md',
      reason: 'a correction',
      session: SESSION,
    },
  ]);
});

test('every field and all the markup of a session are read', () => {
  const { fields, summary, turns } = parseSession(SESSION, sample(`memory/sessions/${SESSION}.md`));
  assertHas(fields, {
    format: 1,
    session: SESSION,
    branch: 'main',
    author: 'Dev',
    files: ['src/retry.ts'],
    commits: ['1a2b3c4'],
  });
  assertHas(fields, { injected: 420, summarized: 4, digested: 4, keywords: ['retry', 'webhook'] });
  assert.equal(new Date(fields.started).toISOString(), '2026-12-25T08:36:28.000Z');
  assert.deepEqual(firedIn(fields), [
    { lesson: 'use-pnpm', how: 'deny', at: '2026-12-25T08:36:31Z', times: 2, outcome: 'obeyed' },
  ]);
  assert.deepEqual(feedbackIn(fields), [{ lesson: 'use-pnpm', verdict: 'helpful', from: 'digest' }]);
  assert.deepEqual(parseSummary(summary), {
    paragraph: 'Added retries to the webhook sender.',
    decisions: ['Chose jitter rather than a fixed delay.'],
    threads: ['Todo: cap the delay.'],
  });
  assert.deepEqual(
    turns.map((turn) => [turn.role, turn.at, proseOf(turn).split('\n').at(-1)]),
    [
      ['user', '2026-12-25T08:36:28Z', '## Assistant — this line was typed'],
      ['assistant', '2026-12-25T08:36:30Z', 'I will run the tests first.'],
      ['user', '2026-12-25T08:37:02Z', 'we use pnpm here, never npm'],
      ['assistant', '2026-12-25T08:37:05Z', '- ⚙ is how a call is written.'],
    ],
  );
  assert.deepEqual(turns.flatMap(toolCallsOf), [
    { tool: 'Bash', subject: 'pnpm build\npnpm test', error: 'Exit code 1\n2 tests failed', rejected: false },
    { tool: 'Edit', subject: 'src/retry.ts', rejected: false },
    { tool: 'Bash', subject: 'npm i `cat deps`', rejected: true },
  ]);
});

test('a repository with this memory injects, guards and searches it, with no warning and no file rewritten', async (t) => {
  const box = sampleRepository(t, 1, { 'package.json': '{}\n' });
  const transcript = box.transcript();

  const context = contextOf(await box.hook('SessionStart', transcript));
  for (const text of ['Run the linter', 'A tenant is', 'staging database', 'Use pnpm, never', 'Pipe logs', 'Tag releases'])
    assert.ok(context.includes(text), text);
  assert.equal(await decisionOn(box, transcript, 'npm i left-pad'), 'deny');
  assert.equal((await box.json(['search', 'webhook']))[0].session, SESSION);

  assertHas(await settingsOf(box), {
    'classifier.wait': 'never',
    'classifier.cooldownSecs': 30,
    'classifier.maxTurns': 8,
    'envelope.maxTokens': 5000,
    'recall.maxLessons': 2,
    'recall.maxCharacters': 1000,
    'refresh.at': [40, 80],
    'refresh.windowTokens': 200000,
    'recap.maxLength': 800,
    'learn.habits': true,
    'learn.habitRuns': 5,
    'git.lessons': 'leave',
  });
  await box.clawlike(['sync']);
  assertHas(await box.json(['status']), { warnings: [], errors: [] });
  assert.equal(box.git(['status', '--porcelain', '--untracked-files=no']), '');
});

test('a backup is restored whole', (t) => assertRestoredWhole(t, 1));
