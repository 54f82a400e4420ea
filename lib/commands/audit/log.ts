import { basename } from 'node:path';
import { Command } from 'commander';
import { parseWhen } from '../../base/dates.ts';
import { clip } from '../../base/text.ts';
import type { MemoryEvent } from '../../lessons/history/timeline.ts';
import { readMemoryLog } from '../../memory/audit.ts';
import { LogJson } from '../../memory/json/audit.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber } from '../parse-option.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';

interface Options extends OutputOptions {
  since?: string;
  until?: string;
  author?: string;
  file?: string;
  limit?: number;
}

export const command = (): Command =>
  new Command('log')
    .summary('show what was learned, when and from whom')
    .description(
      `Show the lessons that were proposed, accepted, edited, superseded and forgotten, and edits of context files.

  clawlike log --since 7d
  clawlike log --author dev --file AGENTS.md`,
    )
    .option('--since <when>', 'from this date or age, such as 2026-03-01 or 7d')
    .option('--until <when>', 'up to this date or age')
    .option('--author <name>', "a part of the teacher's name")
    .option('--file <path>', "a context file, with the lessons that target it, or a lesson's file")
    .option('--limit <n>', 'only the latest so many', wholeNumber)
    .addOption(jsonOption())
    .action(async (options: Options) => {
      const since = options.since === undefined ? undefined : parseWhen(options.since, 'start');
      const until = options.until === undefined ? undefined : parseWhen(options.until, 'end');
      const events = await readMemoryLog(memoryHere(), { ...options, since, until });
      printResult(options, LogJson, events, () =>
        events.length > 0 ? table(events.map(eventRow)) : ['Nothing has happened to the memory that fits.'],
      );
    });

export function eventRow({
  at,
  event,
  id,
  text,
  teacher,
  file,
  scope,
  commit,
  added,
  removed,
  published,
  from,
}: MemoryEvent): string[] {
  const what = id ? `${clip(text, 100)} (${id})` : `${basename(file)} +${added.length} -${removed.length}: ${clip(text, 100)}`;
  const state = [published === false && 'unpublished', from && from !== 'checkout' && from.replace('-', ' ')].filter(Boolean);
  const inGit = commit && `${commit.slice(0, 7)}${state.length > 0 ? ` (${state.join(', ')})` : ''}`;
  const where = inGit ?? (scope !== 'team' ? scope : event === 'proposed' ? '-' : 'uncommitted');
  return [at.slice(0, 16).replace('T', ' '), event, teacher ?? '-', where, what];
}
