import { Command } from 'commander';
import { failure, usageError } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { printable } from '../../base/text.ts';
import { refreshCaches } from '../../envelope/refresh-caches.ts';
import { expandHome } from '../../hosts/claude/auto-memory.ts';
import { loadKnowledge } from '../../learning/submit.ts';
import { type Project, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { isJsonFile, readBackup } from '../../transfer/backup/read.ts';
import { applyRestore, planRestore } from '../../transfer/backup/restore.ts';
import { applyImport, judge } from '../../transfer/import/judge.ts';
import { planSources } from '../../transfer/import/plan.ts';
import { canAsk, confirm } from '../confirm.ts';
import { dryRunOption, jsonOption, type OutputOptions, print } from '../print.ts';
import { type Report, restoreReport, sourcesReport } from './import-text.ts';

interface Options extends OutputOptions {
  dryRun?: boolean;
  yes?: boolean;
}

interface Import {
  preview: Report;
  apply: () => Promise<Report>;
}

/** It belongs to no one project, so it is imported only when it is named. */
const OPENCLAW_WORKSPACE = '~/.openclaw/workspace';

export const command = new Command('import')
  .summary("take in other tools' rules and memory, or restore a backup")
  .description(
    `Turn CLAUDE.md, AGENTS.md, Cursor rules, Claude Code's own memory or an openclaw workspace into candidates and
context files, or restore a backup. With no path it finds this project's sources, and passes over what Claude Code
loads already. It overwrites nothing that a person wrote, and on a terminal it asks first.

  clawlike import --dry-run
  clawlike import .cursor/rules ${OPENCLAW_WORKSPACE}
  clawlike import backup.json`,
  )
  .argument('[paths...]', 'rule files, folders of them, or one backup from "clawlike export --json"')
  .option('-y, --yes', 'do not ask')
  .addOption(dryRunOption())
  .addOption(jsonOption())
  .action(async (paths: string[], options: Options) => {
    const project = requireProject();
    const { preview, apply } = paths.some(isJsonFile) ? fromBackup(project, paths) : await fromSources(project, paths);
    const show = ({ json, details, summary, failed }: Report, withDetails: boolean): void => {
      print(options, json, () => [...(withDetails ? details : []), ...summary]);
      if (failed) process.exitCode = 1;
    };
    if (options.dryRun || !preview.changes) return show(preview, true);

    const asks = canAsk() && !options.yes;
    if (asks) {
      process.stderr.write(`${printable([...preview.details, ...preview.summary].join('\n'))}\n`);
      if (!(await confirm('Go ahead?'))) throw failure('Nothing was imported.');
    }
    const report = await apply();
    await refreshCaches(project, loadSettings(project));
    show(report, !asks);
  });

async function fromSources(project: Project, paths: string[]): Promise<Import> {
  const memory = loadKnowledge(project);
  const sources = judge(await planSources(project, paths, memory.lessons), memory);
  const preview = sourcesReport(project, sources, false);
  if (paths.length === 0 && stat(expandHome(OPENCLAW_WORKSPACE)))
    preview.details.push(`${OPENCLAW_WORKSPACE} is not this project's own; name it to import it.`);
  return { preview, apply: async () => sourcesReport(project, await applyImport(project, sources), true) };
}

function fromBackup(project: Project, paths: string[]): Import {
  const [path = '', another] = paths;
  if (another !== undefined)
    throw usageError('A backup is restored by itself. Name it alone, and the other paths in another run.');
  const plan = planRestore(project, readBackup(path));
  return {
    preview: restoreReport(plan, false),
    apply: async () => {
      await applyRestore(project, plan);
      return restoreReport(plan, true);
    },
  };
}
