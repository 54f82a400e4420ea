import { Command, Option } from 'commander';
import { InitJson } from '../../memory/json/setup.ts';
import { type Actor, actorHere } from '../../memory/open.ts';
import { initMemory } from '../../memory/setup/install.ts';
import { canAsk } from '../confirm.ts';
import type { Exit } from '../context.ts';
import { dryRunOption, jsonOption, printResult, whileShowing } from '../print.ts';
import { agentOption } from './agent-option.ts';
import { type InitOptions, runGuide } from './guide.ts';
import { describeInit, initJson } from './init-text.ts';

export const command = (exit: Exit): Command =>
  new Command('init')
    .summary('set up memory in this project')
    .description(
      `Create the starter context files that are missing, and install the plugin for this repository.
On a terminal it then guides you through what it recommends, and --yes takes all of that. With neither, it does only what the flags say.
It overwrites nothing, commits none of your work, and is safe to repeat.

  clawlike init
  clawlike init --yes --dry-run
  clawlike init --lessons side --agent claude,codex
  clawlike init --sessions off`,
    )
    .option('-y, --yes', 'take every recommendation; the guards that it shows are left for you to accept')
    .addOption(
      new Option('--sessions <mode>', 'commit sessions to a side ref, to your branch, or not at all').choices([
        'side',
        'branch',
        'off',
      ]),
    )
    .addOption(
      new Option(
        '--lessons <mode>',
        'for the whole repository: keep team lessons off your branches until you publish them, commit each on your branch, or leave them uncommitted',
      ).choices(['side', 'commit', 'leave']),
    )
    .addOption(agentOption('wire these agents, in place of Claude Code alone'))
    .option('--allow-reads', 'let Claude Code run the commands that only read, without asking you')
    .option('--hint', 'in Claude Code, give teammates who lack clawlike a hint, and the rules as text')
    .option('--share', "push your sessions from now on, and fetch your teammates'")
    .option('--vendor', 'copy the runtime into the repository, for cloud sandboxes and clones with nothing installed')
    .option('--here', 'start a separate memory in this folder, even if a folder above has one')
    .option('--no-wire', 'do not install the plugin into Claude Code')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: InitOptions) => {
      const actor = actorHere('command');
      const asks = canAsk() && process.stdout.isTTY && actor.by === 'user' && !options.json && !options.dryRun;
      const isDone = options.yes || asks ? await runGuide(actor, options) : await runPlain(actor, options);
      if (!isDone) exit(1);
    });

async function runPlain(actor: Actor, options: InitOptions): Promise<boolean> {
  const done = await whileShowing('Setting up', () => initMemory(process.cwd(), actor, options));
  printResult(options, InitJson, initJson(done), () => describeInit(done, options));
  return done.host?.state !== 'failed';
}
