import { fold } from '../../base/tokens.ts';
import { describeTriggers } from '../../guards/describe.ts';
import { type Kind, type Lesson, SCOPES, type Scope } from '../../lessons/lesson.ts';
import type { Entry } from '../../memory/lessons/review-entries.ts';
import { needOf } from '../../memory/lessons/review-entries.ts';

export const VIEWS = ['To decide', 'Lessons', 'Retired'] as const;
export type View = (typeof VIEWS)[number];

export interface Contents {
  entries: Entry[];
  targets: { name: string; contract: string }[];
}

export interface RecallScore {
  id: string;
  score: number;
  because: string[];
}

export type Field = 'target' | 'scope';

export type Mode =
  | { name: 'list' | 'search' | 'forget' }
  | { name: 'prompt'; text: string }
  | { name: 'choose'; field: Field; index: number }
  | { name: 'read' | 'help'; offset: number };

export interface State extends Contents {
  view: View;
  kind?: Kind;
  scope?: Scope;
  query: string;
  /** While it is set, the list shows what this prompt brings up. */
  recall?: { prompt: string; hits: RecallScore[] };
  /** What the list shows, and how many entries each view has under the present filters. */
  rows: Entry[];
  counts: number[];
  cursor: number;
  mode: Mode;
  notice?: { text: string; failed?: boolean };
}

export type Choice = { entry: Entry } & (
  | { act: 'accept'; scope?: Scope; force?: boolean }
  | { act: 'move'; to: { scope: Scope } | { target: string } }
  | { act: 'discard' | 'switch' | 'edit' }
);

export type Effect = Choice | { act: 'recall'; prompt: string } | { act: 'undo' | 'quit' | 'suspend' | 'reload' };

export const LIST: Mode = { name: 'list' };

const IS_IN: Record<View, (entry: Entry) => boolean> = {
  'To decide': (entry) => needOf(entry) !== undefined,
  Lessons: ({ lesson: { status } }) => status === 'active' || status === 'disabled',
  Retired: ({ lesson: { status } }) => status === 'rejected' || status === 'archived',
};

const WHO_HAS_IT: Record<Scope, string> = {
  personal: 'only you, in this clone',
  team: 'everybody who has the repository',
  global: 'only you, in every repository',
};

export function open(contents: Contents): State {
  const state = refilter({ ...contents, view: 'To decide', query: '', rows: [], counts: [], cursor: 0, mode: LIST });
  return state.rows.length > 0 ? state : refilter({ ...state, view: 'Lessons', notice: { text: 'Nothing needs a decision.' } });
}

export const selected = ({ rows, cursor }: State): Entry | undefined => rows[cursor];

/** Lists anew. The cursor stays on its lesson or, if that has gone, in its place. */
export function refilter(state: State, id: string | undefined = selected(state)?.lesson.id): State {
  const { entries, kind, scope, recall } = state;
  const words = fold(state.query).split(/\s+/).filter(Boolean);
  const matching = entries.filter(
    ({ lesson }) =>
      lesson.kind === (kind ?? lesson.kind) &&
      lesson.scope === (scope ?? lesson.scope) &&
      words.every((word) => searchText(lesson).includes(word)),
  );
  const rows = recall
    ? recall.hits.flatMap((hit) => entries.find(({ lesson }) => lesson.id === hit.id) ?? [])
    : matching.filter(IS_IN[state.view]);
  const kept = rows.findIndex(({ lesson }) => lesson.id === id);
  return {
    ...state,
    rows,
    counts: VIEWS.map((view) => matching.filter(IS_IN[view]).length),
    cursor: kept >= 0 ? kept : Math.max(0, Math.min(state.cursor, rows.length - 1)),
  };
}

/** Puts the cursor on a lesson, in another view and without filters if need be. */
export function reveal(state: State, id: string): State {
  const here = refilter(state, id);
  const entry = state.entries.find(({ lesson }) => lesson.id === id);
  if (!entry || selected(here) === entry) return here;
  const view = VIEWS.find((one) => IS_IN[one](entry)) ?? state.view;
  return refilter({ ...unfiltered(state), view }, id);
}

export const unfiltered = (state: State): State => ({
  ...state,
  kind: undefined,
  scope: undefined,
  query: '',
  recall: undefined,
});

/** The empty value stands for no target. */
export function choicesOf({ targets }: State, field: Field): { value: string; meaning: string }[] {
  if (field === 'scope') return SCOPES.map((value) => ({ value, meaning: WHO_HAS_IT[value] }));
  return [
    { value: '', meaning: 'recalled only when it is relevant' },
    ...targets.map(({ name, contract }) => ({ value: name, meaning: contract })),
  ];
}

const searchTexts = new WeakMap<Lesson, string>();

function searchText(lesson: Lesson): string {
  const { id, text, target, source, keywords, situations, cites } = lesson;
  const found =
    searchTexts.get(lesson) ??
    fold([id, text, target, source.quote, source.author, keywords, situations, describeTriggers(lesson), cites].join(' '));
  searchTexts.set(lesson, found);
  return found;
}
