import { isAbsolute } from 'node:path';
import { Command } from 'commander';
import { count } from '../../base/text.ts';
import type { Trace } from '../../hosts/setup.ts';
import { SETUPS } from '../../hosts/setups.ts';
import { UninstallJson } from '../../memory/json/setup.ts';
import { uninstall } from '../../memory/setup/uninstall.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type Line, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';
import { agentOption } from './agent-option.ts';

export const command = (exit: Exit): Command =>
  new Command('uninstall')
    .summary('switch the plugin off here, and keep the memory')
    .description(
      'Take the plugin out of Claude Code for this repository, and the wiring out of other agents. The memory stays, and "clawlike init" switches it on again.\nIt ends with a list of what is left on this machine.\n\n  clawlike uninstall --dry-run\n  clawlike uninstall --agent codex',
    )
    .addOption(agentOption('take out only these agents, and leave the memory on'))
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: OutputOptions & { dryRun?: boolean; agent?: HostId[] }) => {
      const memory = memoryHere();
      const { project } = memory;
      const { host, agents, wasVendored, kept, left, unpublished } = await uninstall(
        memory,
        options.dryRun ?? false,
        options.agent,
      );
      printResult(options, UninstallJson, { root: project.root, host, agents, kept, left }, () => [
        !options.agent && `${options.dryRun ? 'Would switch clawlike off' : 'clawlike is switched off'} in ${project.root}.`,
        ...(host?.commands.length
          ? [
              `The plugin could not be removed from Claude Code (${host.error ?? '"claude" is not on PATH'}). Run:`,
              ...host.commands.map((line) => `  ${line}`),
            ]
          : []),
        options.agent && host?.commands.length === 0 && 'The plugin is taken out of Claude Code here.',
        ...agents.map(({ title, state, files, error }) =>
          error
            ? `${title}'s wiring could not be taken out: ${error}`
            : `${title}'s wiring ${state === 'planned' ? 'would be' : 'is'} taken out of ${files.join(', ')}.`,
        ),
        agents.some(({ state, files }) => state === 'done' && files.some(isShared)) &&
          project.repository &&
          'Committing that unwires the whole team; "git restore" keeps it for them.',
        ...(options.agent ?? []).map(
          (id) => id !== 'claude' && !agents.some(({ agent }) => agent === id) && `${SETUPS[id].title} is not wired here.`,
        ),
        wasVendored &&
          `The vendored runtime ${options.dryRun ? 'would be' : 'is'} taken out of .claude/. Committing that removes it for the team; "git restore .claude" keeps it for them.`,
        ...(options.agent ? [`The memory stays: ${kept.join(', ')}.`] : describeLeft(left, unpublished)),
      ]);
      if (agents.some(({ state }) => state === 'failed')) exit(1);
    });

const isShared = (file: string): boolean => !isAbsolute(file) && !file.includes('.local.');

function describeLeft(left: Trace[], unpublished: number): Line[] {
  const commands = left.flatMap(({ remove }) => (remove ? `  ${remove}` : []));
  return [
    '',
    'The memory stays, and "clawlike init" switches it on again. Left on this machine:',
    ...table(
      left.map(({ path, holds }) => [path, holds]),
      '  ',
    ),
    '',
    unpublished > 0 &&
      `Only this clone has ${count(unpublished, 'change')} to the team's lessons. To lose nothing, first run: clawlike publish --push`,
    `To leave nothing, delete the folders${commands.length > 0 ? ', and run:' : '.'}`,
    ...commands,
  ];
}
