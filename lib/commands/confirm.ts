import { createInterface } from 'node:readline';

export const canAsk = (): boolean => process.stdin.isTTY === true;

/** Asks on the terminal, or reads the answer from a pipe. Anything but yes, and no answer at all, is no. */
export function confirm(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    lines.on('close', () => resolve(false));
    lines.question(`${question} [y/N] `, (answer) => resolve(/^y(?:es)?$/i.test(answer.trim())));
  }).finally(() => lines.close());
}
