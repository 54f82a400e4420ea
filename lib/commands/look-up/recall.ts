import { Command } from 'commander';
import { requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { loadIndex } from '../../recall/load-index.ts';
import { recallForPrompt } from '../../recall/recall-for-prompt.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';

export const command = new Command('recall')
  .summary('show which lessons a prompt would bring up')
  .description('Show which lessons a prompt would bring up, and why.\n\n  clawlike recall "add a migration for the orders table"')
  .argument('<text...>')
  .addOption(jsonOption())
  .action(async (words: string[], options: OutputOptions) => {
    const project = requireProject();
    const prompt = { text: words.join(' '), cwd: process.cwd(), isInContext: () => false };
    const hits = await recallForPrompt(project, loadSettings(project), loadIndex(project, 'full'), prompt);
    const json = hits.map(({ lesson: { id, text, status, scope, target }, score, because, stale }) => {
      return { id, text, status, scope, target: target ?? null, score: Number(score.toFixed(2)), because, stale: stale ?? null };
    });
    print(options, json, () =>
      hits.length === 0
        ? ['No lesson would be recalled.']
        : hits.flatMap(({ lesson, line, score, because }) => [
            line,
            `  score ${score.toFixed(2)}, for ${because.join(', ')}`,
            lesson.status === 'active' &&
              lesson.target &&
              `  A session has it from the start, with ${lesson.target}, and is not given it again.`,
          ]),
    );
  });
