import { Box, renderToString, Text } from 'ink';
import type { ReactNode } from 'react';
import { clip, oneLine } from '../../base/text.ts';
import type { Entry } from '../../memory/review-entries.ts';
import { needOf } from '../../memory/review-entries.ts';
import { isTooSmall, LABEL_WIDTH, type Layout, SMALLEST, windowOf } from './layout.ts';
import { emptyText, hintsOf } from './panes.ts';
import { choicesOf, type Field, type State, selected, VIEWS } from './state.ts';

interface Props {
  state: State;
  layout: Layout;
}

const COLOURS: Record<string, string> = { candidate: 'cyan', contradiction: 'red', stale: 'yellow', active: 'green' };
const WARNINGS = ['Problem', 'Replaces', 'Contradicts', 'Stale'];

/** The whole screen. Colour only repeats what words and marks say, so it can be left out. */
export function draw(state: State, layout: Layout): string {
  if (isTooSmall(layout)) return `Too small.\nIt needs ${SMALLEST.columns}×${SMALLEST.rows}.`;
  const props = { state, layout };
  return renderToString(
    <Box flexDirection="column" width={layout.columns}>
      <Header {...props} />
      {layout.listHeight > 0 && <List {...props} />}
      <Box borderStyle="round" borderDimColor paddingX={1} flexDirection="column" height={layout.paneHeight + 2}>
        {state.mode.name === 'choose' ? <Choices {...props} {...state.mode} /> : <Facts {...props} />}
      </Box>
      <Box paddingX={1} height={layout.notice.length}>
        <Status {...props} />
      </Box>
      <Hints {...props} />
    </Box>,
    { columns: layout.columns },
  );
}

function Header({ state, layout }: Props): ReactNode {
  const { recall, query, kind, scope, rows, cursor } = state;
  const tabs = VIEWS.map((view, index) => ({ view, label: `${view} ${state.counts[index]}` }));
  const filters = recall ? [] : [query && `/${oneLine(query)}`, kind && `kind: ${kind}`, scope && `scope: ${scope}`];
  return (
    <Box paddingX={1} gap={2} height={1}>
      <Box flexGrow={1} flexShrink={recall ? 1 : 0}>
        {recall ? (
          <Text bold wrap="truncate">{`Recalled for "${clip(oneLine(recall.prompt), layout.columns)}"`}</Text>
        ) : (
          tabs
            .filter(({ view }) => view === state.view || layout.columns >= 70)
            .map(({ view, label }) => (
              <Text key={view} bold={view === state.view} dimColor={view !== state.view}>
                {view === state.view ? `[${label}] ` : ` ${label}  `}
              </Text>
            ))
        )}
      </Box>
      <Text color="yellow" wrap="truncate-start">
        {filters.filter(Boolean).join('  ')}
      </Text>
      <Box flexShrink={0}>
        <Text dimColor>{rows.length > 0 && `${cursor + 1}/${rows.length}`}</Text>
      </Box>
    </Box>
  );
}

function List({ state, layout }: Props): ReactNode {
  return (
    <Box flexDirection="column" height={layout.listHeight} paddingX={1}>
      {state.rows.length === 0 && <Text wrap="truncate">{`  ${emptyText(state)}`}</Text>}
      {windowOf(state.rows, state.cursor, layout.listHeight).map(([entry, isCursor]) => (
        <Row key={entry.lesson.id} entry={entry} isCursor={isCursor} columns={layout.columns} />
      ))}
    </Box>
  );
}

function Row({ entry, isCursor, columns }: { entry: Entry; isCursor: boolean; columns: number }): ReactNode {
  const { status, kind, scope, text, id } = entry.lesson;
  const standing = needOf(entry) ?? status;
  return (
    <Text wrap="truncate" bold={isCursor}>
      {isCursor ? '❯ ' : '  '}
      <Text color={COLOURS[standing]}>{standing.padEnd(14)}</Text>
      {columns >= 100 && <Text dimColor>{kind.padEnd(11) + scope.padEnd(9)}</Text>}
      {oneLine(clip(text || id, 2 * columns))}
    </Text>
  );
}

function Facts({ state: { mode }, layout }: Props): ReactNode {
  const top = 'offset' in mode ? Math.min(mode.offset, layout.hidden) : 0;
  const shown = layout.lines.map((line, number) => ({ ...line, number })).slice(top, top + layout.paneHeight);
  return shown.map(({ label, text, number }) => (
    <Text key={number} wrap="truncate" bold={label === undefined}>
      {label !== undefined && <Text color={WARNINGS.includes(label) ? 'yellow' : 'cyan'}>{label.padEnd(LABEL_WIDTH)}</Text>}
      {text || ' '}
    </Text>
  ));
}

function Choices({ state, layout, field, index }: Props & { field: Field; index: number }): ReactNode {
  return windowOf(choicesOf(state, field), index, layout.paneHeight).map(([{ value, meaning }, isCursor]) => (
    <Text key={value} wrap="truncate" bold={isCursor}>
      {`${isCursor ? '❯' : ' '} ${oneLine(value || 'none').padEnd(LABEL_WIDTH)} `}
      <Text dimColor={!isCursor}>{clip(meaning, layout.columns)}</Text>
    </Text>
  ));
}

function Status({ state, layout }: Props): ReactNode {
  const { mode, notice } = state;
  const input = (label: string, text: string): ReactNode => (
    <Text wrap="truncate-start">{`${label}${[...text].slice(-layout.columns).join('')}▏`}</Text>
  );
  if (mode.name === 'search') return input('Search: ', state.query);
  if (mode.name === 'prompt') return input('Prompt: ', mode.text);
  if (mode.name === 'choose') return <Text>{`Choose its ${mode.field}.`}</Text>;
  if (mode.name === 'forget') {
    const whose = selected(state)?.lesson.scope === 'team' ? ' for the whole team' : '';
    return <Text color="red" wrap="truncate">{`Forget this lesson${whose}? [y/N]`}</Text>;
  }
  if (notice) return <Text color={notice.failed ? 'red' : 'green'}>{layout.notice.join('\n')}</Text>;
  const below = layout.hidden - ('offset' in mode ? mode.offset : 0);
  return <Text dimColor>{below > 0 && `${below} more below${mode.name === 'list' ? '; Enter reads all' : ''}`}</Text>;
}

function Hints({ state, layout }: Props): ReactNode {
  const always = state.mode.name === 'list' ? ['? help', 'q quit'] : [];
  const hints = hintsOf(state);
  while (hints.length > 0 && [...hints, ...always].join('  ').length > layout.columns - 2) hints.pop();
  return (
    <Box paddingX={1} gap={2}>
      {[...hints, ...always].map((hint) => (
        <Text key={hint}>
          <Text bold>{hint.split(' ', 1)}</Text>
          <Text dimColor>{hint.slice(hint.indexOf(' '))}</Text>
        </Text>
      ))}
    </Box>
  );
}
