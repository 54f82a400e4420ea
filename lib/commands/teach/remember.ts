import { Command } from 'commander';
import { remember } from '../../curation/decide.ts';
import { gitAuthor } from '../../git/git.ts';
import { currentSession, isRunByAgent } from '../../hosts/claude/environment.ts';
import { safeSessionId } from '../../hosts/claude/payload.ts';
import { reportDecision } from './decision-text.ts';
import { type LessonOptions, lessonText, toChanges, toRequest, withLessonOptions } from './lesson-options.ts';

export const command = withLessonOptions(new Command('remember'))
  .summary('make an active lesson')
  .description(
    `Make an active lesson, in the team's scope unless it is given another, or --kind preference.

  clawlike remember "Use pnpm, never npm" --target AGENTS.md --command npm --action deny
  clawlike remember "I like short answers" --target USER.md --scope personal`,
  )
  .argument('<text...>', 'the lesson, in a sentence or two')
  .action(async (words: string[], options: LessonOptions) => {
    const changes = toChanges(options);
    const text = lessonText(words.join(' '));
    const request = toRequest(options);
    const session = currentSession();
    const source = {
      session: session && safeSessionId(session),
      by: isRunByAgent() ? 'agent' : 'user',
      author: await gitAuthor(request.project.root),
    };
    await reportDecision(request, options, await remember(request, text, { ...changes, source }));
  });
