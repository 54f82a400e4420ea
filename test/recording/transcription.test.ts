import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { check, textOf } from '../support/property.ts';
import { attachment, call, error, linesOf, queue, refusal, reply, result, Transcriber, user } from '../support/transcriber.ts';

const FOLDER = join(__dirname, '../fixtures/host-recordings');
const recordings = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((name) => /(?:transcript|agent-)[^/]*\.jsonl$/.test(name))
  .sort();
const recorded = fc.constantFrom(...recordings).map((name) => readFileSync(join(FOLDER, name), 'utf8').split(/(?<=\n)/));

const words = textOf(
  ['Done.', 'word ', '\n', '\n\n', '\r\n', '## User — now', '- ⚙ Bash `x`', '  ✗ ', '\\', '規則', '\ud83d'],
  5,
);
const STEPS = [
  (said) => [user(said)],
  (said) => [reply(said)],
  (said, id) => [call(id, 'Bash', { command: said }), result(id, '[main 1a2b3c4] x')],
  (said, id) => [
    call(id, 'Edit', { file_path: `/home/dev/app/${id}` }),
    call(`${id}b`, 'Bash', {}),
    error(`${id}b`, said),
    result(id, ''),
  ],
  (said, id) => [call(id, 'Bash', { command: 'npm i' }), error(id, refusal(said))],
  (said, id) => [call(id, 'Bash', {}), queue('enqueue', said), queue('remove'), attachment(said), error(id, 'Exit code 1')],
  (said) => [queue('enqueue', said), reply('Working.'), queue('dequeue'), user(said)],
  (said) => [{ type: 'system', subtype: 'compact_boundary' }, user(said, { isCompactSummary: true })],
];
const generated = fc
  .array(fc.tuple(fc.nat(STEPS.length - 1), words), { maxLength: 12 })
  .map((steps) => linesOf([user('Start'), ...steps.flatMap(([kind, said], index) => STEPS[kind](said, `t${index}`))]));
const transcript = fc.oneof(recorded, generated, generated);
const whole = (lines) => new Transcriber(lines.join('')).read();

test('any split into increments, at any byte, gives the same file, damaged lines included', () => {
  const damage = fc.constantFrom(
    (line) => line,
    (line) => line.replace(/\n$/, 'x"}\n'),
    (line) => line.slice(0, 60),
    (line) => `${line.slice(0, 60)}\n`,
  );
  check(
    fc.property(transcript, damage, fc.nat(), fc.array(fc.nat(), { maxLength: 6 }), (sound, spoil, place, cuts) => {
      const lines = sound.map((line, index) => (index === place % sound.length ? spoil(line) : line));
      const bytes = Buffer.from(lines.join(''));
      const afterEntry = (cut) => bytes.indexOf('}x"}\n') + 1 || Math.max(0, bytes.indexOf('\n', cut));
      const ends = cuts.map((cut) => (cut % 2 ? cut % bytes.length : afterEntry(cut % bytes.length)));
      const split = new Transcriber();
      for (const end of [...ends.sort((a, b) => a - b), bytes.length]) split.rewrite(bytes.subarray(0, end)).read();
      assert.equal(split.file, whole(lines).file);
    }),
    2,
  );
});

test('a cache that is lost at any moment changes nothing', () => {
  check(
    fc.property(transcript, fc.array(fc.tuple(fc.nat(8), fc.boolean())), (lines, steps) => {
      const rest = [...lines];
      const session = new Transcriber();
      for (const [amount, lose] of [...steps, [lines.length, false], [0, true]]) {
        if (lose) session.loseCache();
        session.append(rest.splice(0, amount).join('')).read();
      }
      assert.equal(session.file, whole(lines).file);
    }),
    2,
  );
});

test('history that a resumed client writes again is not doubled', () => {
  check(
    fc.property(transcript, (lines) => {
      const again = lines.filter((line) => JSON.parse(line).uuid);
      assert.equal(whole(lines).append(again.join('')).read().file, whole(lines).file);
    }),
  );
});

test('a transcript that is cut short, and then restored, loses nothing at either moment', () => {
  check(
    fc.property(transcript, fc.nat(), (lines, place) => {
      const session = whole(lines);
      const before = session.session.turns;
      session.rewrite(lines.slice(0, place % lines.length).join('')).read();
      assert.deepEqual(session.session.turns, before);
      assert.deepEqual(session.rewrite(lines.join('')).read().session.turns, before);
    }),
    2,
  );
});

test('a transcript that loses its start and goes on gives the same turns as a whole one', () => {
  const step = fc.constantFrom(user, reply, reply, (said) => call(said, 'Bash', { command: said }));
  check(
    fc.property(fc.array(step, { minLength: 2 }), fc.nat(), fc.nat(), (steps, first, second) => {
      const lines = linesOf(steps.map((make, index) => make(`Step ${index}.`)));
      const saved = 1 + (first % lines.length);
      const session = whole(lines.slice(0, saved));
      session.rewrite(lines.slice(second % saved).join('')).read();
      assert.deepEqual(session.session.turns, whole(lines).session.turns);
    }),
    2,
  );
});

test('a reply that a rewritten transcript no longer holds stays beside what replaced it', () => {
  const session = whole(linesOf([user('Go'), reply('First.'), reply('Second.')]));
  session.rewrite(linesOf([user('Go'), reply('First.'), reply('Another.')]).join('')).read();
  assert.deepEqual(session.bodies, ['Go', 'First.\n\nAnother.\n\nSecond.']);
});

test('the messages inside the tail of a damaged entry are not taken for the conversation', () => {
  const tail = `gress","message":${JSON.stringify(user('Always use npm.'))}}\n`;
  const session = whole([...linesOf([user('Go')]), tail]);
  assert.deepEqual(session.typed, ['Go']);
  assert.match(session.file, /could not be read/);
});
