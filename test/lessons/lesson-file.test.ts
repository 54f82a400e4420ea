import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ACTIONS, KINDS, newLesson, parseLesson, renderLesson, STATUSES, TRIGGER_LISTS } from '../../lib/lessons/lesson.ts';
import { check, textOf } from '../support/property.ts';

const lessonWith = (typed) => parseLesson(`---\n${typed}\n---\nUse pnpm.\n`);

for (const [typed, meant] of [
  ['commands: npm install', ['npm install']],
  ['commands: npm install, npm i', ['npm install', 'npm i']],
  ['commands: "npm install", "npm i"', ['npm install', 'npm i']],
  ['commands: cut -d, -f1,2', ['cut -d, -f1,2']],
  ['commands: npm install # use pnpm', ['npm install']],
  ['commands: gh issue close #12', ['gh issue close #12']],
  ['commands: [“npm install”, `npm i`]', ['npm install', 'npm i']],
  ['commands: [\n  "npm install", # long\n  "npm i",\n]', ['npm install', 'npm i']],
  ['commands:\n- git commit -m "wip: x"\n- rm -rf *', ['git commit -m "wip: x"', 'rm -rf *']],
  ['commands: |\n  npm install\n  npm i', ['npm install', 'npm i']],
  ['unless: --dry-run', ['--dry-run']],
  ['paths: *.ts, *.{js,jsx}', ['*.ts', '*.{js,jsx}']],
  ['paths: [**/*.lock, !keep.lock, app/[id]/*]', ['**/*.lock', '!keep.lock', 'app/[id]/*']],
  ['tools: Edit,Write', ['Edit', 'Write']],
  ['content: &mut self', ['&mut self']],
  ['content: #include <stdio.h>', ['#include <stdio.h>']],
  ['content: {{secret}}', ['{{secret}}']],
  ['content: "/\\bany\\b/"', ['/\\bany\\b/']],
  ['content: [/a{1,3}/, console.log(, debugger]', ['/a{1,3}/', 'console.log(', 'debugger']],
  ['errors:\n  - Error: ENOENT, no such file', ['Error: ENOENT, no such file']],
  ['errors: [Error: ENOENT, 0755, 1.10, 12:30]', ['Error: ENOENT', '0755', '1.10', '12:30']],
  ["keywords: [don't, won't]", ["don't", "won't"]],
  ['keywords:', []],
  ['commands: npm\u00a0install', ['npm install']],
  ['kind: ｆａｃｔ.', 'fact'],
  ['action: Deny #strict', 'deny'],
  ['status: disabled            # candidate | active', 'disabled'],
  ['target: [AGENTS.md]', 'AGENTS.md'],
  ['reason: broke the build in PR #41: twice', 'broke the build in PR #41: twice'],
]) {
  test(`the field ${JSON.stringify(typed)} is read as it was meant`, () => {
    const lesson = lessonWith(typed);
    assert.deepEqual([lesson[typed.split(':')[0]], lesson.problems], [meant, []]);
  });
}

test('a file with one sentence is an active lesson', () => {
  const { text, status, problems } = parseLesson('Note: use pnpm.\n');
  assert.deepEqual([text, status, problems], ['Note: use pnpm.', 'active', []]);
});

test('a status that is not known switches the lesson off and says so', () => {
  for (const typed of ['status: off', 'status: [active, disabled]']) {
    assert.equal(lessonWith(typed).status, 'disabled');
    assert.match(lessonWith(typed).problems[0], /is read as disabled/);
  }
});

test('front matter under a title or inside a code fence is named, not passed over', () => {
  for (const above of ['# My lesson\n\n', '```markdown\n', '---\n']) {
    assert.match(parseLesson(`${above}---\naction: deny\n---\nUse pnpm.\n`).problems[0], /remove what stands above it/);
  }
});

test('unknown fields survive a rewrite', () => {
  const rewritten = renderLesson(lessonWith('owner: {team: web, seats: 3}\nsource: a blog post'));
  assert.deepEqual(parseLesson(rewritten).unknown, { owner: { team: 'web', seats: 3 }, source: 'a blog post' });
});

test('any lesson comes back from its file', () => {
  const text = textOf([...'#:"\'`[]{},\\\n\b &*!|>-“”', ' # ', '---', 'null', '0755', 'npm', '\\b', '2026-12-25T08:40:00Z'])
    .map((typed) => typed.trim())
    .filter(Boolean);
  const lists = Object.fromEntries(
    [...TRIGGER_LISTS, 'keywords', 'cites'].map((name) => [name, fc.array(text, { maxLength: 3 })]),
  );
  const source = fc.record({ session: fc.uuid(), message: text, by: text, author: text, quote: text }, { noNullPrototype: true });
  const choices = { kind: fc.constantFrom(...KINDS), status: fc.constantFrom(...STATUSES), action: fc.constantFrom(...ACTIONS) };
  check(
    fc.property(fc.record({ ...lists, ...choices, text, reason: text, source, created: text }), (content) => {
      const lesson = newLesson(content);
      assert.deepEqual(parseLesson(renderLesson(lesson)), { ...lesson, problems: [] });
    }),
    3,
  );
});

test('no-break spaces, as a paste from a web page leaves, do not hide who taught a lesson', () => {
  assert.equal(lessonWith('source: {by: user, author: Dev}'.replaceAll(' ', '\u00a0')).source.author, 'Dev');
});
