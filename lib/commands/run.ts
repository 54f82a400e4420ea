import { Command, CommanderError } from 'commander';
import { codeOf, errorCodeOf, explainError, messageOf } from '../base/errors.ts';
import { packageVersion } from '../base/package.ts';
import type { Exit } from './context.ts';
import { warn } from './print.ts';

/** By the heading in `--help`, and then by name. Only the command that was asked for is loaded. */
export type Commands = Record<string, Record<string, () => Promise<{ command: (exit: Exit) => Command }>>>;

export async function runProgram(commands: Commands): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  process.exitCode = await runCommandLine(commands, process.argv.slice(2));
}

/** Returns the exit code: 2 for a wrong call, and 1 for any other failure. */
export async function runCommandLine(commands: Commands, args: string[]): Promise<number> {
  let exitCode = 0;
  try {
    const program = await declareCommands(commands, args[0], (code) => {
      exitCode = code;
    });
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    // Commander has printed its help or its complaint already.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const { sandboxAdvice } = await import('../memory/open.ts');
    const advice = sandboxAdvice(error);
    warn(advice ? `${messageOf(error)}\n${advice}` : explainError(error));
    return errorCodeOf(error) === 'usage' ? 2 : 1;
  }
}

async function declareCommands(groups: Commands, first: string | undefined, exit: Exit): Promise<Command> {
  const program = new Command('clawlike')
    .description('Memory for coding agents, kept as markdown in your git repository. Start with "clawlike init".')
    .version(packageVersion())
    .addHelpText('after', '\n"clawlike COMMAND --help" gives flags and examples.')
    .configureHelp({ subcommandTerm: termOf })
    .commandsGroup('Help:')
    .helpCommand('help [command]', "show a command's flags and examples")
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  const all = Object.entries(groups).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ group, name, load })),
  );
  // Completion reads the declarations of all the others.
  const asked = all.filter(({ name }) => name === first && name !== 'completion');
  for (const { group, load } of asked.length > 0 ? asked : all) {
    const command = (await load()).command(exit);
    const output = command.configureOutput();
    program.addCommand(command.copyInheritedSettings(program).configureOutput(output).helpGroup(group));
  }
  return program;
}

/** One long list of arguments would push every summary past the edge of the screen. */
function termOf(command: Command): string {
  const usage = command.usage().replace('[options]', '').trim();
  return `${command.name()} ${usage.length > 16 ? '...' : usage}`.trim();
}
