import { Command } from 'commander';
import { discard } from '../../curation/decide.ts';
import { dryRunOption, jsonOption } from '../print.ts';
import { reportDecision } from './decision-text.ts';
import { type DecisionOptions, toRequest } from './lesson-options.ts';

/** `reject` and `forget` do the same, to a candidate or a lesson, so that nobody has to know which one they have. */
export function discardCommand(name: string): Command {
  return new Command(name)
    .argument('<id>', 'its id, or the start of it')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (id: string, options: DecisionOptions) => {
      const request = toRequest(options);
      await reportDecision(request, options, await discard(request, id));
    });
}
