import { once } from 'node:events';
import { basename } from 'node:path';
import { Command } from 'commander';
import { count } from '../../base/text.ts';
import { ExportJson } from '../../memory/json/transfer.ts';
import type { Memory } from '../../memory/open.ts';
import { backUp, exportLessons } from '../../memory/transfer.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import type { Export } from '../../transfer/export/plan.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, type Line, type OutputOptions, printResult, warn } from '../print.ts';

interface Options extends OutputOptions {
  dryRun?: boolean;
  auto?: boolean;
  sessions: boolean;
}

export const command = (): Command =>
  new Command('export')
    .summary('write the lessons where other agents read them, or make a backup')
    .description(
      `Write the active lessons into a marked region of a file, and leave the rest of it alone. A file that git can see
gets the team's lessons only. With no target it updates the regions that exist, or else starts one in AGENTS.md.

  clawlike export
  clawlike export CLAUDE.local.md
  clawlike export memory
  clawlike export --auto AGENTS.md
  clawlike export --json > backup.json`,
    )
    .argument('[targets...]', `AGENTS.md, CLAUDE.md, CLAUDE.local.md, another markdown file, or "memory" for Claude Code's own`)
    .option('--json', 'alone: print a full backup, which import restores. With a target or --dry-run: print the result as JSON')
    .option('--auto', 'keep these regions current from now on, in this clone')
    .option('--no-sessions', 'leave the sessions out of the backup')
    .addOption(dryRunOption())
    .action(async (targets: string[], options: Options) => {
      const memory = memoryHere();
      if (options.json && targets.length === 0 && !options.dryRun && !options.auto) return printBackup(memory, options.sessions);
      const exports = await exportLessons(memory, targets, options);
      printResult(options, ExportJson, exports, () => [
        ...exports.flatMap((one) => describe(memory.project, one, options.dryRun ?? false)),
        options.auto &&
          !options.dryRun &&
          'From now on each decision, and "clawlike sync", updates it. To stop: clawlike config unset export.auto',
      ]);
    });

async function printBackup(memory: Memory, withSessions: boolean): Promise<void> {
  for await (const piece of backUp(memory, withSessions, warn)) {
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

function describe(project: Project, { path, lessons, withheld, loadedTwice, changes }: Export, dryRun: boolean): Line[] {
  const [name, amount] = [displayPath(project, path), count(lessons.length, 'lesson')];
  const done = `${dryRun ? 'Would write' : 'Wrote'} ${amount} to ${name}.`;
  const unchanged =
    lessons.length > 0 ? `${name} is up to date, with ${amount}.` : `There is no active lesson to write to ${name}.`;
  const isPrivateByName = /^(?:CLAUDE\.local|MEMORY)\.md$/.test(basename(path));
  const wayOut = isPrivateByName
    ? 'git tracks it or does not ignore it. Have git ignore it, and export again'
    : 'other people read it. "clawlike export CLAUDE.local.md" includes them';
  return [
    changes.length > 0 ? done : unchanged,
    ...changes.flatMap((file) => [
      file.path !== path &&
        `  Topic file ${basename(file.path)}: ${file.change === 'remove' ? 'no longer needed' : 'read on demand'}`,
      ...(dryRun ? file.lines.map((line) => `    ${line}`) : []),
    ]),
    withheld.length > 0 && `  Left out: ${count(withheld.length, 'personal or global lesson')}, as ${wayOut}.`,
    loadedTwice.length > 0 &&
      `  Claude Code loads this file, so while the plugin is on it gets ${count(loadedTwice.length, 'lesson')} with a target twice.`,
  ];
}
