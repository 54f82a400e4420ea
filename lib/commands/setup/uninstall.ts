import { Command } from 'commander';
import { createOnce, remove } from '../../base/files.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import { isVendored, unvendor } from '../../hosts/claude/vendor.ts';
import { unwireHost } from '../../hosts/claude/wiring.ts';
import { waitForLateRuns } from '../../project/late.ts';
import { requireProject } from '../../project/project.ts';
import { offSwitch } from '../../project/store.ts';
import { dryRunOption, jsonOption, type OutputOptions, print } from '../print.ts';

export const command = new Command('uninstall')
  .summary('switch the plugin off here, and keep the memory')
  .description(
    'Take the plugin out of Claude Code for this repository. The memory stays, and "clawlike init" switches it on again.\n\n  clawlike uninstall --dry-run',
  )
  .addOption(dryRunOption())
  .addOption(jsonOption())
  .action(async (options: OutputOptions & { dryRun?: boolean }) => {
    const project = requireProject();
    const vendored = isVendored(project.workFolder);
    if (!options.dryRun) {
      // The plugin may also be installed for the whole user, and a running session keeps its hooks.
      createOnce(offSwitch(project));
      await waitForLateRuns(project);
      remove(project.cache);
    }
    const host = options.dryRun ? undefined : await unwireHost(project.workFolder);
    if (vendored && !options.dryRun) unvendor(project.workFolder);
    const kept = [`${project.root}/.clawlike`, ...(project.repository ? [project.store, SIDE_REF] : [])];
    print(options, { root: project.root, host: host ?? null, kept }, () => [
      `${options.dryRun ? 'Would switch clawlike off' : 'clawlike is switched off'} in ${project.root}.`,
      ...(host?.commands.length
        ? [
            `The plugin could not be removed from Claude Code (${host.error ?? '"claude" is not on PATH'}). Run:`,
            ...host.commands.map((line) => `  ${line}`),
          ]
        : []),
      vendored &&
        `The vendored runtime ${options.dryRun ? 'would be' : 'is'} taken out of .claude/. Committing that removes it for the team; "git restore .claude" keeps it for them.`,
      `The memory stays: ${kept.join(', ')}.`,
    ]);
  });
