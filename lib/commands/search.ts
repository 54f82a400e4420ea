import { Command } from 'commander';
import { messageOf, usageError } from '../base/errors.ts';
import { displayPath, requireProject } from '../base/project.ts';
import { listSessionFiles, readSessionText } from '../sessions/store.ts';
import { jsonOption, type OutputOptions, print, warn } from './print.ts';

export const command = new Command('search')
  .summary('find text in past sessions')
  .description('Print every line of a past session that holds the text, whatever its case.\n\n  clawlike search "retry policy"')
  .argument('<query...>')
  .addOption(jsonOption())
  .action((words: string[], options: OutputOptions) => {
    const query = words.join(' ').toLowerCase();
    if (query.trim() === '') throw usageError('Give some text to search for.');
    const project = requireProject();
    const hits = listSessionFiles(project).flatMap((file) => {
      try {
        const lines = readSessionText(file).split('\n');
        return lines.flatMap((text, index) =>
          text.toLowerCase().includes(query)
            ? { session: file.id, path: displayPath(project, file.path), line: index + 1, score: 1, excerpt: text }
            : [],
        );
      } catch (error) {
        warn(messageOf(error));
        return [];
      }
    });
    print(options, hits, () => hits.map(({ path, line, excerpt }) => `${path}:${line}:${excerpt}`));
    if (hits.length === 0) process.exitCode = 1;
  });
