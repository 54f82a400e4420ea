import { Command, Option } from 'commander';
import { isGuard, KINDS, lessonLine, SCOPES, STATUSES } from '../../lessons/lesson.ts';
import { LessonsJson } from '../../memory/json/lessons.ts';
import { chooseLessons, describeMute, type LessonChoice, listLessons } from '../../memory/lessons/read.ts';
import { standingCell } from '../../memory/words/standing.ts';
import { displayPath } from '../../project/display-path.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult, warn } from '../print.ts';
import { table } from '../table.ts';

type Options = OutputOptions & LessonChoice;

export const command = (): Command =>
  new Command('lessons')
    .summary('list lessons and candidates')
    .description('List the candidates that wait for a decision, and the active lessons.\n\n  clawlike lessons --status candidate')
    .option('--all', 'include disabled, rejected and archived ones')
    .option('--stale', 'only those that cite a file which has gone or changed')
    .addOption(new Option('--status <status>', 'only this status').choices(STATUSES))
    .addOption(new Option('--scope <scope>', 'only this scope').choices(SCOPES))
    .addOption(new Option('--kind <kind>', 'only this kind').choices(KINDS))
    .addOption(jsonOption())
    .action(async (options: Options) => {
      const memory = memoryHere();
      const all = await listLessons(memory);
      for (const { path, problems } of all)
        for (const problem of problems) warn(`${displayPath(memory.project, path)}: ${problem}`);
      const lessons = chooseLessons(all, options);
      const isInGit = lessons.some(({ from }) => from);
      const rows = lessons.map((lesson) => {
        const { id, status, scope, target, supersedes, stale, maturity } = lesson;
        const reach = [target, isGuard(lesson) && lesson.action].filter(Boolean).join(', ');
        const notes = [
          status === 'candidate' && supersedes.length > 0 && `contradicts ${supersedes.join(', ')}`,
          ...lesson.mutes.map((mute) => `muted ${describeMute(mute)}`),
          stale && `possibly stale: ${stale}`,
          maturity !== 'candidate' && maturity,
        ];
        return [
          id,
          status,
          scope,
          reach || '-',
          ...(isInGit ? [standingCell(lesson)] : []),
          [lessonLine(lesson, 200), ...notes.flatMap((note) => (note ? `[${note}]` : []))].join(' '),
        ];
      });
      printResult(options, LessonsJson, lessons, () =>
        rows.length > 0
          ? table([['ID', 'STATUS', 'SCOPE', 'REACH', ...(isInGit ? ['GIT'] : []), 'LESSON'], ...rows])
          : [
              all.length > 0
                ? 'No lesson matches. "clawlike lessons --all" lists every one.'
                : 'No lessons yet. "clawlike remember TEXT" makes one.',
            ],
      );
    });
