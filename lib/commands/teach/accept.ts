import { Command } from 'commander';
import { decide } from '../../memory/decide.ts';
import { memoryHere } from '../context.ts';
import { printDecision } from './decision-text.ts';
import { type LessonOptions, toChanges, withLessonOptions } from './lesson-options.ts';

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

  clawlike accept use-pnpm
  clawlike accept use-pnpm --text "Use pnpm: the lockfile is pnpm's." --target TOOLS.md`,
    )
    .argument('<id>', 'its id, or the start of it')
    .action(async (id: string, options: LessonOptions & { inline?: boolean }) => {
      const { dryRun, force, inline } = options;
      const memory = memoryHere();
      printDecision(
        memory,
        options,
        await decide(memory, { act: 'accept', id, changes: toChanges(memory, options), inline, dryRun, force }),
      );
    });
