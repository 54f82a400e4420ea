import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { codeOf, exitCodeOf, messageOf } from '../base/errors.ts';
import { packageRoot } from '../base/project.ts';
import { warn } from './print.ts';

type Load = () => Promise<{ command: Command }>;

/** Only the command that was asked for is loaded. */
const GROUPS: Record<string, Record<string, Load>> = {
  'Set up:': {
    init: () => import('./init.ts'),
    uninstall: () => import('./uninstall.ts'),
    config: () => import('./config.ts'),
    status: () => import('./status.ts'),
    doctor: () => import('./doctor.ts'),
    completion: () => import('./completion.ts'),
  },
  'Teach:': {
    remember: () => import('./remember.ts'),
    accept: () => import('./accept.ts'),
    reject: () => import('./reject.ts'),
    edit: () => import('./edit.ts'),
    forget: () => import('./forget.ts'),
    rate: () => import('./rate.ts'),
    review: () => import('./review.ts'),
  },
  'Learn:': {
    learn: () => import('./learn.ts'),
    skill: () => import('./skill.ts'),
    import: () => import('./import.ts'),
    export: () => import('./export.ts'),
  },
  'Look up:': {
    search: () => import('./search.ts'),
    show: () => import('./show.ts'),
    recap: () => import('./recap.ts'),
    recall: () => import('./recall.ts'),
    check: () => import('./check.ts'),
    lessons: () => import('./lessons.ts'),
  },
  'Audit:': {
    log: () => import('./log.ts'),
    why: () => import('./why.ts'),
    backtest: () => import('./backtest.ts'),
    stats: () => import('./stats.ts'),
  },
  'Upkeep:': {
    sync: () => import('./sync.ts'),
    clean: () => import('./clean.ts'),
    purge: () => import('./purge.ts'),
  },
};

async function main(): Promise<void> {
  const program = new Command('clawlike')
    .description('Memory for Claude Code, kept as markdown in your git repository.')
    .version(JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version)
    .addHelpText('after', '\nStart with "clawlike init". "clawlike COMMAND --help" gives flags and examples.')
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim() })
    .commandsGroup('Help:')
    .helpCommand('help [command]', "show a command's flags and examples")
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for usage)')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
  const all = Object.entries(GROUPS).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ group, name, load })),
  );
  // Completion reads the declarations of all the others.
  const asked = all.filter(({ name }) => name === process.argv[2] && name !== 'completion');
  for (const { group, load } of asked.length > 0 ? asked : all) {
    const { command } = await load();
    const output = command.configureOutput();
    program.addCommand(command.copyInheritedSettings(program).configureOutput(output).helpGroup(group));
  }
  await program.parseAsync();
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

main().catch((error) => {
  warn(messageOf(error));
  process.exitCode = exitCodeOf(error);
});
