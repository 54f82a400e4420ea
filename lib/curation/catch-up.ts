import { withLock } from '../base/lock.ts';
import { HOOK_LOCK_WAIT_MS, lessonsLock } from '../lessons/folders.ts';
import { countDue, writeDue } from '../lessons/journal/due.ts';
import { overlaySummary } from '../lessons/journal/overlay.ts';
import { settleJournal } from '../lessons/journal/settle.ts';
import { lessonsMode } from '../lessons/mode.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { commitDue } from './commit-due.ts';

/** Writes down what git has done to the decisions, if it has done anything. It touches nothing of the user's. */
export async function catchUpJournal(project: Project): Promise<void> {
  if (overlaySummary(project).lags) await withLock(lessonsLock(project), () => settleJournal(project), HOOK_LOCK_WAIT_MS);
}

/** Commits what is due on the user's branch, unsettled pending lines included. Returns why something is still due. */
export async function catchUpBranch(project: Project, settings: Settings): Promise<string | undefined> {
  if (countDue(project) === 0) return undefined;
  const commit = async (): Promise<string | undefined> => {
    await settleJournal(project);
    // The mode has been changed since, and the journal has the lessons.
    if (lessonsMode(project, settings) !== 'commit') writeDue(project, []);
    return (await commitDue(project)).findLast((outcome) => outcome.state === 'left')?.reason;
  };
  return withLock(lessonsLock(project), commit, HOOK_LOCK_WAIT_MS);
}
