import { Option } from 'commander';
import type * as z from 'zod/mini';
import { printable } from '../base/text.ts';

export interface OutputOptions {
  json?: boolean;
}

export const jsonOption = (): Option => new Option('--json', 'print the result as JSON');
export const dryRunOption = (): Option => new Option('--dry-run', 'say what would change, and change nothing');

export type Line = string | false | undefined;

/** With `--json`, prints what the schema declares of `data`, and otherwise the lines. */
export function printResult<Schema extends z.ZodMiniType>(
  options: OutputOptions,
  schema: Schema,
  data: z.input<Schema>,
  lines: () => Line[],
): void {
  if (options.json) process.stdout.write(`${JSON.stringify(schema.parse(data), null, 2)}\n`);
  else printLines(lines());
}

/** Nothing that users wrote can move the cursor or recolour the terminal. */
export function printLines(lines: Line[], stream: NodeJS.WriteStream = process.stdout): void {
  const text = printable(lines.filter((line) => typeof line === 'string').join('\n'));
  if (text !== '') stream.write(`${text}\n`);
}

/** On a terminal, one line that each call replaces. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${text}`);
}

/** Counts the seconds on that line for as long as the work takes. */
export async function whileShowing<Result>(text: string, work: () => Promise<Result>): Promise<Result> {
  let seconds = 0;
  showProgress(`${text}…`);
  const timer = setInterval(() => showProgress(`${text}… ${++seconds} s`), 1000);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    showProgress('');
  }
}

export function warn(message: string): void {
  process.stderr.write(`clawlike: ${printable(message)}\n`);
}
