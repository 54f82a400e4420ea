import { Command } from 'commander';
import { UninstallJson } from '../../memory/json/setup.ts';
import { uninstall } from '../../memory/setup/install.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printResult } from '../print.ts';

export const command = (): Command =>
  new Command('uninstall')
    .summary('switch the plugin off here, and keep the memory')
    .description(
      'Take the plugin out of Claude Code for this repository. The memory stays, and "clawlike init" switches it on again.\n\n  clawlike uninstall --dry-run',
    )
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: OutputOptions & { dryRun?: boolean }) => {
      const memory = memoryHere();
      const { project } = memory;
      const { host, wasVendored, kept } = await uninstall(memory, options.dryRun ?? false);
      printResult(options, UninstallJson, { root: project.root, host, kept }, () => [
        `${options.dryRun ? 'Would switch clawlike off' : 'clawlike is switched off'} in ${project.root}.`,
        ...(host?.commands.length
          ? [
              `The plugin could not be removed from Claude Code (${host.error ?? '"claude" is not on PATH'}). Run:`,
              ...host.commands.map((line) => `  ${line}`),
            ]
          : []),
        wasVendored &&
          `The vendored runtime ${options.dryRun ? 'would be' : 'is'} taken out of .claude/. Committing that removes it for the team; "git restore .claude" keeps it for them.`,
        `The memory stays: ${kept.join(', ')}.`,
      ]);
    });
