import { Command } from 'commander';
import { usageError } from '../../base/errors.ts';
import { memoryHere } from '../context.ts';
import { decideEach } from './decision-text.ts';
import { type LessonOptions, toChanges, toGuardRequest, withLessonOptions } from './lesson-options.ts';

export const command = (): Command =>
  withLessonOptions(
    new Command('accept')
      .option('--text <text>', 'reword it')
      .option('--inline', 'write it as a bullet in its target file, with no file or guard of its own'),
  )
    .summary('make a candidate an active lesson')
    .description(
      `Make a candidate an active lesson, or take back one that was rejected, forgotten or replaced.
A preference becomes personal, and any other kind the team's.

  clawlike accept use-pnpm never-amend
  clawlike accept use-pnpm --text "Use pnpm: the lockfile is pnpm's." --target TOOLS.md`,
    )
    .argument('<id...>', 'their ids, or the start of each')
    .action(async (ids: string[], options: LessonOptions & { inline?: boolean }) => {
      const { dryRun, force, inline } = options;
      if (ids.length > 1 && options.text !== undefined) throw usageError('--text rewords one lesson. Give one id with it.');
      const memory = memoryHere();
      const changes = toChanges(memory, options);
      await decideEach(memory, options, ids, (id) => ({
        act: 'accept',
        id,
        changes,
        inline,
        dryRun,
        force,
        ...toGuardRequest(options),
      }));
    });
