import wrapAnsi from 'wrap-ansi';
import type { Line } from './print.ts';

/** On a terminal, a long line goes on under its own text. Words stay whole, so that a path can be copied, and so does `git add …`. */
export function fitted(line: Line): Line {
  if (!line || !process.stdout.columns || /^ {2}\S.*: +git add /.test(line)) return line;
  const label = /^\s*(?:\d+\.\s|\S+\s{2,})?/.exec(line)?.[0] ?? '';
  const rest = wrapAnsi(line.slice(label.length), Math.max(30, process.stdout.columns - label.length));
  return label + rest.replaceAll('\n', `\n${' '.repeat(label.length)}`);
}
