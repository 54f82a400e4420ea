import { Command } from 'commander';
import { accept } from '../../curation/decide.ts';
import { reportDecision } from './decision-text.ts';
import { type LessonOptions, toChanges, toRequest, withLessonOptions } from './lesson-options.ts';

export const command = withLessonOptions(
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
    const request = toRequest(options);
    await reportDecision(request, options, await accept(request, id, toChanges(options), options.inline));
  });
