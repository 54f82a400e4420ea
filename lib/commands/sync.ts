import { Command } from 'commander';
import { requireProject } from '../base/project.ts';
import { loadSettings } from '../base/settings.ts';
import { count } from '../base/text.ts';
import { finishQueue } from '../learning/drain.ts';
import { settleOwed } from '../learning/raise.ts';
import { reconcileSessions } from '../sessions/restore.ts';
import { jsonOption, type OutputOptions, print, warn } from './print.ts';

export const command = new Command('sync')
  .summary('finish queued work now')
  .description('Finish all queued work, waiting for the worker. Commit what is owed, and restore missing session files from git.')
  .addOption(jsonOption())
  .action(async (options: OutputOptions) => {
    const project = requireProject();
    const settings = loadSettings(project);
    const { done, failures } = await finishQueue(project);
    const waiting = await settleOwed(project, settings);
    const { restored, committed } = await reconcileSessions(project, settings);
    failures.forEach(warn);
    print(options, { jobs: done, failures, restored, committed, waiting: waiting ?? null }, () => [
      restored.length > 0 && `Restored ${count(restored.length, 'session file')}.`,
      committed.length > 0 && `Committed ${count(committed.length, 'session')}.`,
      waiting && `A commit is still waiting: ${waiting}.`,
      failures.length > 0 ? `${count(failures.length, 'job')} failed.` : 'All queued work is done.',
    ]);
    if (failures.length > 0) process.exitCode = 1;
  });
