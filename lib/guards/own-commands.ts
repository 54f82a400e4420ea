import type { Call } from './call.ts';
import type { Step } from './shell/read-shell.ts';
import { programName } from './shell/wrappers.ts';

/** A run of clawlike's own command line, in a line of shell. */
export interface OwnCommand {
  step: Step;
  name: string;
  operands: string[];
  /** The values of each flag, by its name without dashes. */
  flags: Map<string, string[]>;
}

const SWITCHES = ['json', 'force', 'inline', 'dry-run', 'help', 'guard', 'finish', 'new'];

/** Those that would change something, so none with `--dry-run` or `--help`. */
export function findOwnCommands({ shell }: Call): OwnCommand[] {
  return shell.steps.flatMap((step) => {
    const { words } = step;
    const [program = '', name = '', ...args] = programName(words[0] ?? '') === 'node' ? words.slice(1) : words;
    if (!/^clawlike(?:-code|\.cjs)?$/.test(programName(program))) return [];
    const command: OwnCommand = { step, name, operands: [], flags: new Map() };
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
