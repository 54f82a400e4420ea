import { KINDS, SCOPES, usualScope } from '../../lessons/lesson.ts';
import type { Entry } from '../../memory/lessons/review-entries.ts';
import { choicesOf, type Effect, type Field, LIST, refilter, type State, selected, unfiltered, VIEWS } from './state.ts';

export interface Key {
  /** The character itself, or a name such as `down`, `shift-tab`, `ctrl-c` or `paste`. */
  name: string;
  /** What it types, if anything. */
  text?: string;
}

/** How far a page key moves, and how many lines of an open page are out of sight. */
export interface Extent {
  page: number;
  hidden: number;
}

export type Step = [State, Effect?];

/** What a key does: the next state, and anything that has to be done outside it. */
export function press(before: State, key: Key, extent: Extent): Step {
  const state = { ...before, notice: undefined };
  const { mode } = state;
  const entry = selected(state);
  if (key.name === 'ctrl-c') return [state, { act: 'quit' }];
  if (key.name === 'ctrl-z') return [state, { act: 'suspend' }];
  switch (mode.name) {
    case 'list':
      return browse(state, key, extent) ?? (entry && judge(state, key, entry)) ?? [state];
    case 'search': {
      if (key.name === 'enter') return [{ ...state, mode: LIST }];
      if (key.name === 'escape') return [refilter({ ...state, mode: LIST, query: '' })];
      if (key.name === 'up' || key.name === 'down') return browse(state, key, extent) ?? [state];
      return [refilter({ ...state, query: typed(state.query, key), rows: [], cursor: 0 })];
    }
    case 'prompt':
      if (key.name !== 'enter')
        return [{ ...state, mode: key.name === 'escape' ? LIST : { ...mode, text: typed(mode.text, key) } }];
      return [{ ...state, mode: LIST }, mode.text.trim() === '' ? undefined : { act: 'recall', prompt: mode.text }];
    case 'forget':
      return [{ ...state, mode: LIST }, entry && key.name.toLowerCase() === 'y' ? { act: 'discard', entry } : undefined];
    case 'choose': {
      const choices = choicesOf(state, mode.field);
      const index = moved(mode.index, choices.length - 1, key, extent);
      if (index !== undefined) return [{ ...state, mode: { ...mode, index } }];
      if (key.name === 'enter' && entry)
        return [{ ...state, mode: LIST }, chosen(entry, mode.field, choices[mode.index]?.value ?? '')];
      return [key.name === 'escape' || key.name === 'q' ? { ...state, mode: LIST } : state];
    }
    default: {
      const offset = moved(Math.min(mode.offset, extent.hidden), extent.hidden, key, extent);
      return [{ ...state, mode: offset === undefined ? LIST : { ...mode, offset } }];
    }
  }
}

function browse(state: State, key: Key, extent: Extent): Step | undefined {
  const cursor = moved(state.cursor, state.rows.length - 1, key, extent);
  if (cursor !== undefined) return [{ ...state, cursor }];
  const relist = (changes: Partial<State>): Step => [refilter({ ...state, recall: undefined, cursor: 0, ...changes })];
  const turn = (by: number): Step => relist({ view: VIEWS.at((VIEWS.indexOf(state.view) + by) % VIEWS.length), rows: [] });
  switch (key.name) {
    case 'left':
    case 'h':
      return turn(-1);
    case 'right':
    case 'l':
      return turn(1);
    case 'tab':
      return relist({ kind: following(KINDS, state.kind) });
    case 'shift-tab':
      return relist({ scope: following(SCOPES, state.scope) });
    case '/':
      return relist({ mode: { name: 'search' } });
    case 'escape':
      return [refilter(unfiltered(state))];
    case 'p':
      return [{ ...state, mode: { name: 'prompt', text: '' } }];
    case '?':
      return [{ ...state, mode: { name: 'help', offset: 0 } }];
    case 'u':
      return [state, { act: 'undo' }];
    case 'ctrl-l':
      return [state, { act: 'reload' }];
    case 'q':
      return [state, { act: 'quit' }];
    default:
      return undefined;
  }
}

function judge(state: State, key: Key, entry: Entry): Step | undefined {
  const { status, target = '', scope } = entry.lesson;
  const refuse = (text: string): Step => [{ ...state, notice: { text, failed: true } }];
  const choose = (field: Field, value: string): Step => {
    const index = choicesOf(state, field).findIndex((choice) => choice.value === value);
    return [{ ...state, mode: { name: 'choose', field, index: Math.max(0, index) } }];
  };
  switch (key.name) {
    case 'enter':
      return [{ ...state, mode: { name: 'read', offset: 0 } }];
    case 'a':
    case 'A':
      return [state, { act: 'accept', entry, force: key.name === 'A' }];
    case 'r':
    case 'f':
      if (status === 'rejected') return refuse('It is rejected already. Press a to take it back.');
      return key.name === 'r' && status === 'candidate'
        ? [state, { act: 'discard', entry }]
        : [{ ...state, mode: { name: 'forget' } }];
    case ' ':
      if (status === 'active' || status === 'disabled') return [state, { act: 'switch', entry }];
      return refuse('Only an accepted lesson can be switched off and on. Press a to accept it.');
    case 'e':
      return [state, { act: 'edit', entry }];
    case 't':
      return choose('target', target);
    case 's':
      return choose('scope', isUndecided(entry) ? usualScope(entry.lesson) : scope);
    default:
      return undefined;
  }
}

/** Candidates and rejections stay in the clone, so to give one a scope is to accept it. */
export const isUndecided = ({ lesson }: Entry): boolean => lesson.status === 'candidate' || lesson.status === 'rejected';

function chosen(entry: Entry, field: Field, value: string): Effect {
  const scope = field === 'scope' ? SCOPES.find((one) => one === value) : undefined;
  if (!scope) return { act: 'move', entry, to: { target: value } };
  return isUndecided(entry) ? { act: 'accept', entry, scope } : { act: 'move', entry, to: { scope } };
}

/** Where a key moves a position that lies between 0 and `last`, if it is a key that moves. */
function moved(from: number, last: number, { name }: Key, { page }: Extent): number | undefined {
  const steps = { up: -1, k: -1, down: 1, j: 1, pageup: -page, pagedown: page, home: -from, g: -from, end: last, G: last };
  const step = new Map(Object.entries(steps)).get(name);
  return step === undefined ? undefined : Math.max(0, Math.min(last, from + step));
}

/** A filter goes through each value, and then none. */
function following<T>(values: readonly T[], value: T | undefined): T | undefined {
  return values[value === undefined ? 0 : values.indexOf(value) + 1];
}

function typed(text: string, key: Key): string {
  if (key.name === 'backspace') return [...text].slice(0, -1).join('');
  if (key.name === 'ctrl-w') return text.replace(/\S*\s*$/, '');
  return key.name === 'ctrl-u' ? '' : text + (key.text ?? '');
}
