import { Option } from 'commander';
import { printable } from '../base/text.ts';

export interface OutputOptions {
  json?: boolean;
}

export const jsonOption = (): Option => new Option('--json', 'print the result as JSON');
export const dryRunOption = (): Option => new Option('--dry-run', 'say what would change, and change nothing');

type Line = string | false | undefined;

/** Prints `data` as JSON, or else the lines. Nothing that users wrote can move the cursor or recolour the terminal. */
export function print(options: OutputOptions, data: unknown, lines: () => Line[]): void {
  const text = options.json
    ? JSON.stringify(data, null, 2)
    : printable(
        lines()
          .filter((line) => typeof line === 'string')
          .join('\n'),
      );
  if (text !== '') process.stdout.write(`${text}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`clawlike: ${printable(message)}\n`);
}
