import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { check } from '../support/property.ts';
import { call, linesOf, reply, result, Transcriber, user } from '../support/transcriber.ts';

const work = (id) => [call(id, 'Bash', { command: id }), result(id, 'ok')];
const TURNS = [
  (n) => [user(`Ask ${n}.`)],
  (n) => [user(`Ask ${n}.`), reply(`Looking ${n}.`), ...work(`t${n}`)],
  (n) => [user(`Interrupted ${n}.`), user(`Ask ${n}.`)],
  () => [user('Stop hook feedback:\nGo on.', { isMeta: true })],
];

test('a reply is saved exactly once, whenever the host writes it, whenever it is read and whenever the cache is lost', () => {
  const turn = fc.record({
    kind: fc.nat(TURNS.length - 1),
    unwritten: fc.nat(4),
    polls: fc.array(fc.nat(2), { maxLength: 3 }),
    lose: fc.nat(5),
    early: fc.boolean(),
  });
  check(
    fc.property(fc.array(turn, { minLength: 1, maxLength: 5 }), (turns) => {
      const answer = (n) => `Answer ${n}.\n\n## Part ${n}`;
      const entries = turns.map(({ kind }, n) => [...TURNS[n === 0 ? 0 : kind](n), reply(answer(n))]);
      const lines = linesOf(entries);
      const session = new Transcriber();
      let [written, happened] = [0, 0];
      const writeUpTo = (end) => {
        written = Math.min(happened, Math.max(written, end));
        session.rewrite(lines.slice(0, written).join(''));
      };
      turns.forEach(({ unwritten, polls, lose, early }, n) => {
        happened += entries[n].length;
        writeUpTo(happened - unwritten);
        const reported = session.stop(answer(n));
        [0, ...polls].forEach((more, poll) => {
          writeUpTo(written + more + (early && poll === 0 ? 1 : 0));
          if (early && poll === 0) session.read();
          if (lose === poll) session.loseCache();
          session.read(reported);
          for (let past = 0; past <= n; past++) assert.equal(session.file.split(`Answer ${past}.`).length, 2, session.file);
        });
      });
      writeUpTo(happened);
      assert.deepEqual(session.read().bodies, new Transcriber(lines.join('')).read().bodies);
    }),
    3,
  );
});

test('a reply that the host never writes stays in its place, with or without the cache', () => {
  const lines = linesOf([user('One'), work('ls'), reply('Done.'), user('Two'), reply('Other.')]);
  for (const lose of [false, true]) {
    const session = new Transcriber(lines.slice(0, 3).join('') + lines[3].slice(0, 50));
    assert.equal(session.read(session.stop('Done.')).awaitsReply, true);
    if (lose) session.loseCache();
    session.append(lines.slice(4).join('')).read(session.stop('Other.'));
    assert.deepEqual([session.bodies, session.awaitsReply], [['One', '- ⚙ Bash `ls`\n\nDone.', 'Two', 'Other.'], false]);
  }
});

test('two turns that end in the same words both keep them, even if the first was never written', () => {
  const [one, done, two, doneAgain] = linesOf([user('One'), reply('Done.'), user('Two'), reply('Done.')]);
  for (const first of [done, '']) {
    const session = new Transcriber(one);
    session.read(session.stop('Done.'));
    const reported = session.append(first + two).stop('Done.');
    assert.deepEqual(session.read(reported).bodies, ['One', 'Done.', 'Two', 'Done.']);
    assert.deepEqual(session.append(doneAgain).read(reported).bodies, ['One', 'Done.', 'Two', 'Done.']);
  }
});

test('a Stop that is handled many turns late adds nothing', () => {
  const lines = linesOf([1, 2, 3, 4, 5].map((n) => [user(`Ask ${n}`), reply(`Answer ${n}`)]));
  const session = new Transcriber(lines[0]);
  const reported = session.stop('Answer 1');
  const { file } = session.rewrite(lines.join('')).read();
  assert.equal(session.read(reported).file, file);
});
