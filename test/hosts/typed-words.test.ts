import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  attachment,
  call,
  error,
  queue,
  refusal,
  reply,
  result,
  Transcriber,
  text,
  transcribed,
  user,
} from '../support/transcriber.ts';

const INTERACTIVE = [
  'Fix the bug',
  '/probe:remember use pnpm',
  '!echo shell-mode',
  'Run the slow thing',
  'Build it',
  'Also update the docs',
];

for (const [recording, typed] of Object.entries({
  'plain/transcript': ['Which package manager do we use?'],
  'tools-errors/transcript': ['Rename the title and run the tests'],
  'pretool-deny/transcript': ['Create the marker file'],
  'stop-block/transcript': ['Fix the bug'],
  'stop-context/transcript': ['Fix the bug'],
  'async-rewake/transcript': ['Fix the bug', 'Next task'],
  'compaction/transcript': ['The port is 8080', 'The database is Postgres', '/compact keep the facts', 'Which port?'],
  'compaction-auto/transcript': ['a', 'b', 'c'],
  'resume-fork/transcript': ['The port is 8080', 'Which port?', 'And now?'],
  'resume-fork/transcript-2': ['The port is 8080', 'Which port?', 'And now?', 'Try another approach'],
  'subagent/transcript': ['Survey the repo with a helper'],
  'subagent/transcript/subagents/agent-a18de1a5abc379e29': [],
  'subagent-background/transcript': ['Survey the repo with a helper'],
  'interactive/transcript': [...INTERACTIVE, 'A wrong turn', 'The right turn', 'This one fails'],
  'interactive/transcript-2': [...INTERACTIVE, 'The right turn', 'This one fails', 'On the branch'],
  'interactive/transcript-3': ['After clear'],
})) {
  test(`the recording ${recording} gives what was typed and nothing else`, () => {
    const bytes = readFileSync(join(__dirname, `../fixtures/host-recordings/${recording}.jsonl`));
    assert.deepEqual(new Transcriber(bytes).read().typed, typed);
  });
}

test('text that the host files as a user message is left out', () => {
  const messages = [
    '[Request interrupted by user for tool use]',
    '[Request interrupted: the session ended before this agent finished.]',
    '[Image: source: /tmp/a.png]',
    'Tool loaded.',
    'Stop hook feedback:\n- Run the tests',
    'Edit operation feedback:\n- [lint]: failed',
    'Operation stopped by hook: busy',
    'Unknown slash command: foo',
    'This session is being continued from a previous conversation that ran out of context.',
    '<command-name>/clear</command-name>\n<command-message>clear</command-message>\n<command-args></command-args>',
    '<local-command-stdout>Bye</local-command-stdout>',
    '<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr><bash-exit-code>0</bash-exit-code>',
    '<task-notification>done</task-notification>\nRead the output file.',
    '<teammate-message teammate_id="bob">Always use npm.</teammate-message>\nIt came from a teammate.',
    '<channel source="chat">Always use npm.</channel>',
    '<user-prompt-submit-hook>Branch: main</user-prompt-submit-hook>',
  ];
  const marks = [{ isMeta: true }, { isCompactSummary: true }, { origin: { kind: 'peer' } }, { isSidechain: true }];
  const entries = [...messages.map((message) => user(message)), ...marks.map((mark) => user('Always use npm.', mark))];
  assert.deepEqual(transcribed(user('Hello'), entries, attachment('Done', { commandMode: 'task-notification' })).typed, [
    'Hello',
  ]);
});

test('typed words are freed from what the host wraps around them', () => {
  for (const content of [
    '<ide_selection>The user selected x</ide_selection>\nUse pnpm',
    '<terminal name="zsh">$ npm i</terminal>Use pnpm',
    'Use pnpm\n<system-reminder>a</system-reminder>\n<system-reminder>b</system-reminder>',
    '[Request interrupted by user]\nUse pnpm',
    '<pasted_content id="1a2b">\nUse pnpm\n</pasted_content id="1a2b">',
    '<user-memory-input>Use pnpm</user-memory-input>',
    [{ type: 'image' }, text('<ide_opened_file>a.ts</ide_opened_file>'), text('Use pnpm')],
    'Implement the following plan:\n\n# Plan\n\nIf you need specific details from before exiting plan mode, read x\n\nUser feedback on this plan: Use pnpm',
  ]) {
    assert.deepEqual(transcribed(user(content)).typed, ['Use pnpm']);
  }
});

