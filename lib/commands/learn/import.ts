import { Command } from 'commander';
import { failure, usageError } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { expandHome } from '../../base/homes.ts';
import { ImportJson } from '../../memory/json/transfer.ts';
import type { Memory } from '../../memory/open.ts';
import { isBackup, planImport, planRestoration } from '../../memory/transfer.ts';
import { canAsk, confirm } from '../confirm.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printLines, printResult } from '../print.ts';
import { type Report, restoreReport, sourcesReport } from './import-text.ts';

interface Options extends OutputOptions {
  dryRun?: boolean;
  yes?: boolean;
}

interface Preview {
  preview: Report;
  apply: () => Promise<Report>;
}

/** It belongs to no one project, so it is imported only when it is named. */
const OPENCLAW_WORKSPACE = '~/.openclaw/workspace';

export const command = (exit: Exit): Command =>
  new Command('import')
    .summary("take in other tools' rules and memory, or restore a backup")
    .description(
      `Turn other tools' rules and memory into candidates and context files, or restore a backup.
It reads CLAUDE.md, AGENTS.md, the rules of Cursor, Windsurf, Kiro, Cline, Copilot and hookify, Claude Code's own memory and openclaw.
With no path it finds this project's sources, and passes over what Claude Code loads already.
It overwrites nothing that a person wrote, and on a terminal it asks first.

  clawlike import --dry-run
  clawlike import .cursor/rules ${OPENCLAW_WORKSPACE}
  clawlike import backup.json`,
    )
    .argument('[paths...]', 'rule files, folders of them, or one backup from "clawlike export --json"')
    .option('-y, --yes', 'do not ask')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (paths: string[], options: Options) => {
      const memory = memoryHere();
      const { preview, apply } = paths.some((path) => isBackup(memory, path))
        ? fromBackup(memory, paths)
        : await fromSources(memory, paths);
      const show = ({ json, details, summary, failed }: Report, withDetails: boolean): void => {
        printResult(options, ImportJson, json, () => [...(withDetails ? details : []), ...summary]);
        if (failed) exit(1);
      };
      if (options.dryRun || !preview.changes) return show(preview, true);

      const asks = canAsk() && !options.yes;
      if (asks) {
        printLines([...preview.details, ...preview.summary], process.stderr);
        if (!(await confirm('Go ahead?'))) throw failure('Nothing was imported.');
      }
      show(await apply(), !asks);
    });

async function fromSources(memory: Memory, paths: string[]): Promise<Preview> {
  const { planned, apply } = await planImport(memory, paths);
  const preview = sourcesReport(memory.project, planned, false);
  if (paths.length === 0 && stat(expandHome(OPENCLAW_WORKSPACE)))
    preview.details.push(`${OPENCLAW_WORKSPACE} is not this project's own; name it to import it.`);
  return { preview, apply: async () => sourcesReport(memory.project, await apply(), true) };
}

function fromBackup(memory: Memory, paths: string[]): Preview {
  const [path = '', another] = paths;
  if (another !== undefined)
    throw usageError('A backup is restored by itself. Name it alone, and the other paths in another run.');
  const { planned, apply } = planRestoration(memory, path);
  return { preview: restoreReport(planned, false), apply: async () => restoreReport(await apply(), true) };
}
