import { Command } from 'commander';
import { usageError } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { settleBranch } from '../../git/branch-commit.ts';
import { hostMode } from '../../hosts/claude/environment.ts';
import { acceptAutomatically } from '../../learning/auto-accept.ts';
import { settleWaiting } from '../../learning/raise.ts';
import { type Project, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { commitSessionsOnBranch } from '../../recording/commit-on-branch.ts';
import { reconcileSessions, shareAllSessions } from '../../recording/restore.ts';
import { sessionMode } from '../../sessions/mode.ts';
import { pushFromSandbox } from '../../sharing/cloud-push.ts';
import { type Exchange, exchangeNow, openRemote } from '../../sharing/exchange.ts';
import { owesRewrite } from '../../sharing/share-state.ts';
import { sweepHalfWritten } from '../../upkeep/half-written.ts';
import { finishAllTurns } from '../../worker/finish-turns.ts';
import { jsonOption, type OutputOptions, print, warn } from '../print.ts';

export const command = new Command('sync')
  .summary('finish queued work, and exchange sessions')
  .description(
    `Finish all queued work, waiting for the worker. Commit what is owed, and restore missing session files from git.
Then, if sharing is on, push your sessions and fetch your teammates'.

  clawlike sync
  clawlike sync --all`,
  )
  .option('--all', 'also share the sessions from before sharing was turned on')
  .addOption(jsonOption())
  .action(async (options: OutputOptions & { all?: boolean }) => {
    const project = requireProject();
    const settings = loadSettings(project);
    if (options.all && !settings.share)
      throw usageError('Sharing is off. Turn it on first, with "clawlike config set share true".');
    sweepHalfWritten(project);
    if (project.repository) await settleBranch(project.repository);
    const { done, failures: failedJobs, deferred } = await finishAllTurns(project);
    await acceptAutomatically(project, settings, 'foreground');
    const owed = await settleWaiting(project, settings);
    const waiting = (sessionMode(settings) === 'branch' ? await commitSessionsOnBranch(project) : undefined) ?? owed;
    const { restored, committed } = await reconcileSessions(project, settings);
    if (options.all) {
      shareAllSessions(project);
      committed.push(...(await reconcileSessions(project, settings)).committed);
    }
    const { pushed, received, failures: failedExchanges } = await exchange(project, settings);

    const failures = [...failedJobs, ...failedExchanges];
    failures.forEach(warn);
    const hasNoRemote = settings.share && project.repository && !(await openRemote(project.repository, settings));
    print(
      options,
      { jobs: done, failures, deferred: deferred.length, restored, committed, waiting: waiting ?? null, pushed, received },
      () => [
        restored.length > 0 && `Restored ${count(restored.length, 'session file')}.`,
        committed.length > 0 && `Committed ${count(committed.length, 'session')}.`,
        pushed && 'Pushed your shared sessions.',
        received > 0 && `Received ${count(received, 'session')} from teammates.`,
        hasNoRemote && 'Sharing is on, but there is no remote to share with. Add one, or set "git.remote".',
        waiting && `A commit is still waiting: ${waiting}.`,
        deferred.length > 0 && `${count(deferred.length, 'digest')} must wait, as ${deferred.at(-1)}.`,
        failures.length > 0
          ? 'What failed is kept, and will be tried again.'
          : !waiting && deferred.length === 0 && 'All queued work is done.',
      ],
    );
    if (failures.length > 0) process.exitCode = 1;
  });

async function exchange(project: Project, settings: Settings): Promise<Exchange> {
  // A purge has to reach the remote even if sharing has been turned off since.
  if (!settings.share && !owesRewrite(project)) return { pushed: false, received: 0, failures: [] };
  const failure = hostMode() === 'cloud' ? await pushFromSandbox(project, settings, true) : undefined;
  const result = await exchangeNow(project, settings);
  return { ...result, failures: [failure ?? [], result.failures].flat() };
}
