import assert from 'node:assert/strict';
import { test } from 'node:test';
import { localDate, parseWhen } from '../../lib/base/dates.ts';

process.env.TZ = 'America/New_York';
const WEDNESDAY = Date.parse('2026-03-11T15:00:00');
const edges = (text) => ['start', 'end'].map((edge) => parseWhen(text, edge, WEDNESDAY));

for (const [text, first, last] of [
  ['2026-02-03', '2026-02-03', '2026-02-03'],
  ['2026-02', '2026-02-01', '2026-02-28'],
  ['2025', '2025-01-01', '2025-12-31'],
  ['today', '2026-03-11', '2026-03-11'],
  ['Yesterday', '2026-03-10', '2026-03-10'],
  ['this week', '2026-03-09', '2026-03-15'],
  ['last week', '2026-03-02', '2026-03-08'],
  ['last month', '2026-02-01', '2026-02-28'],
  ['friday', '2026-03-06', '2026-03-06'],
  ['last Wednesday', '2026-03-04', '2026-03-04'],
  ['March', '2026-03-01', '2026-03-31'],
  ['last March', '2025-03-01', '2025-03-31'],
  ['October', '2025-10-01', '2025-10-31'],
  ['Mar 20', '2025-03-20', '2025-03-20'],
  ['3rd of June, 2024', '2024-06-03', '2024-06-03'],
]) {
  test(`"${text}" runs from the start of ${first} to the end of ${last}, in local time`, () => {
    assert.deepEqual(edges(text), [Date.parse(`${first}T00:00:00`), Date.parse(`${last}T23:59:59.999`)]);
  });
}

test('a duration is that long ago, at either edge', () => {
  for (const [text, hours] of Object.entries({ '24h': 24, '30d': 720, '90m': 1.5, 'two weeks ago': 336, '3.days.ago': 72 })) {
    assert.deepEqual(edges(text), [WEDNESDAY - hours * 3_600_000, WEDNESDAY - hours * 3_600_000], text);
  }
});

test('a time is local unless it names its zone', () => {
  assert.equal(edges('2026-01-05 09:30')[0], Date.parse('2026-01-05T14:30:00Z'));
  assert.equal(edges('2026-01-05T09:30:00Z')[1], Date.parse('2026-01-05T09:30:00Z'));
  assert.equal(localDate(Date.parse('2026-01-05T02:00:00Z')), '2026-01-04');
});

test('what is not a date is wrong usage', () => {
  for (const text of ['', 'soon', '2026-02-30', '2026-13', '2026-01-05T25:00', '30', 'd', '-3d', '99999999999y', 'June 31']) {
    assert.throws(() => parseWhen(text, 'start', WEDNESDAY), { failure: 'usage' }, text);
  }
});
