import { Command } from 'commander';
import { parseWhen } from '../../base/dates.ts';
import { currentBranch, renderRecap, toRecapEntry } from '../../envelope/recap.ts';
import { displayPath, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { SETTINGS } from '../../project/settings-schema.ts';
import { loadCatalog } from '../../sessions/catalog.ts';
import { wholeNumber } from '../parse-option.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';

export const command = new Command('recap')
  .summary('show recent summaries and open threads')
  .description(
    "Show recent sessions' summaries and open threads, this branch's first, as a new session gets them.\n\n  clawlike recap --since 24h",
  )
  .option('--since <when>', 'from this date or age, such as 2026-03-01 or 24h')
  .option('--max-length <n>', 'the most characters to print', wholeNumber)
  .addOption(jsonOption())
  .action((options: OutputOptions & { since?: string; maxLength?: number }) => {
    const from = options.since === undefined ? 0 : parseWhen(options.since, 'start');
    const project = requireProject();
    const entries = loadCatalog(project).filter(({ summary, ended }) => summary !== '' && (Date.parse(ended) || 0) >= from);
    const maxLength = options.maxLength ?? (loadSettings(project)['recap.maxLength'] || SETTINGS['recap.maxLength'].fallback);
    // One character is left for the line end.
    const { text, shown } = renderRecap(entries.map(toRecapEntry), currentBranch(project), Math.max(1, maxLength - 1));
    const json = shown.map(({ id, path, ended, branch, author, summary, threads }) => {
      return {
        session: id,
        path: displayPath(project, path),
        ended,
        branch: branch ?? null,
        author: author ?? null,
        summary,
        threads,
      };
    });
    print(options, json, () => [text || `No session has a summary${options.since ? ' from that time' : ' yet'}.`]);
  });
