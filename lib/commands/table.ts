import { oneLine } from '../base/text.ts';
import { displayWidth, padToWidth } from './width.ts';

/** The one way to print a table. The last column is free text, and is not padded. */
export function table(rows: string[][], indent: string = ''): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widthOf = (column: number): number => cells.reduce((most, row) => Math.max(most, displayWidth(row[column] ?? '')), 0);
  const last = cells.reduce((most, row) => Math.max(most, row.length - 1), 0);
  const widths = (cells[0] ?? []).slice(0, last).map((_, column) => widthOf(column));
  const pad = (cell: string, column: number): string => (widths[column] ? padToWidth(cell, widths[column]) : cell);
  return cells.map((row) => (indent + row.map(pad).join('  ')).trimEnd());
}
