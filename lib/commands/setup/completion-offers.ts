import type { Argument, Command, Option } from 'commander';

export type Offer = [word: string, meaning?: string];

/** Values that depend on the repository. */
export type Lookup = (what: 'lessons' | 'sessions' | 'targets' | 'settings') => Offer[];

/** What can stand in place of the last word, going by the commands' own declarations. */
export function offersFor(program: Command, words: string[], lookup: Lookup): Offer[] {
  const typed = words.at(-1) ?? '';
  const help = program.createHelp();
  const commands = help.visibleCommands(program).map((one): Offer => [one.name(), one.summary() || one.description()]);
  const [name, ...earlier] = words.slice(0, -1);
  const command = name === undefined ? program : program.commands.find((one) => one.name() === name);
  if (!command) return name === 'help' && earlier.length === 0 ? startingWith(typed, commands) : [];

  const options = help.visibleOptions(command);
  const takingValue = (flag: string | undefined): Option | undefined =>
    options.find(({ long, short, required }) => required && flag !== undefined && (flag === long || flag === short));
  const positional: string[] = [];
  let waiting: Option | undefined;
  let takesFlags = true;
  for (const word of earlier) {
    if (waiting) waiting = undefined;
    else if (!takesFlags || !word.startsWith('-')) positional.push(word);
    else if (word === '--') takesFlags = false;
    else waiting = takingValue(word);
  }

  if (waiting) return startingWith(typed, optionValues(waiting, lookup));
  if (takesFlags && typed.startsWith('-')) {
    const [, flag, value = ''] = /^(--[^=]+)=(.*)$/s.exec(typed) ?? [];
    const option = takingValue(flag);
    if (option) return startingWith(value, optionValues(option, lookup));
    return startingWith(
      typed,
      options.flatMap(({ long, description }): Offer[] => (long ? [[long, description]] : [])),
    );
  }
  return startingWith(typed, command === program ? commands : argumentValues(command, positional, lookup));
}

/** bash makes three words of `--scope=team`, and two of `--scope=`. */
export function joinAtEquals(words: string[]): string[] {
  return words
    .join('\0')
    .replace(/(\0--[^\0]+)\0=\0?/g, '$1=')
    .split('\0');
}

function optionValues(option: Option, lookup: Lookup): Offer[] {
  if (option.argChoices) return option.argChoices.map((choice) => [choice]);
  if (option.long === '--session') return lookup('sessions');
  if (option.long === '--for') return [['once'], ['session'], ['1h']];
  if (option.long === '--target') return lookup('targets');
  return option.flags.endsWith('<id>') ? lookup('lessons') : [];
}

function argumentValues(command: Command, earlier: string[], lookup: Lookup): Offer[] {
  if (command.name() === 'config') {
    if (earlier.length === 0) return [['list'], ['get'], ['set'], ['unset'], ...lookup('settings')];
    return earlier.length === 1 && ['get', 'set', 'unset'].includes(earlier[0] ?? '') ? lookup('settings') : [];
  }
  const last = command.registeredArguments.at(-1);
  const argument: Argument | undefined = command.registeredArguments[earlier.length] ?? (last?.variadic ? last : undefined);
  if (argument?.argChoices) return argument.argChoices.map((choice) => [choice]);
  if (argument?.name() === 'session') return lookup('sessions');
  return argument?.name() === 'id' || argument?.name() === 'subject' ? lookup('lessons') : [];
}

const startingWith = (typed: string, offers: Offer[]): Offer[] => offers.filter(([word]) => word.startsWith(typed));
