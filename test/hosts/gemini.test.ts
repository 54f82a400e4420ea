import assert from 'node:assert/strict';
import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';
import { Transcriber } from '../support/transcriber.ts';

// What takes too long to bring about in the client. The rest is in test/conformance.

const EVENTS = { prompt: 'BeforeAgent', 'tool-use': 'BeforeTool', 'tool-failure': 'AfterTool' };
const ENVELOPE = '<persistent-memory part="1"';
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

test('after a compression in mid-turn the envelope comes with a result that can carry it, and again with the next prompt', async (t) => {
  const box = (await memory(t)).useScripts();
  const chat = join(box.dir, 'chat.jsonl');
  box.write(chat, lines({ sessionId: 'one', projectHash: 'p' }));
  const fire = async (event, fields) => {
    const payload = { session_id: 'one', transcript_path: chat, cwd: box.repo, hook_event_name: EVENTS[event], ...fields };
    const printed = await box.ok(['hook', 'gemini', event], { input: JSON.stringify(payload) });
    return printed && JSON.parse(printed).hookSpecificOutput.additionalContext;
  };
  const call = { tool_name: 'run_shell_command', tool_input: { command: 'ls' } };
  const prompt = async (id) => {
    const context = await fire('prompt', { prompt: 'Go on' });
    const added = { text: `<hook_context>${context.replaceAll('<', '&lt;')}</hook_context>` };
    appendFileSync(chat, lines({ id, type: 'user', content: [{ text: 'Go on' }, added] }));
    return context;
  };
  assertHolds(await prompt('a'), ENVELOPE);
  assertLacks(await prompt('b'), ENVELOPE);

  appendFileSync(chat, lines({ $set: { sessionId: 'one' } }));
  utimesSync(join(box.cache, 'look-again/one'), 0, 0);
  assert.equal(await fire('tool-use', call), '');
  assert.equal(await fire('tool-failure', { ...call, tool_response: { error: { message: 'No shell' } } }), '');
  assertHolds(await fire('tool-failure', { ...call, tool_response: { llmContent: 'Output: a' } }), ENVELOPE);
  assert.equal(await fire('tool-failure', { ...call, tool_response: { llmContent: 'Output: a' } }), '');
  assertHolds(await prompt('c'), ENVELOPE);
  assertLacks(await prompt('d'), ENVELOPE);
});

test("a hint that steers a turn is the user's, and what the client says in the user's name is not", () => {
  const user = (...content) => ({ id: 'any', type: 'user', timestamp: '2026-01-01T00:00:00Z', content });
  const result = { functionResponse: { id: 'call' } };
  const chat = lines(
    user({ text: 'Fix it' }),
    user({ text: 'I ran the following shell command:\n```sh\nls\n```' }),
    user({ text: "Here is the user's editor context as a JSON object." }),
    { ...user({ text: 'Please continue.' }), displayContent: [result] },
    user({ text: 'User steering update:\n<user_input>\nskip the docs\n</user_input>\nInternal instruction: plan.' }, result),
    user({ text: 'Fix it' }),
  );
  assert.deepEqual(new Transcriber(chat, 'gemini').read().typed, ['Fix it', 'skip the docs', 'Fix it']);
});
