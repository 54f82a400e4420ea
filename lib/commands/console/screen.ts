import chalk from 'chalk';
import truncate from 'cli-truncate';
import { clip, oneLine } from '../../base/text.ts';
import type { Entry } from '../../memory/lessons/review-entries.ts';
import { needOf } from '../../memory/lessons/review-entries.ts';
import { displayWidth, padToWidth } from '../width.ts';
import { FRAME_WIDTH, isTooSmall, LABEL_WIDTH, type Layout, SMALLEST, windowOf } from './layout.ts';
import { emptyText, hintsOf } from './panes.ts';
import { choicesOf, type Field, type State, selected, VIEWS } from './state.ts';

const { bold, dim, cyan, green, red, yellow } = chalk;

const COLOURS: Record<string, typeof chalk> = { candidate: cyan, contradiction: red, stale: yellow, active: green };
const WARNINGS = ['Problem', 'Replaces', 'Contradicts', 'Stale'];
const GAP = '  ';

/** The whole screen. Colour only repeats what words and marks say, so it can be left out. */
export function draw(state: State, layout: Layout): string {
  if (isTooSmall(layout)) return `Too small.\nIt needs ${SMALLEST.columns}×${SMALLEST.rows}.`;
  const { mode } = state;
  const pane = mode.name === 'choose' ? choices(state, layout, mode.field, mode.index) : facts(state, layout);
  return [
    ...indent([header(state, layout), ...toHeight(list(state, layout), layout.listHeight)]),
    ...frame(toHeight(pane, layout.paneHeight), layout),
    ...indent([...toHeight(status(state, layout), layout.notice.length), hints(state, layout)]),
  ].join('\n');
}

/** Outside the pane, a line leaves one column free on each side. */
const lineWidth = ({ columns }: Layout): number => columns - 2;
const paneWidth = ({ columns }: Layout): number => columns - FRAME_WIDTH;
const indent = (lines: string[]): string[] => lines.map((line) => ` ${line}`.trimEnd());
const toHeight = (lines: string[], height: number): string[] => Array.from({ length: height }, (_, row) => lines[row] ?? '');
const keepEnd = (text: string, width: number): string => truncate(text, width, { position: 'start' });
const boldIf = (isBold: boolean, text: string): string => (isBold ? bold(text) : text);

function frame(lines: string[], layout: Layout): string[] {
  const [rule, side] = ['─'.repeat(lineWidth(layout)), dim('│')];
  // A line that is cut at a wide character can be one column over, which the padding on the right takes up.
  const framed = lines.map((line) => `${side} ${padToWidth(line, paneWidth(layout) + 1)}${side}`);
  return [dim(`╭${rule}╮`), ...framed, dim(`╰${rule}╯`)];
}

/** The title, then at the right edge the filters and the cursor's place. */
function header(state: State, layout: Layout): string {
  const { recall, query, kind, scope, rows, cursor } = state;
  const place = rows.length > 0 ? `${cursor + 1}/${rows.length}` : '';
  const room = lineWidth(layout) - 2 * GAP.length - place.length;
  const title = recall
    ? bold(truncate(`Recalled for "${clip(oneLine(recall.prompt), layout.columns)}"`, room))
    : tabs(state, layout);
  const filters = recall ? [] : [query && `/${oneLine(query)}`, kind && `kind: ${kind}`, scope && `scope: ${scope}`];
  const shown = keepEnd(filters.filter(Boolean).join(GAP), room - displayWidth(title));
  return [padToWidth(title, room - displayWidth(shown)), yellow(shown), dim(place)].join(GAP);
}

function tabs(state: State, { columns }: Layout): string {
  return VIEWS.map((view, index) => {
    const label = `${view} ${state.counts[index]}`;
    if (view === state.view) return bold(`[${label}] `);
    return columns >= 70 ? dim(` ${label}  `) : '';
  }).join('');
}

function list(state: State, layout: Layout): string[] {
  if (state.rows.length === 0) return [truncate(`  ${emptyText(state)}`, lineWidth(layout))];
  return windowOf(state.rows, state.cursor, layout.listHeight).map(([entry, isCursor]) =>
    truncate(row(entry, isCursor, layout), lineWidth(layout)),
  );
}

function row(entry: Entry, isCursor: boolean, { columns }: Layout): string {
  const { status, kind, scope, text, id } = entry.lesson;
  const standing = needOf(entry) ?? status;
  const colour = COLOURS[standing] ?? chalk;
  const lead = `${isCursor ? '❯' : ' '} ${colour(standing.padEnd(14))}`;
  const words = oneLine(clip(text || id, 2 * columns));
  if (columns < 100) return boldIf(isCursor, lead + words);
  return boldIf(isCursor, lead + dim(kind.padEnd(11) + scope.padEnd(9))) + words;
}

function facts({ mode }: State, layout: Layout): string[] {
  const top = 'offset' in mode ? Math.min(mode.offset, layout.hidden) : 0;
  return layout.lines.slice(top, top + layout.paneHeight).map(({ label, text }) => {
    if (label === undefined) return bold(truncate(text, paneWidth(layout)));
    const colour = WARNINGS.includes(label) ? yellow : cyan;
    return truncate(colour(label.padEnd(LABEL_WIDTH)) + text, paneWidth(layout));
  });
}

function choices(state: State, layout: Layout, field: Field, index: number): string[] {
  return windowOf(choicesOf(state, field), index, layout.paneHeight).map(([{ value, meaning }, isCursor]) => {
    const name = oneLine(value || 'none').padEnd(LABEL_WIDTH);
    const about = clip(meaning, layout.columns);
    return boldIf(isCursor, truncate(isCursor ? `❯ ${name} ${about}` : `  ${name} ${dim(about)}`, paneWidth(layout)));
  });
}

function status(state: State, layout: Layout): string[] {
  const { mode, notice } = state;
  const input = (label: string, text: string): string =>
    keepEnd(`${label}${[...text].slice(-layout.columns).join('')}▏`, lineWidth(layout));
  if (mode.name === 'search') return [input('Search: ', state.query)];
  if (mode.name === 'prompt') return [input('Prompt: ', mode.text)];
  if (mode.name === 'choose') return [`Choose its ${mode.field}.`];
  if (mode.name === 'forget') {
    const whose = selected(state)?.lesson.scope === 'team' ? ' for the whole team' : '';
    return [red(truncate(`Forget this lesson${whose}? [y/N]`, lineWidth(layout)))];
  }
  if (notice) return layout.notice.map((line) => (notice.failed ? red(line) : green(line)));
  const below = layout.hidden - ('offset' in mode ? mode.offset : 0);
  return below > 0 ? [dim(`${below} more below${mode.name === 'list' ? '; Enter reads all' : ''}`)] : [];
}

function hints(state: State, layout: Layout): string {
  const always = state.mode.name === 'list' ? ['? help', 'q quit'] : [];
  const fitting = hintsOf(state);
  while (fitting.length > 0 && [...fitting, ...always].join(GAP).length > lineWidth(layout)) fitting.pop();
  return [...fitting, ...always]
    .map((hint) => bold(hint.slice(0, hint.indexOf(' '))) + dim(hint.slice(hint.indexOf(' '))))
    .join(GAP);
}
