import { Command } from 'commander';
import { describeOverlap } from '../../guards/describe.ts';
import { lessonLine } from '../../lessons/lesson.ts';
import { roundScore } from '../../lessons/scores.ts';
import { ReviewJson } from '../../memory/json/lessons.ts';
import type { Entry } from '../../memory/lessons/review-entries.ts';
import { loadEntries, needOf, repeatedBy } from '../../memory/lessons/review-entries.ts';
import { describeStanding } from '../../memory/words/standing.ts';
import { Desk } from '../console/desk.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printLines, printResult } from '../print.ts';
import { table } from '../table.ts';

export const command = (exit: Exit): Command =>
  new Command('review')
    .summary('go through lessons in a full-screen console')
    .description(
      `Open a full-screen console on what needs a decision: candidates, contradictions, duplicate guards, stale lessons
and guards that keep being muted.
Press ? there for its keys. With no terminal, or with --json, it lists them and exits.

  clawlike review
  clawlike review --json`,
    )
    .addOption(jsonOption())
    .action(async (options: OutputOptions) => {
      const memory = memoryHere('console');
      if (options.json || !process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
        return list(options, (await loadEntries(memory)).filter(needOf));
      }
      const desk = new Desk(memory);
      const { runConsole }: typeof import('../console/run.ts') = require('../console/run.ts');
      exit(await runConsole(desk));
      printLines(desk.decisions);
    });

function list(options: OutputOptions, entries: Entry[]): void {
  const json = entries.map((entry) => ({
    ...entry.lesson,
    ...roundScore(entry.score),
    ...entry.standing,
    needs: needOf(entry),
    stale: entry.stale,
    contradicts: entry.contradicts.map(({ id }) => id),
    repeats: repeatedBy(entry).map(({ id }) => id),
  }));
  const rows = entries.map((entry) => {
    const { lesson, contradicts, stale, standing } = entry;
    const notes = [
      contradicts.length > 0 && `[contradicts ${contradicts.map(({ id }) => id).join(', ')}]`,
      ...entry.overlaps.slice(0, 3).map((overlap) => `[${describeOverlap(overlap)}]`),
      entry.oftenMuted > 0 && `[muted ${entry.oftenMuted} times]`,
      stale && `[possibly stale: ${stale}]`,
      standing.from && `[${describeStanding(standing)}]`,
    ];
    return [lesson.id, needOf(entry) ?? '', [lessonLine(lesson, 200), ...notes].filter(Boolean).join(' ')];
  });
  printResult(options, ReviewJson, json, () =>
    rows.length > 0 ? table([['ID', 'NEEDS', 'LESSON'], ...rows]) : ['Nothing needs a decision.'],
  );
}
