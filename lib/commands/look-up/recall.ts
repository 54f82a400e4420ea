import { Command } from 'commander';
import { RecallJson } from '../../memory/json/lessons.ts';
import { recallJson } from '../../memory/json/results.ts';
import { recallLessons } from '../../memory/lessons/read.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('recall')
    .summary('show which lessons a prompt would bring up')
    .description(
      'Show which lessons a prompt would bring up, and why.\n\n  clawlike recall "add a migration for the orders table"',
    )
    .argument('<text...>')
    .addOption(jsonOption())
    .action(async (words: string[], options: OutputOptions) => {
      const hits = await recallLessons(memoryHere(), words.join(' '));
      printResult(options, RecallJson, recallJson(hits), () =>
        hits.length === 0
          ? ['No lesson would be recalled.']
          : hits.flatMap(({ lesson, line, score, because }) => [
              line,
              `  score ${score.toFixed(2)}, for ${because.join(', ')}`,
              lesson.status === 'active' &&
                lesson.target &&
                `  A session has it from the start, with ${lesson.target}, and is not given it again.`,
            ]),
      );
    });
