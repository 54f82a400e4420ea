import { createInterface } from 'node:readline';

export const canAsk = (): boolean => process.stdin.isTTY === true;

/** Asks on the terminal, or reads the answer from a pipe. There is none at the end of the input. */
function ask(question: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string | undefined>((resolve) => {
    lines.on('close', () => resolve(undefined));
    lines.question(question, (answer) => resolve(answer.trim()));
  }).finally(() => lines.close());
}

/** Enter gives `usual`. Anything else but yes is no. */
export async function askYesOrNo(question: string, usual: boolean): Promise<boolean | undefined> {
  const answer = await ask(`${question} ${usual ? '[Y/n]' : '[y/N]'} `);
  return answer === undefined ? undefined : answer === '' ? usual : /^y(?:es)?$/i.test(answer);
}

/** No answer at all is no. */
export const confirm = async (question: string, usual: boolean = false): Promise<boolean> =>
  (await askYesOrNo(question, usual)) ?? false;

/** Which of the numbers from 1 to `last`. It asks again until it understands. */
export async function pickNumbers(question: string, last: number): Promise<number[] | undefined> {
  for (;;) {
    const answer = await ask(`${question} [all, none, or numbers such as 1 3-5] `);
    const picked = answer === undefined ? undefined : readNumbers(answer, last);
    if (picked || answer === undefined) return picked;
    process.stderr.write(`Type all, none, or numbers from 1 to ${last}.\n`);
  }
}

export function readNumbers(typed: string, last: number): number[] | undefined {
  const all = Array.from({ length: last }, (_, index) => index + 1);
  if (/^(?:a|all|y|yes)$/i.test(typed)) return all;
  if (/^(?:n|no|none)$/i.test(typed)) return [];
  const ranges = typed
    .replace(/\s*[-–]\s*/g, '-')
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((part) => /^(\d+)(?:-(\d+))?\.?$/.exec(part))
    .map((found) => [Number(found?.[1]), Number(found?.[2] ?? found?.[1])] as const);
  const isValid = ranges.length > 0 && ranges.every(([from, to]) => from >= 1 && from <= to && to <= last);
  return isValid ? all.filter((number) => ranges.some(([from, to]) => number >= from && number <= to)) : undefined;
}
