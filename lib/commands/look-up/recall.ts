import { Command } from 'commander';
import { RecallJson } from '../../memory/json/lessons.ts';
import { recallJson } from '../../memory/json/results.ts';
import { recallLessons } from '../../memory/lessons/read.ts';
import type { RecalledLine } from '../../recall/recall-for-prompt.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber } from '../parse-option.ts';
import { jsonOption, type Line, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('recall')
    .summary('show which lessons a prompt would bring up')
    .description(
      'Show which lessons a prompt would bring up, and why.\n\n  clawlike recall "add a migration for the orders table"',
    )
    .argument('<text...>')
    .option('--max-chars <n>', 'print only the lessons, and no more than this many characters', wholeNumber)
    .addOption(jsonOption())
    .action(async (words: string[], options: OutputOptions & { maxChars?: number }) => {
      const { maxChars } = options;
      const hits = await recallLessons(memoryHere(), words.join(' '), maxChars && maxChars - '\n'.length);
      printResult(options, RecallJson, recallJson(hits), () => (maxChars ? hits.map(({ line }) => line) : explain(hits)));
    });

function explain(hits: RecalledLine[]): Line[] {
  if (hits.length === 0) return ['No lesson would be recalled.'];
  return hits.flatMap(({ lesson, line, score, because }) => [
    line,
    `  score ${score.toFixed(2)}, for ${because.join(', ')}`,
    lesson.status === 'active' &&
      lesson.target &&
      `  A session has it from the start, with ${lesson.target}, and is not given it again.`,
  ]);
}
