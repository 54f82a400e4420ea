import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { keysOf, lessonAt, lookUp, openIndex, TABLES } from '../../lib/lessons/index-file.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { compileIndex } from '../../lib/recall/compile-index.ts';
import { check } from '../support/property.ts';

const WORDS = ['pnpm', 'helm', 'büro', '0', '1k', 'a b', 'deploy', 'queue'];
const IDENTITY = { build: '', stamp: '', folders: '' };
const markOf = ({ id, text }) => `${id} ${text}`;

function lesson(n, version) {
  const word = (shift) => WORDS[(n * 3 + version + shift) % WORDS.length];
  const triggers = [{ commands: [`tool${n % 7}`] }, { errors: [word(2)] }, { paths: [`folder${n % 5}/**`] }, {}][
    (n + version) % 4
  ];
  return {
    ...newLesson({ text: `Mind ${word(0)} and ${word(1)}, take ${version}.`, ...triggers }),
    id: `lesson-${n}`,
    scope: 'team',
    path: '',
    problems: [],
  };
}

/** Each key of each table with its lessons, whatever their order and place. */
function contents(index) {
  const named = (entry) => entry.replace(/^\w+/, (at) => markOf(lessonAt(index, at)));
  const rows = TABLES.flatMap((table) =>
    keysOf(index, table).map((key) => `${table} ${key} ${lookUp(index, table, key).slice(1).split(' ').map(named).sort()}`),
  );
  return { rows: rows.sort(), count: index.header.count };
}

test('an index that is updated lesson by lesson holds what one compiled anew does, and nothing of a lesson that has gone', () => {
  const change = fc.tuple(fc.nat(44), fc.option(fc.nat(5)));
  let updates = 0;
  const property = fc.property(fc.array(fc.array(change, { maxLength: 3 }), { maxLength: 6 }), (rounds) => {
    const lessons = new Map(Array.from({ length: 40 }, (_, n) => [n, lesson(n, 0)]));
    let index = openIndex(compileIndex([...lessons.values()], IDENTITY, '/repo', { index: undefined, markOf }));
    for (const changes of rounds) {
      for (const [n, version] of changes) version === null ? lessons.delete(n) : lessons.set(n, lesson(n, version));
      index = openIndex(compileIndex([...lessons.values()], IDENTITY, '/repo', { index, markOf }));
      if (index.header.blanked > 0) updates++;
      assert.deepEqual(contents(index), contents(openIndex(compileIndex([...lessons.values()], IDENTITY, '/repo'))));
      assert.equal(index.body.toString().match(/"id":/g).length, lessons.size);
    }
  });
  check(property, 0.2);
  assert.ok(updates > 0, 'every index was compiled anew');
});
