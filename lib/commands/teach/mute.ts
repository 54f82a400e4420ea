import { Command } from 'commander';
import { MuteJson } from '../../memory/json/lessons.ts';
import { describeMuteChange, muteLessons } from '../../memory/lessons/mute.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('mute')
    .summary('switch a lesson off for yourself, once or for a while')
    .description(
      `Switch lessons off in this clone: they do not guard, warn or get recalled. Nothing tracked changes, and your teammates keep them.
When the agent runs this, you are asked first.

  clawlike mute use-pnpm --for once
  clawlike mute use-pnpm no-force-push --for 2h`,
    )
    .argument('<id...>', 'their ids, or the start of each')
    .option('--for <span>', 'once (one call), session, or a duration such as 30m or 2h; until "unmute" if not given')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (ids: string[], options: OutputOptions & { for?: string; dryRun?: boolean }) => {
      const dryRun = options.dryRun ?? false;
      const changes = await muteLessons(memoryHere(), ids, options.for, dryRun);
      printResult(options, MuteJson, changes, () => changes.map((change) => describeMuteChange(change, dryRun)));
    });
