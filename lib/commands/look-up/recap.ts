import { Command } from 'commander';
import { parseWhen } from '../../base/dates.ts';
import { RecapJson } from '../../memory/json/sessions.ts';
import { recapSince } from '../../memory/sessions.ts';
import { displayPath } from '../../project/display-path.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber } from '../parse-option.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('recap')
    .summary('show recent summaries and open threads')
    .description(
      "Show recent sessions' summaries and open threads, this branch's first, as a new session gets them.\n\n  clawlike recap --since 24h",
    )
    .option('--since <when>', 'from this date or age, such as 2026-03-01 or 24h')
    .option('--max-length <n>', 'the most characters to print', wholeNumber)
    .addOption(jsonOption())
    .action((options: OutputOptions & { since?: string; maxLength?: number }) => {
      const from = options.since === undefined ? 0 : parseWhen(options.since, 'start');
      const memory = memoryHere();
      const { text, shown } = recapSince(memory, from, options.maxLength);
      const json = shown.map((entry) => ({ ...entry, session: entry.id, path: displayPath(memory.project, entry.path) }));
      printResult(options, RecapJson, json, () => [
        text || `No session has a summary${options.since ? ' from that time' : ' yet'}.`,
      ]);
    });
