import assert from 'node:assert/strict';
import { test } from 'node:test';
import { press } from '../../lib/commands/console/keys.ts';
import { open, reveal, selected } from '../../lib/commands/console/state.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { NO_SCORE } from '../../lib/lessons/scores.ts';

const entry = (id, { scope = 'team', ...content } = {}) => ({
  lesson: { ...newLesson({ text: id, ...content }), id, scope, path: '', problems: [] },
  score: NO_SCORE,
  stale: undefined,
  contradicts: [],
  overlaps: [],
});

const ENTRIES = [
  entry('waiting', { status: 'candidate', kind: 'preference', scope: 'personal' }),
  entry('team-rule', { source: { quote: 'Déjà vu' } }),
  entry('own-rule', { scope: 'personal' }),
  entry('pitfall', { kind: 'pitfall', status: 'disabled' }),
  entry('gone', { status: 'rejected', scope: 'personal' }),
];

function play(keys, entries = ENTRIES) {
  let state = open({ entries, targets: [{ name: 'AGENTS.md', contract: 'Rules' }] });
  const effects = [];
  for (const name of keys.split(' ').filter(Boolean)) {
    const [next, effect] = press(state, { name, text: [...name].length === 1 ? name : undefined }, { page: 2, hidden: 3 });
    state = next;
    if (effect) effects.push({ ...effect, ...(effect.entry && { entry: effect.entry.lesson.id }) });
  }
  return { state, effects, ids: state.rows.map(({ lesson }) => lesson.id) };
}

test('it opens on the lessons when nothing needs a decision', () => {
  assert.deepEqual(play('').ids, ['waiting']);
  assert.deepEqual(play('', ENTRIES.slice(1)).ids, ['team-rule', 'own-rule', 'pitfall']);
});

test('the cursor stops at both ends, and the views go round', () => {
  const cursors = ['k', 'j j j j', 'pagedown', 'G pageup', 'end g'].map((keys) => play(`right ${keys}`).state.cursor);
  assert.deepEqual(cursors, [0, 2, 2, 0, 0]);
  assert.deepEqual([play('left').ids, play('l l l').ids], [['gone'], ['waiting']]);
});

test('the filters for kind and scope combine, come round to all, and are cleared by Esc', () => {
  assert.deepEqual(play('right tab').ids, ['team-rule', 'own-rule']);
  assert.deepEqual(play('right tab shift-tab').ids, ['own-rule']);
  assert.equal(play('right shift-tab shift-tab shift-tab shift-tab').ids.length, 3);
  const { state } = play('right tab tab escape');
  assert.deepEqual([state.rows.length, selected(state).lesson.id], [3, 'pitfall']);
});

test('a search finds the quote whatever its accents, and its letters decide nothing', () => {
  const { ids, effects } = play('right / d e j a q 🎉 backspace backspace');
  assert.deepEqual([ids, effects], [['team-rule'], []]);
});

test('a search finds a lesson by its guard', () => {
  const guarded = entry('guarded', { status: 'candidate', guards: [{ run: ['yarn'] }] });
  assert.deepEqual(play('/ y a r n', [...ENTRIES, guarded]).ids, ['guarded']);
});

test('a candidate is rejected at once, while a lesson is forgotten only after a yes', () => {
  assert.deepEqual(play('r').effects, [{ act: 'discard', entry: 'waiting' }]);
  assert.deepEqual(play('right r enter f n f f').effects, []);
  assert.deepEqual(play('right f y').effects, [{ act: 'discard', entry: 'team-rule' }]);
});

test('giving a candidate a scope accepts it, and a lesson only moves', () => {
  assert.deepEqual(play('s enter').effects, [{ act: 'accept', entry: 'waiting', scope: 'personal' }]);
  assert.deepEqual(play('right s j enter').effects, [{ act: 'move', entry: 'team-rule', to: { scope: 'global' } }]);
  assert.deepEqual(play('right t j escape t enter').effects, [{ act: 'move', entry: 'team-rule', to: { target: '' } }]);
});

test('in an empty list no key decides anything', () => {
  assert.deepEqual(play('j G a r e t enter s enter f y', []).effects, []);
});

test('a lesson that was brought back is shown, whatever the view and the filters', () => {
  const state = reveal(play('right tab / z').state, 'waiting');
  assert.deepEqual([state.view, selected(state).lesson.id], ['To decide', 'waiting']);
});