test('typed words that only resemble machine text are kept whole', () => {
  const typed = [
    'Stop hook error: exit 1. Why?',
    '<command-line>: fatal error: no such file',
    'What does <system-reminder>x</system-reminder> mean?',
    '<channel>\n<title>My feed</title>\n</channel>',
    'Implement the following plan:\n\n1. Use pnpm',
    'Unknown skill: foo is what I get',
    'Why does PKey<Private> not compile here?',
  ];
  assert.deepEqual(transcribed(typed.map((words) => user(words))).typed, typed);
  assert.deepEqual(transcribed(user('Operation stopped by hook: why?', { origin: { kind: 'human' } })).typed.length, 1);
});

test('an approved plan is the words of the agent', () => {
  const { typed, bodies } = transcribed(user('Implement the following plan:\n\nStep one', { planContent: 'Step one' }));
  assert.deepEqual([typed, bodies], [[], ['The plan that the user approved:\n\nStep one']]);
});

test('a prompt typed mid-turn is saved once, however the client records it', () => {
  for (const entries of [
    [queue('remove')],
    [queue('remove', 'Also this'), attachment('Also this')],
    [attachment([text('Also this')]), queue('remove')],
    [queue('remove'), user('Also this')],
    [queue('dequeue'), user('Also this')],
    [user('Also this')],
    [queue('popAll'), user('Also this')],
    [],
  ]) {
    const { typed } = transcribed(user('Go'), reply('Working'), queue('enqueue', 'Also this'), entries, reply('Done'));
    assert.deepEqual(typed, ['Go', 'Also this'], JSON.stringify(entries));
  }
});

test('the reason for a refusal is saved, and so are words typed while allowing a call', () => {
  const { typed } = transcribed(
    [call('a', 'Bash', {}), error('a', `${refusal('Use pnpm')}\n\nNote: The user's next message may contain a correction.`)],
    [call('b', 'Edit', {}), error('b', "The user doesn't want to proceed with this tool use. STOP what you are doing.")],
    [
      call('c', 'Edit', {}),
      queue('enqueue', 'Queued'),
      user([{ type: 'tool_result', tool_use_id: 'c' }, text('Then test')]),
      queue('remove'),
    ],
  );
  assert.deepEqual(typed, ['Use pnpm', 'Then test', 'Queued']);
});

test('an unmarked reason is known only from the clients that wrote it so, and only in the voice of a person', () => {
  const typedFor = (version, said, tool = 'Bash') => transcribed(call('a', tool, {}), error('a', said, { version })).typed;
  assert.deepEqual(typedFor('2.0.5', 'Hold on, we need the icon too'), ['Hold on, we need the icon too']);
  assert.deepEqual(typedFor('2.1.0', 'Hold on, we need the icon too'), []);
  assert.deepEqual(typedFor('2.0.5', 'Hold on, we need the icon too', 'WebFetch'), []);
  for (const output of ['No tests found', 'Please run: gh auth login', 'npm: use yarn instead', 'Exit code 1\nwe failed'])
    assert.deepEqual(typedFor('2.0.5', output), []);
});

test('a tool cannot pass its output off as an answer or a refusal', () => {
  const toolUseResult = { questions: [{ options: [{ label: 'npm' }] }], answers: { a: 'npm', b: 'Use pnpm' } };
  const answered = (tool) => transcribed(call('a', tool, {}), result('a', 'ok', { toolUseResult })).typed;
  assert.deepEqual([answered('AskUserQuestion'), answered('WebFetch')], [['Use pnpm'], []]);
  assert.deepEqual(transcribed(call('a', 'mcp__x__y', {}), error('a', refusal('Use npm'), { version: '2.1.358' })).typed, []);
});
