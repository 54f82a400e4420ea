import { Command } from 'commander';
import { decide } from '../../memory/lessons/decide.ts';
import { memoryHere } from '../context.ts';
import { printDecision } from './decision-text.ts';
import { type LessonOptions, toChanges, toGuardRequest, withLessonOptions } from './lesson-options.ts';

export const command = (): Command =>
  withLessonOptions(new Command('remember'))
    .summary('make an active lesson')
    .description(
      `Make an active lesson, in the team's scope unless it is given another, or --kind preference.

  clawlike remember "Use pnpm, never npm" --guard
  clawlike remember "Test before you commit" --run "git commit" --needs "make test" --action deny
  clawlike remember "I like short answers" --target USER.md --scope personal`,
    )
    .argument('<text...>', 'the lesson, in a sentence or two')
    .action(async (words: string[], options: LessonOptions) => {
      const { dryRun, force } = options;
      const memory = memoryHere();
      const changes = { ...toChanges(memory, options), text: words.join(' ') };
      printDecision(
        memory,
        options,
        await decide(memory, { act: 'remember', changes, dryRun, force, ...toGuardRequest(options) }),
      );
    });
