import { Command, Option } from 'commander';
import { loadAllLessons } from '../../lessons/find.ts';
import { isGuard, KINDS, type Kind, lessonLine, SCOPES, type Scope, STATUSES, type Status } from '../../lessons/lesson.ts';
import { loadScores, NO_SCORE, type Score } from '../../lessons/scores.ts';
import { findStale } from '../../lessons/stale.ts';
import { displayPath, requireProject } from '../../project/project.ts';
import { jsonOption, type OutputOptions, print, warn } from '../print.ts';
import { table } from '../table.ts';
import { lessonJson, scoreJson } from '../teach/decision-text.ts';

interface Options extends OutputOptions {
  all?: boolean;
  stale?: boolean;
  status?: Status;
  scope?: Scope;
  kind?: Kind;
}

export const command = new Command('lessons')
  .summary('list lessons and candidates')
  .description('List the candidates that wait for a decision, and the active lessons.\n\n  clawlike lessons --status candidate')
  .option('--all', 'include disabled, rejected and archived ones')
  .option('--stale', 'only those that cite a file which has gone or changed')
  .addOption(new Option('--status <status>', 'only this status').choices(STATUSES))
  .addOption(new Option('--scope <scope>', 'only this scope').choices(SCOPES))
  .addOption(new Option('--kind <kind>', 'only this kind').choices(KINDS))
  .addOption(jsonOption())
  .action(async (options: Options) => {
    const project = requireProject();
    const all = loadAllLessons(project);
    for (const { path, problems } of all) for (const problem of problems) warn(`${displayPath(project, path)}: ${problem}`);
    const statuses: readonly Status[] = options.status ? [options.status] : options.all ? STATUSES : ['active', 'candidate'];
    const stale = new Map(Object.entries(await findStale(project, all)));
    const scores = loadScores(project);
    const scoreOf = (id: string): Score => scores.get(id) ?? NO_SCORE;
    const lessons = all
      .filter(({ id }) => !options.stale || stale.has(id))
      .filter(
        ({ status, scope, kind }) =>
          statuses.includes(status) && scope === (options.scope ?? scope) && kind === (options.kind ?? kind),
      )
      .sort((a, b) => Number(b.status === 'candidate') - Number(a.status === 'candidate'));
    const rows = lessons.map((lesson) => {
      const { id, status, scope, target, supersedes } = lesson;
      const reach = [target, isGuard(lesson) && lesson.action].filter(Boolean).join(', ');
      const notes = [
        status === 'candidate' && supersedes.length > 0 && `contradicts ${supersedes.join(', ')}`,
        stale.has(id) && `possibly stale: ${stale.get(id)}`,
        scoreOf(id).maturity !== 'candidate' && scoreOf(id).maturity,
      ];
      return [
        id,
        status,
        scope,
        reach || '-',
        [lessonLine(lesson, 200), ...notes.flatMap((note) => (note ? `[${note}]` : []))].join(' '),
      ];
    });
    print(
      options,
      lessons.map((lesson) => ({ ...lessonJson(lesson), ...scoreJson(scoreOf(lesson.id)), stale: stale.get(lesson.id) ?? null })),
      () =>
        rows.length > 0
          ? table([['ID', 'STATUS', 'SCOPE', 'REACH', 'LESSON'], ...rows])
          : [
              all.length > 0
                ? 'No lesson matches. "clawlike lessons --all" lists every one.'
                : 'No lessons yet. "clawlike remember TEXT" makes one.',
            ],
    );
  });
