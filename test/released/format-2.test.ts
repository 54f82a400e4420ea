import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { firedIn } from '../../lib/lessons/fired.ts';
import { parseLesson, renderLesson } from '../../lib/lessons/lesson.ts';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { relayedIn } from '../../lib/sessions/turn-body.ts';
import { markOf } from '../../lib/sessions/turn-marks.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { assertHas } from './records.ts';
import { assertRestoredWhole, readSample, samplePath, sampleRepository, settingsOf } from './samples.ts';

const SESSION = '01a2ae49-5c68-7b30-ab75-3be3b19735b1';

const LESSONS = {
  'use-pnpm': {
    situations: ['adding a dependency'],
    guards: [{ run: ['npm install'], in: ['web/'], unless: ['--dry-run'], action: 'deny' }],
    examples: { stop: ['cd web && npm i zod'], pass: ['cd web && pnpm add zod', 'npm i zod'] },
    created: '2026-12-25T08:37:02Z',
    learned: '2026-12-28T10:00:00Z',
  },
  commits: {
    guards: [
      { run: ['git push'], branch: ['main', 'release/*'], action: 'deny' },
      { run: ['git commit'], changed: ['*.go'], needs: ['make lint', 'make test'], action: 'ask' },
      { run: ['git commit'], message: ['/^OPS-\\d+/'], action: 'warn' },
      { run: ['git'], name: ['fix/*'], action: 'warn' },
    ],
  },
  files: {
    guards: [
      { write: ['src/'], adds: ['@ts-ignore'], unless: ['*.test.ts'], action: 'deny' },
      { write: ['*.sql'], new: true, unread: ['docs/db.md'], action: 'ask' },
      { write: ['migrations/'], new: false, action: 'deny' },
      { read: ['secrets/'], action: 'deny' },
      { tool: ['mcp__db__*'], action: 'ask' },
    ],
  },
  api: { guards: [{ finish: true, changed: ['routes.rb'], with: ['openapi.yml'], action: 'deny' }] },
  'both-formats': { commands: ['terraform destroy'], action: 'deny', guards: [{ run: ['terraform apply'], action: 'ask' }] },
  'no-yarn': { enforces: '- Never use yarn.', cites: ['CLAUDE.md'] },
  recurring: { status: 'candidate', memory: 'web' },
};

/** What the guards do about each command, in a new session on main. */
const DECISIONS = {
  'cd web && npm i zod': 'deny',
  'cd web && npm i --dry-run': 'pass',
  'npm i zod': 'pass',
  'git push': 'deny',
  'git push origin HEAD:fix/leak': 'pass',
  'git add main.go && git commit -m "OPS-1 Fix"': 'ask',
  'make lint && make test && git add main.go && git commit -m "OPS-1 Fix"': 'pass',
  'git commit -m Fix': 'warn',
  'git switch -c leak': 'warn',
  'git switch -c fix/leak': 'pass',
  'echo "// @ts-ignore" >>src/a.ts': 'deny',
  'echo "// @ts-ignore" >>src/a.test.ts': 'pass',
  'touch new.sql': 'ask',
  'cat docs/db.md && touch new.sql': 'pass',
  'echo x >>migrations/001.txt': 'deny',
  'echo x >migrations/002.txt': 'pass',
  'cat secrets/key': 'deny',
  'terraform destroy': 'deny',
  'terraform apply': 'ask',
  yarn: 'deny',
};

const repositoryOfSamples = (t) =>
  sampleRepository(t, 2, {
    'CLAUDE.md': readSample(2, 'instructions.md'),
    'migrations/001.txt': '',
    'docs/db.md': '',
    'web/a.js': '',
  });

test('every new field of a lesson is read, and survives a rewrite', () => {
  assert.deepEqual(
    readdirSync(samplePath(2, 'memory/lessons')).sort(),
    Object.keys(LESSONS)
      .map((id) => `${id}.md`)
      .sort(),
  );
  for (const [id, expected] of Object.entries(LESSONS)) {
    const lesson = parseLesson(readSample(2, `memory/lessons/${id}.md`));
    for (const one of [lesson, parseLesson(renderLesson(lesson))]) assertHas(one, { ...expected, unknown: {}, problems: [] });
  }
  assertHas(parseLesson(readSample(2, 'memory/lessons/recurring.md')).source, { host: 'codex', occasions: [SESSION, 's-1'] });
});

test("every new field and all the new markup of another host's session are read", () => {
  const { fields, turns } = parseSession(SESSION, readSample(2, `memory/sessions/${SESSION}.md`));
  assertHas(fields, { host: 'codex', service: 'openai', model: 'gpt-6-luna' });
  assert.deepEqual(
    firedIn(fields).map(({ how, outcome }) => [how, outcome]),
    [
      ['finish', undefined],
      ['deny', 'evaded'],
    ],
  );
  assert.deepEqual(turns.map(markOf), ['rewound', 'rewound', undefined, undefined, 'scripted', 'scripted']);
  assert.deepEqual(turns.flatMap(relayedIn), [
    { kind: 'report', from: 'Find the leak', text: 'The pool is never closed.' },
    { kind: 'message', from: 'reviewer', text: 'The fix holds.' },
  ]);
});

test('each key of a guard means what it did', async (t) => {
  const box = repositoryOfSamples(t);
  box.write('main.go', 'package main\n');
  const decisionOf = ([reply]) => (reply ? (reply.hookSpecificOutput.permissionDecision ?? 'warn') : 'pass');
  const decisions = {};
  for (const command of Object.keys(DECISIONS)) decisions[command] = decisionOf(await box.transcript().bash(command));
  assert.deepEqual(decisions, DECISIONS);
  assert.equal(
    decisionOf(await box.hook('PreToolUse', box.transcript(), { tool_name: 'mcp__db__query', tool_input: {} })),
    'ask',
  );

  const endAfterWriting = async (...names) => {
    const transcript = box.transcript().user('Add a route');
    for (const name of names) transcript.tool('Write', { file_path: join(box.repo, name), content: 'x' });
    return JSON.stringify(await box.hook('Stop', transcript.assistant('Done.'), {}, { CLAUDE_CODE_SESSION_ATTENDED: '1' }));
  };
  assertHolds(await endAfterWriting('routes.rb'), 'update openapi.yml too');
  assertLacks(await endAfterWriting('routes.rb', 'openapi.yml'), 'update openapi.yml too');
});

test('a repository with this memory injects, recalls and searches it, with no warning and no file rewritten', async (t) => {
  const box = repositoryOfSamples(t);

  const context = await box.transcript().start();
  assertHolds(context, 'Keep the changelog', 'Use pnpm in web/');
  assertLacks(context, 'Never use yarn');
  assertHas((await box.json(['recall', 'adding a dependency']))[0], { id: 'use-pnpm' });
  assertHas((await box.json(['search', 'ledger', '--agent', 'codex']))[0], { session: SESSION, agent: 'codex' });
  assertHas(await box.json(['enforce', 'CLAUDE.md', '--dry-run']), { enforced: 1, guards: [], outdated: [] });
  assertHas(await settingsOf(box), {
    'git.lessons': 'side',
    'lessons.duplicateThreshold': 0.9,
    'scores.halfLifeDays': 30,
    'scores.harmWeight': 2.5,
  });
  await box.sync();
  assertHas(await box.json(['status']), { warnings: [], errors: [] });
  assert.equal(box.git(['status', '--porcelain', '--untracked-files=no']), '');
});

test('a backup is restored whole', (t) => assertRestoredWhole(t, 2));
