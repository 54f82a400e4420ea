import { Command } from 'commander';
import { MuteJson } from '../../memory/json/lessons.ts';
import { describeMuteChange, unmuteLessons } from '../../memory/lessons/mute.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('unmute')
    .summary('switch a muted lesson on again')
    .description('End every mute of these lessons. "clawlike status" lists what is muted.\n\n  clawlike unmute use-pnpm')
    .argument('<id...>', 'their ids, or the start of each')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (ids: string[], options: OutputOptions & { dryRun?: boolean }) => {
      const dryRun = options.dryRun ?? false;
      const changes = await unmuteLessons(memoryHere(), ids, dryRun);
      printResult(options, MuteJson, changes, () => changes.map((change) => describeMuteChange(change, dryRun)));
    });
