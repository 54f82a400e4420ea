import { Argument, Command } from 'commander';
import type { Feedback } from '../../lessons/fired.ts';
import { RatingJson } from '../../memory/json/lessons.ts';
import { rateLesson } from '../../memory/lessons/decide.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('rate')
    .summary('say that a lesson helped or misled')
    .description(
      'Say that a lesson helped or misled. It counts once for a session, or outside one for a day.\n\n  clawlike rate use-pnpm helpful',
    )
    .argument('<id>', 'its id, or the start of it')
    .addArgument(new Argument('<verdict>').choices(['helpful', 'harmful']))
    .addOption(jsonOption())
    .action(async (typed: string, verdict: Feedback['verdict'], options: OutputOptions) => {
      const rated = await rateLesson(memoryHere(), typed, verdict);
      printResult(options, RatingJson, rated, () => [
        `${rated.id}: ${rated.helpful} helpful, ${rated.harmful} harmful; score ${rated.score}, maturity ${rated.maturity}.`,
      ]);
    });
