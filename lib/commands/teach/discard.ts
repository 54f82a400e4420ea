import { Command } from 'commander';
import { decide } from '../../memory/decide.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption } from '../print.ts';
import { printDecision } from './decision-text.ts';
import type { DecisionOptions } from './lesson-options.ts';

/** `reject` and `forget` do the same, to a candidate or a lesson, so that nobody has to know which one they have. */
export function discardCommand(name: string): Command {
  return new Command(name)
    .argument('<id>', 'its id, or the start of it')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (id: string, options: DecisionOptions) => {
      const memory = memoryHere();
      printDecision(memory, options, await decide(memory, { act: 'discard', id, dryRun: options.dryRun }));
    });
}
