import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findBareContext } from '../../lib/hosts/gemini/bare-context.ts';
import { hostAccess, hostOf } from '../../lib/hosts/registry.ts';
import { shortSessionId } from '../../lib/sessions/session-ref.ts';
import { Transcriber } from '../support/transcriber.ts';

const pathOf = (recording) => join(__dirname, `../fixtures/agent-recordings/${recording}/transcript.jsonl`);
const { transcripts } = hostAccess();

/** What was typed, and each call's tool and outcome. */
const RECORDINGS = {
  'gemini/tools': [['Run the check and fix the port.'], 'Bash failed, Edit failed, Edit ok, Write ok'],
  'gemini/denied': [['Clean up and regenerate.'], 'Bash failed, Write failed'],
  'gemini/resume': [['Use pnpm here, never npm.', 'again'], ''],
  'gemini/interactive': [
    ['first typed', 'second typed', '/mem:remember use pnpm', 'look at @a.txt please', 'after compress'],
    'Bash ok, Bash ok',
  ],
  'codex/tools': [['start the database and take notes'], 'Bash ok, Bash failed, Write ok, Edit ok, Edit failed'],
  'codex/denied': [['add left-pad'], 'Bash failed, Write failed'],
  'codex/stop-block': [['say hi'], ''],
  'copilot/tools': [['start the database and take notes'], 'Bash ok, Bash failed, Write ok, Edit ok, Edit failed'],
  'copilot/tools-create-edit': [['start the database and take notes'], 'Bash failed, Write ok, Edit ok, Edit failed'],
  'copilot/denied': [['add left-pad'], 'Bash failed, Write failed'],
  'copilot/stop-block': [['say hi'], ''],
};

for (const [recording, expected] of Object.entries(RECORDINGS)) {
  test(`the recording ${recording} gives what was typed and done, however the reading is split up`, () => {
    const [host] = recording.split('/');
    const session = transcripts.describe(pathOf(recording));
    const events = [...transcripts.read(session).events((text) => text)];
    const outcomeOf = (call) => events.find(({ type, id }) => type === 'result' && id === call.id).outcome;
    const calls = events.filter(({ type }) => type === 'call').map((call) => `${call.tool} ${outcomeOf(call)}`);
    const text = readFileSync(pathOf(recording), 'utf8');
    const whole = new Transcriber(text, host).read();
    assert.deepEqual([session.host, whole.typed, calls.join(', ')], [host, ...expected]);

    // A compression's lines are written at once.
    const pieces = new Transcriber('', host);
    for (const piece of text.split(/(?<=\n)(?=\{"\$set":\{"lastUpdated)|(?<=\n)(?=\{"(?:type|timestamp)")/))
      pieces.append(piece).read();
    assert.equal(pieces.file, whole.file);
  });
}

test('a guard sees the calls that the session records, by the same names', () => {
  for (const [recording, [, calls]] of Object.entries(RECORDINGS).filter(([name]) => !name.startsWith('gemini'))) {
    const hooks = readFileSync(join(pathOf(recording), '../hooks.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const uses = hooks
      .filter(({ event }) => event === 'PreToolUse')
      .flatMap(({ input }) => hostOf(recording.split('/')[0]).decode('tool-use', input, {}).uses);
    assert.equal(uses.map(({ name }) => name).join(', '), calls.replace(/ (?:ok|failed)/g, ''), recording);
    assert.ok(
      uses.every(({ command, paths, content }) => (command || paths[0]) && content),
      recording,
    );
  }
});

test("Gemini's context is bare until a prompt holds the envelope, and again once that prompt has gone", () => {
  const prompt = (id, context = '') => ({
    id,
    type: 'user',
    content: [{ text: 'Go' }, { text: `<hook_context>${context}</hook_context>` }],
  });
  const held = [prompt('a'), prompt('b', '&lt;persistent-memory part="1"'), prompt('c')];
  const startAfter = (...entries) =>
    findBareContext(new Transcriber(entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')).path)?.start;

  assert.deepEqual([startAfter(), startAfter(prompt('a')), startAfter(...held)], ['new', 'new', undefined]);
  for (const harmless of [{ $rewindTo: 'c' }, { $patch: { removeIds: ['a', 'c'] } }, { $set: { summary: 'Went' } }])
    assert.equal(startAfter(...held, harmless), undefined);
  for (const loss of [{ $rewindTo: 'a' }, { $rewindTo: 'b' }, { $patch: { removeIds: ['b'] } }, { $set: { sessionId: 's' } }])
    assert.equal(startAfter(...held, loss), 'continued');
});

test("ids that open with the time, as Codex's and OpenCode's do, are told apart when shortened", () => {
  const ids = ['019b56c1-2a40-7c11', '019b56c1-2a41-7d02'].map((start) => `${start}-8000-0123456789ab`);
  ids.push('ses_d51c6a6b7ffeDwhdqfRJo4vlVJ', 'ses_d51c6a6b7ffdXkR2mPq8sT1uVw');
  assert.equal(new Set(ids.map(shortSessionId)).size, 4);
});
