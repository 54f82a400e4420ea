import { Command } from 'commander';
import { parseWhen } from '../../base/dates.ts';
import { type PastCall, pastCalls } from '../../guards/replay.ts';
import { loadAllLessons } from '../../lessons/find.ts';
import { readUsage } from '../../model/usage.ts';
import { type Project, requireProject } from '../../project/project.ts';
import { loadCatalog, type SessionEntry } from '../../sessions/catalog.ts';
import { readSessions } from '../../sessions/store.ts';
import { mergeForks } from '../../upkeep/stats/conversations.ts';
import { computeStats } from '../../upkeep/stats/figures.ts';
import { canReplay } from '../../upkeep/stats/recurrence.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';
import { renderStats } from './stats-text.ts';

export const command = new Command('stats')
  .summary('show whether the memory is helping, and what it costs')
  .description(
    `Count the lessons learned, the guards fired and obeyed, mistakes before and after their lessons,
the lessons that never fire, the tokens injected and the model calls made.

  clawlike stats
  clawlike stats --since 30d`,
  )
  .option('--since <when>', 'count from then on: a date, or a span such as 30d')
  .addOption(jsonOption())
  .action((options: OutputOptions & { since?: string }) => {
    const since = options.since === undefined ? 0 : Math.max(0, parseWhen(options.since, 'start'));
    const project = requireProject();
    const [catalog, lessons] = [loadCatalog(project), loadAllLessons(project)];
    const calls = lessons.some((lesson) => lesson.status === 'active' && canReplay(lesson)) ? loadCalls(project, catalog) : [];
    const records = { conversations: mergeForks(catalog), lessons, calls, usage: readUsage(project) };
    const stats = computeStats(records, since, Date.now());
    print(options, stats, () => renderStats(stats));
  });

/** Each call is filed under its conversation, so that the copy in a fork is the same session's. */
function loadCalls(project: Project, catalog: SessionEntry[]): PastCall[] {
  return catalog.flatMap((entry) =>
    [...readSessions(project, [entry])].flatMap((session) => pastCalls({ ...session, id: entry.origin }, project.workFolder)),
  );
}
