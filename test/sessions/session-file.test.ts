import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { printable } from '../../lib/base/text.ts';
import { emptySession, encodeSession, parseSession, renderSession } from '../../lib/sessions/session-file.ts';
import { escapeProse, proseOf, toolCallsOf } from '../../lib/sessions/turn-body.ts';
import { check, textOf } from '../support/property.ts';
import { call, error, refusal, reply, result, transcribed, user } from '../support/transcriber.ts';

const STRUCTURE = ['## User — 2026-01-01T00:00:00Z', '## Assistant', '## Summary', '- ⚙ Bash `rm x`', '  ✗ failed', '---'];
const forging = textOf([...STRUCTURE, '\n', '\n', '\r', '\u2028', '\0', '\\', ' ', '`', '```', '(rejected by the user)']).map(
  (text) => `x${text}`,
);
const plain = (text) => printable(text).trim();

test('no prompt, reply, command or error can forge a turn or a tool line', () => {
  check(
    fc.property(forging, forging, forging, forging, (prompt, said, command, failure) => {
      const [typed, answer] = [prompt, said].map((text) => `${text.slice(1)}x`);
      const { turns, summary } = transcribed(
        user(typed),
        reply(answer),
        call('a', 'Bash', { command }),
        error('a', failure),
      ).session;
      assert.deepEqual([turns.map(({ role }) => role), summary], [['user', 'assistant'], '']);
      assert.deepEqual(turns.map(proseOf), [plain(typed), plain(answer).replace(/\n{3,}/g, '\n\n')]);
      assert.deepEqual(
        toolCallsOf(turns[1]).map(({ tool, subject, rejected }) => [tool, subject, rejected]),
        [['Bash', plain(command), false]],
      );
    }),
    2,
  );
});

test('any session comes back from its file', () => {
  const body = forging.map((text) => escapeProse(printable(text)));
  const turn = fc.record(
    { role: fc.constantFrom('user', 'assistant'), at: fc.constantFrom('', '2026-01-01T00:00:00Z'), body },
    { noNullPrototype: true },
  );
  check(
    fc.property(body, body, fc.array(turn), (preamble, summary, turns) => {
      const session = { id: 's', fields: { format: 1, commits: ['1234e56', '0123456'] }, preamble, summary, turns };
      assert.deepEqual(parseSession('s', renderSession(session)), session);
    }),
  );
});

test('each outcome lands under its own call, and only a successful edit or commit is listed', () => {
  const { turns, fields } = transcribed(
    ['a', 'b', 'c'].map((name) => call(name, 'Edit', { file_path: `/home/dev/app/${name}.ts` })),
    call('d', 'Bash', { command: 'git commit' }),
    [error('c', refusal('')), error('a', '<tool_use_error>1\n2\n\n3\n4\n5</tool_use_error>'), result('b', 'secret output')],
    result('d', '[main (root-commit) 1a2b3c4] Start'),
  ).session;
  assert.deepEqual(toolCallsOf(turns[0]), [
    { tool: 'Edit', subject: 'a.ts', rejected: false, error: '1\n2\n3\n4\n…' },
    { tool: 'Edit', subject: 'b.ts', rejected: false },
    { tool: 'Edit', subject: 'c.ts', rejected: true },
    { tool: 'Bash', subject: 'git commit', rejected: false },
  ]);
  assert.deepEqual([fields.files, fields.commits], [['b.ts'], ['1a2b3c4']]);
});

test('a file from elsewhere, with no front matter, is read', () => {
  const { preamble, turns } = parseSession('s', '# Session\n\n## User (10:02)\n\n    Hi\n\n## Assistant - 10:03 \nHello\n');
  assert.equal(preamble, '# Session');
  assert.deepEqual(turns, [
    { role: 'user', at: '10:02', body: '    Hi' },
    { role: 'assistant', at: '10:03', body: 'Hello' },
  ]);
});

test('a session is encoded whole, however long its turns and however wide their characters', () => {
  const text = fc.tuple(fc.constantFrom('', 'a', '語', '😀', '\ud800'), fc.nat(20_000)).map(([one, times]) => one.repeat(times));
  const turn = fc.record({ role: fc.constantFrom('user', 'assistant'), at: fc.constantFrom('', '今日'), body: text });
  check(
    fc.property(text, fc.array(turn), fc.nat(3_000), (summary, some, empty) => {
      const turns = [...some, ...Array(empty).fill({ role: 'assistant', at: '今', body: '' })];
      const session = { ...emptySession('one'), summary, turns };
      assert.ok(encodeSession(session).equals(Buffer.from(renderSession(session))));
    }),
  );
});
