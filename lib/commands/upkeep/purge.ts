import { Command } from 'commander';
import { failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { PurgeJson } from '../../memory/json/upkeep.ts';
import { locateSession, purgeFromMemory } from '../../memory/upkeep.ts';
import type { Purge } from '../../upkeep/purge.ts';
import { confirm } from '../confirm.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printResult } from '../print.ts';

const BEYOND_REACH =
  "It cannot take back what other clones have already fetched, or what a git host keeps of replaced commits. Claude Code's own transcript stays too. If the session held a secret, revoke that secret.";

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
      if (
        !options.yes &&
        (memory.actor.by === 'agent' || !(await confirm(`${BEYOND_REACH}\nPurge session ${id}? This cannot be undone.`)))
      ) {
        throw failure('Nothing was purged. Answer yes, or pass --yes.');
      }
      const result = await purgeFromMemory(memory, id);
      printResult(options, PurgeJson, { session: id, purged: true, ...result }, () => [
        `Purged session ${id} from the files and the index${result.refs.length > 0 ? `, and from the history of ${result.refs.join(' and ')}` : ''}.`,
        teammates && "It is a teammate's, and stays on their remote branch until they purge it.",
        ...describeRest(result),
        BEYOND_REACH,
      ]);
      if (result.remote === 'waiting') exit(1);
    });

function describeRest({ remote, onBranch, uncommitted, objectsLeft, lessons }: Purge): (string | false)[] {
  return [
    remote === 'replaced' && "This clone's branch on the remote was replaced by one without it.",
    remote === 'waiting' &&
      'The remote may still have it, as the push failed ("clawlike status" says why). Run "clawlike sync" to try again.',
    onBranch && 'Commits on your own branches still hold it. clawlike never rewrites those; git-filter-repo can.',
    uncommitted !== undefined && `Its deletion is not committed: ${uncommitted}.`,
    objectsLeft > 0 &&
      `Git still stores ${count(objectsLeft, 'version')} of it, among objects of yours. "git gc --prune=now" drops those that nothing refers to.`,
    lessons.length > 0 && `These lessons came from it, and keep their quotes: ${lessons.join(', ')}.`,
  ];
}
