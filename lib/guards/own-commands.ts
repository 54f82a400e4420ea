import type { Call } from './match.ts';
import { programName } from './wrappers.ts';

/** A run of clawlike's own command line, in a line of shell. */
export interface OwnCommand {
  /** As the shell reading lists it. */
  words: string[];
  name: string;
  operands: string[];
  /** The values of each flag, by its name without dashes. */
  flags: Map<string, string[]>;
}

const SWITCHES = ['json', 'force', 'inline', 'dry-run', 'help'];

/** Those that would change something, so none with `--dry-run` or `--help`. */
export function findOwnCommands({ shell }: Call): OwnCommand[] {
  return shell.commands.flatMap((words) => {
    const [program = '', name = '', ...args] = /^(?:bash|sh|node)$/.test(programName(words[0] ?? '')) ? words.slice(1) : words;
    if (!/^clawlike(?:-code|\.cjs)?$/.test(programName(program))) return [];
    const command: OwnCommand = { words, name, operands: [], flags: new Map() };
    const rest = args.values();
    for (const word of rest) {
      const [, flag, attached] = /^--([\w-]+)(?:=(.*))?$/s.exec(word === '-h' ? '--help' : word) ?? [];
      if (word === '--') command.operands.push(...rest);
      else if (!flag) command.operands.push(word);
      else {
        const value = attached ?? (SWITCHES.includes(flag) ? '' : (rest.next().value ?? ''));
        command.flags.set(flag, [...(command.flags.get(flag) ?? []), value]);
      }
    }
    return command.flags.has('dry-run') || command.flags.has('help') ? [] : command;
  });
}
