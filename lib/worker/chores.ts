import { messageOf } from '../base/errors.ts';
import { catchUpJournal } from '../curation/catch-up.ts';
import { cacheRecap } from '../envelope/recap.ts';
import { refreshCaches } from '../envelope/refresh-caches.ts';
import { packSessions, sweepCrashReports } from '../git/pack.ts';
import { applyScores } from '../learning/apply-scores.ts';
import { acceptAutomatically } from '../learning/auto-accept.ts';
import { learnHabits } from '../learning/learn-habits.ts';
import { logError } from '../project/log.ts';
import type { Settings } from '../project/settings-schema.ts';
import { shelterSessions } from '../recording/shelter.ts';
import { updateIndex } from '../search/index/update.ts';
import type { Workspace } from './workspace.ts';

/** What follows the queue. `thorough` adds the chores that read every session, which are not worth doing for each turn. */
export async function doChores({ project, delivery }: Workspace, settings: Settings, thorough: boolean): Promise<void> {
  const { repository } = project;
  const chores: [name: string, wanted: boolean, run: () => unknown][] = [
    ['sessions', true, () => shelterSessions(project)],
    ['journal', true, () => catchUpJournal(project)],
    ['habits', thorough && settings['learn.habits'], () => learnHabits(project, settings)],
    ['curator', true, () => acceptAutomatically(project, settings, 'background')],
    ['scores', thorough, () => applyScores(project, settings)],
    ['recap', true, () => cacheRecap(project)],
    ['cache', true, () => refreshCaches(project, settings, delivery)],
    ['git', true, () => repository && packSessions(repository)],
    ['git', thorough, () => repository && sweepCrashReports(repository)],
    ['search', thorough, () => updateIndex(project)],
  ];
  for (const [name, wanted, run] of chores) {
    try {
      if (wanted) await run();
    } catch (error) {
      logError(project, name, messageOf(error));
    }
  }
}
