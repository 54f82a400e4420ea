import { Command } from 'commander';
import { failure } from '../../base/errors.ts';
import { shellWord } from '../../base/text.ts';
import { describeBacktest, describeTriggers } from '../../guards/describe.ts';
import { isGuard, lessonLine } from '../../lessons/lesson.ts';
import { backtester } from '../../memory/guards.ts';
import { LessonBacktestJson } from '../../memory/json/lessons.ts';
import { lookUpLesson } from '../../memory/lessons/read.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber } from '../parse-option.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { exampleLines } from './backtest-text.ts';

export const command = (): Command =>
  new Command('backtest')
    .summary("replay a lesson's triggers over past sessions")
    .description("Replay a lesson's triggers over the tool calls of past sessions.\n\n  clawlike backtest use-pnpm")
    .argument('<id>', 'its id, or the start of it')
    .option('--max-sessions <n>', 'how many of the latest sessions to read', wholeNumber, 1_000)
    .addOption(jsonOption())
    .action((id: string, options: OutputOptions & { maxSessions: number }) => {
      const memory = memoryHere();
      const lesson = lookUpLesson(memory, id);
      const result = backtester(memory, options.maxSessions)(lesson);
      if (!result)
        throw failure(
          `${lesson.id} has no triggers to replay. Give it a guard with "clawlike edit ${shellWord(lesson.id)} --guard".`,
        );
      printResult(options, LessonBacktestJson, { id: lesson.id, ...result }, () => [
        lessonLine(lesson, 300),
        isGuard(lesson) && `  Guard: ${describeTriggers(lesson)}`,
        `  Backtest: ${describeBacktest(result)}.`,
        result.tooBroad && '  That is a large share of ordinary work. Narrow it with more words, or with --unless.',
        ...exampleLines(result, '    '),
      ]);
    });
