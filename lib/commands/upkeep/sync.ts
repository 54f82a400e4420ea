import { Command } from 'commander';
import { count } from '../../base/text.ts';
import { SyncJson } from '../../memory/json/upkeep.ts';
import { syncMemory } from '../../memory/upkeep.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult, warn } from '../print.ts';

export const command = (exit: Exit): Command =>
  new Command('sync')
    .summary('finish queued work, and exchange sessions')
    .description(
      `Finish all queued work, waiting for the worker. Commit what is owed, and restore missing session files from git.
Then push your sessions if sharing is on, and fetch your teammates' unless team.readSessions is off.

  clawlike sync
  clawlike sync --all`,
    )
    .option('--all', 'also share the sessions from before sharing was turned on')
    .addOption(jsonOption())
    .action(async (options: OutputOptions & { all?: boolean }) => {
      const synced = await syncMemory(memoryHere(), options.all ?? false);
      const { failures, deferred, restored, committed, waiting, pushed, received, notFetched, hasNoRemote } = synced;
      failures.forEach(warn);
      printResult(options, SyncJson, { ...synced, deferred: deferred.length }, () => [
        restored.length > 0 && `Restored ${count(restored.length, 'session file')}.`,
        committed.length > 0 && `Committed ${count(committed.length, 'session')}.`,
        pushed && 'Pushed your shared sessions.',
        received > 0 && `Received ${count(received, 'session')} from teammates.`,
        notFetched && `Teammates' sessions were not fetched (${notFetched}).`,
        hasNoRemote && 'Sharing is on, but there is no remote to share with. Add one, or set "git.remote".',
        waiting && `A commit is still waiting: ${waiting}.`,
        deferred.length > 0 && `${count(deferred.length, 'digest')} must wait, as ${deferred.at(-1)}.`,
        failures.length > 0
          ? 'What failed is kept, and will be tried again.'
          : !waiting && deferred.length === 0 && 'All queued work is done.',
      ]);
      if (failures.length > 0) exit(1);
    });
