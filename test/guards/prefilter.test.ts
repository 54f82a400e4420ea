import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { findProject } from '../../lib/context/find-project.ts';
import { readCall } from '../../lib/guards/call.ts';
import { findGuards } from '../../lib/guards/find-guards.ts';
import { situationIn } from '../../lib/guards/in-project.ts';
import { firing } from '../../lib/guards/match.ts';
import { useOfInput } from '../../lib/hosts/common/tool-input.ts';
import { newLesson, renderLesson } from '../../lib/lessons/lesson.ts';
import { loadIndex } from '../../lib/recall/load-index.ts';
import { check } from '../support/property.ts';
import { memory } from '../support/sandbox.ts';

const some = (...values) => fc.constantFrom(...values);
const few = (...values) => fc.subarray(values, { maxLength: Math.min(2, values.length) });

const guard = fc.oneof(
  fc.record({
    commands: few(
      'npm',
      'git push --force',
      'rm -rf',
      './run.sh',
      'g* pu*',
      '/^git +(push|pull)/',
      '/colou?r|npm/',
      '/NPM/i',
      'größe',
      'echo "a b"',
    ),
    unless: few('--dry-run'),
  }),
  fc.record({
    paths: few('*.lock', 'src/gen/', '/a b/x.ts', '[ab].lock', '项目/**', 'web/**'),
    tools: few('Read', 'bash', 'mcp__db', 'Grep'),
  }),
  fc.record({ content: few('TODO(x)', 'a*z', '/drop +table/'), tools: few('Bash', 'mcp__*', '/^Wr/') }),
  fc.record({
    guards: few(
      ...[
        'npm install',
        'npm test',
        'yarn install',
        'git push -f',
        '--no-verify',
        'pip install',
        'rm --recursive',
        'HUSKY=0',
      ].map((run) => ({ run: [run] })),
      { run: ['git'], name: ['kim/*'] },
      { write: ['src/gen/x.ts'] },
      { write: ['*.lock'] },
      { write: ['**'], adds: ['/todo/i'] },
      { read: ['*.lock'] },
      { read: ['web/**'] },
    ),
  }),
);

/** The ways in which the shell lets one word be written. */
const SPELLINGS = [
  (word) => word,
  (word) => `"${word}"`,
  (word) => `${word[0]}''${word.slice(1)}`,
  (word) => `${word[0]}$""${word.slice(1)}`,
  (word) => `${word[0]}\\${word.slice(1)}`,
  (word) => `${word.slice(0, 2)}\\\n${word.slice(2)}`,
  (word) => `$'\\x${word.charCodeAt(0).toString(16)}'${word.slice(1)}`,
];
const WRAPPINGS = [
  (line) => line,
  (line) => `cd x &&\n${line}`,
  (line) => `ls\n${line}`,
  (line) => `if true; then\n\t${line}\nfi`,
  (line) => `sudo ${line}`,
  (line) => `${line} > ../src/gen/x.ts`,
  (line) => `bash -c '${line.replaceAll("'", `'\\''`)}'`,
  (line) => `echo "${'long '.repeat(900)}" && ${line}`,
];
const WORDS = [
  ['npm', 'i'],
  ['git', 'push', '--force'],
  ['rm', '-fr', 'x'],
  ['./run.sh'],
  ['echo', 'color'],
  ['größe'],
  ['cat', 'a.lock'],
  ['psql', 'drop', 'table'],
  ['ls'],
  ['npm', 't'],
  ['yarn'],
  ['git', 'commit', '-n'],
  ['git', 'push', '+main'],
  ['git', 'switch', '-cx'],
  ['pip3', 'install'],
  ['env', 'HUSKY=0', 'make'],
  ['rm', '-r', '../src'],
  ['tee', 'b.lock'],
  ['patch', 'b.lock'],
  ['install', 'x', 'b.lock'],
  ['find', '../src', '-delete'],
  ['sed', '-i', 's/a/Todo/', 'x'],
];

const command = fc
  .tuple(some(...WORDS), fc.array(some(...SPELLINGS), { minLength: 4, maxLength: 4 }), some(...WRAPPINGS))
  .map(([words, spellings, wrap]) => ({
    tool: 'Bash',
    input: { command: wrap(words.map((word, n) => spellings[n](word)).join(' ')) },
  }));
const other = fc
  .tuple(
    some('Write', 'Read', 'Grep', 'mcp__db__run'),
    some('a.lock', '../src/gen/x.ts', '../a b/x.ts', '../项目/y', 'x'),
    some('', 'TODO(x)', 'a\nz', 'drop  table'),
  )
  .map(([tool, file_path, content]) => ({ tool, input: { file_path, content } }));
const ENCODINGS = [
  (payload) => JSON.stringify(payload),
  (payload) =>
    JSON.stringify(payload, null, 1).replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  (payload) => JSON.stringify(Object.fromEntries(Object.entries(payload).reverse())),
];

test('the shell never drops a call that the full matcher would catch, and does drop others', async (t) => {
  const box = await memory(t);
  const cwd = join(box.repo, 'web');
  mkdirSync(cwd);
  box.write(join(box.bin, 'spy'), '#!/bin/sh\ncat >/dev/null; echo reached\n');
  chmodSync(join(box.bin, 'spy'), 0o755);
  const project = await box.call(() => findProject(cwd));
  const seen = { runs: 0, caught: 0, dropped: 0 };

  const calls = fc.array(fc.tuple(fc.oneof(command, other), some(...ENCODINGS)), { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(fc.array(guard, { minLength: 1, maxLength: 3 }), calls, async (guards, tries) => {
    const lessons = guards.map((triggers) => newLesson({ text: 'No.', ...triggers }));
    rmSync(project.lessons, { recursive: true, force: true });
    for (const [n, lesson] of lessons.entries()) box.write(join(project.lessons, `${n}.md`), renderLesson(lesson));
    // An old bash compares whole seconds.
    const past = new Date(Date.now() - 2_000);
    for (const folder of [project.lessons, dirname(project.lessons)]) utimesSync(folder, past, past);
    const index = await box.call(() => loadIndex(project, 'full'));
    for (const [{ tool, input }, encode] of tries) {
      const call = readCall(useOfInput(tool, input), cwd, [box.repo]);
      const caught = lessons.filter((lesson) => firing(lesson, call, situationIn(project)) !== undefined).length;
      assert.equal(findGuards(index, [call], situationIn(project)).length, caught, 'the index missed a guard');
      const payload = encode({ session_id: 's', cwd, hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input });
      const options = { cwd, input: payload, env: { CLAWLIKE_NODE: join(box.bin, 'spy') } };
      const { stdout } = await box.run(
        seen.runs++ % 4 === 0 ? 'bash' : 'sh',
        [join(box.package, 'hooks/pre-tool-use.sh')],
        options,
      );
      assert.ok(caught === 0 || stdout !== '', `the shell dropped ${payload}`);
      seen.caught += Math.min(1, caught);
      seen.dropped += Number(stdout === '');
    }
  });
  await check(property, 0.6);
  assert.ok(seen.caught > 20 && seen.dropped > 20, JSON.stringify(seen));
});
