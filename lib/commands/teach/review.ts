import { Command } from 'commander';
import { lessonLine } from '../../lessons/lesson.ts';
import { Desk } from '../console/desk.ts';
import { type Entry, needOf } from '../console/entry.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';
import { table } from '../table.ts';
import { lessonJson, scoreJson } from './decision-text.ts';
import { toRequest } from './lesson-options.ts';

export const command = new Command('review')
  .summary('go through lessons in a full-screen console')
  .description(
    `Open a full-screen console on what needs a decision: candidates, contradictions and stale lessons.
Press ? there for its keys. With no terminal, or with --json, it lists them and exits.

  clawlike review
  clawlike review --json`,
  )
  .addOption(jsonOption())
  .action(async (options: OutputOptions) => {
    const memory = new Desk(toRequest({}));
    if (options.json || !process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
      return list(options, (await memory.load()).entries.filter(needOf));
    }
    const { runConsole }: typeof import('../console/run.ts') = require('../console/run.ts');
    process.exitCode = await runConsole(memory);
    print(options, undefined, () => memory.decisions);
  });

function list(options: OutputOptions, entries: Entry[]): void {
  const json = entries.map((entry) => ({
    ...lessonJson(entry.lesson),
    ...scoreJson(entry.score),
    needs: needOf(entry),
    stale: entry.stale ?? null,
    contradicts: entry.contradicts.map(({ id }) => id),
  }));
  const rows = entries.map((entry) => {
    const { lesson, contradicts, stale } = entry;
    const notes = [
      contradicts.length > 0 && `[contradicts ${contradicts.map(({ id }) => id).join(', ')}]`,
      stale && `[possibly stale: ${stale}]`,
    ];
    return [lesson.id, needOf(entry) ?? '', [lessonLine(lesson, 200), ...notes].filter(Boolean).join(' ')];
  });
  print(options, json, () => (rows.length > 0 ? table([['ID', 'NEEDS', 'LESSON'], ...rows]) : ['Nothing needs a decision.']));
}
