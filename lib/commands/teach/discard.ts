import { Command } from 'commander';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption } from '../print.ts';
import { decideEach } from './decision-text.ts';
import type { DecisionOptions } from './lesson-options.ts';

/** `reject` and `forget` do the same, to a candidate or a lesson, so that nobody has to know which one they have. */
export function discardCommand(name: string): Command {
  return new Command(name)
    .argument('<id...>', 'their ids, or the start of each')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action((ids: string[], options: DecisionOptions) =>
      decideEach(memoryHere(), options, ids, (id) => ({ act: 'discard', id, dryRun: options.dryRun })),
    );
}
