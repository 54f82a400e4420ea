import { Command } from 'commander';
import { PurgeJson } from '../../memory/json/upkeep.ts';
import { locateSession, purgeFromMemory } from '../../memory/upkeep.ts';
import type { Purge } from '../../upkeep/purge.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type Line, type OutputOptions, printResult } from '../print.ts';
import { BEYOND_REACH, describeObjectsLeft, requireYes } from './rewriting.ts';

export const command = (exit: Exit): Command =>
  new Command('purge')
    .summary('erase a session for good')
    .description(
      `Erase a session from the files, the search index, and the local and shared histories. It does not come back.\n${BEYOND_REACH}\n\n  clawlike purge 44ded0a8`,
    )
    .argument('<session>', 'its id, or the start of it')
    .option('-y, --yes', 'do not ask')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (typed: string, options: OutputOptions & { yes?: boolean; dryRun?: boolean }) => {
      const memory = memoryHere();
      const { id, teammates } = await locateSession(memory, typed);
      if (options.dryRun)
        return printResult(options, PurgeJson, { session: id, purged: false }, () => [
          `Would purge session ${id}.`,
          BEYOND_REACH,
        ]);
      await requireYes(memory, options.yes, `${BEYOND_REACH}\nPurge session ${id}?`, 'Nothing was purged.');
      const result = await purgeFromMemory(memory, id);
      printResult(options, PurgeJson, { session: id, purged: true, ...result }, () => [
        `Purged session ${id} from the files and the index${result.refs.length > 0 ? `, and from the history of ${result.refs.join(' and ')}` : ''}.`,
        teammates && "It is a teammate's, and stays on their remote branch until they purge it.",
        ...describeRest(result),
        BEYOND_REACH,
      ]);
      if (result.remote === 'waiting') exit(1);
    });

function describeRest({ remote, onBranch, uncommitted, objectsLeft, lessons }: Purge): Line[] {
  return [
    remote === 'replaced' && "This clone's branch on the remote was replaced by one without it.",
    remote === 'waiting' &&
      'The remote may still have it, as the push failed ("clawlike status" says why). Run "clawlike sync" to try again.',
    onBranch && 'Commits on your own branches still hold it. clawlike never rewrites those; git-filter-repo can.',
    uncommitted !== undefined && `Its deletion is not committed: ${uncommitted}.`,
    describeObjectsLeft(objectsLeft),
    lessons.length > 0 && `These lessons came from it, and keep their quotes: ${lessons.join(', ')}.`,
  ];
}
