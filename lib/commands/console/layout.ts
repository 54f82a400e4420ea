import wrapAnsi from 'wrap-ansi';
import { clip, oneLine, printable } from '../../base/text.ts';
import { MAX_LESSON_LENGTH } from '../../lessons/lesson.ts';
import type { Extent } from './keys.ts';
import { type Fact, factsOf, HELP } from './panes.ts';
import { type State, selected } from './state.ts';

export interface Size {
  columns: number;
  rows: number;
}

/** One line of the pane. Lines of a fact after its first have a blank label, and the lesson's own have none. */
export interface Line {
  label?: string;
  text: string;
}

export interface Layout extends Size, Extent {
  listHeight: number;
  paneHeight: number;
  lines: Line[];
  notice: string[];
}

export const SMALLEST: Size = { columns: 40, rows: 10 };
export const LABEL_WIDTH = 12;
/** The header, the pane's two borders and the hints. */
const FIXED_ROWS = 4;
/** The pane's borders and padding. */
export const FRAME_WIDTH = 4;
const NOTICE_ROWS = 4;

export const isTooSmall = ({ columns, rows }: Size): boolean => columns < SMALLEST.columns || rows < SMALLEST.rows;

export function layOut(state: State, size: Size, backtest: string[]): Layout {
  const { mode } = state;
  const entry = selected(state);
  const notice = wrap(oneLine(state.notice?.text ?? ''), size.columns - 2).slice(0, NOTICE_ROWS);
  const free = size.rows - FIXED_ROWS;
  const isPage = mode.name === 'read' || mode.name === 'help';
  const listHeight = isPage ? 0 : Math.max(1, Math.floor((free - 1) * 0.4), free - 19);
  const paneHeight = free - listHeight - notice.length;
  const hit = state.recall?.hits.find(({ id }) => id === entry?.lesson.id);
  const facts = mode.name === 'help' ? HELP : entry ? factsOf(entry, backtest, hit) : [];
  // A long lesson must not push its evidence out of the pane.
  const textRows = isPage ? Number.POSITIVE_INFINITY : Math.max(1, Math.floor(paneHeight / 3));
  const lines = facts.flatMap((fact) => linesOf(fact, size.columns - FRAME_WIDTH, textRows));
  const hidden = Math.max(0, lines.length - paneHeight);
  return { ...size, listHeight, paneHeight, lines, notice, hidden, page: listHeight || paneHeight };
}

/** The part of a list that is in sight, with the cursor in the middle where it can be. */
export function windowOf<T>(items: T[], cursor: number, height: number): [item: T, isCursor: boolean][] {
  const top = Math.max(0, Math.min(cursor - Math.floor(height / 2), items.length - height));
  return items.slice(top, top + height).map((item, index) => [item, top + index === cursor]);
}

function linesOf([label, text]: Fact, width: number, textRows: number): Line[] {
  if (label) return wrap(text, width - LABEL_WIDTH).map((part, index) => ({ label: index === 0 ? label : '', text: part }));
  const parts = wrap(text, width);
  const shown = parts.length > textRows ? [...parts.slice(0, textRows - 1), `${parts[textRows - 1]} …`] : parts;
  return shown.map((part) => ({ text: part }));
}

function wrap(text: string, width: number): string[] {
  const safe = printable(clip(text, 2 * MAX_LESSON_LENGTH)).replaceAll('\t', '  ');
  return wrapAnsi(safe, Math.max(2, width), { hard: true }).split('\n');
}
