import { readFileSync } from 'node:fs';
import { Argument, Command, Option } from 'commander';
import { clip, oneLine } from '../../base/text.ts';
import { listTargets, readLessons } from '../../memory/lessons/read.ts';
import { listSessionEntries } from '../../memory/sessions.ts';
import { SETTING_KEYS } from '../../project/settings-schema.ts';
import { memoryHereIfAny } from '../context.ts';
import { printLines } from '../print.ts';
import { joinAtEquals, type Lookup, offersFor } from './completion-offers.ts';
import { SCRIPTS, type Shell } from './completion-scripts.ts';

export const command = (): Command =>
  new Command('completion')
    .summary('set up Tab completion for bash or zsh')
    .description(
      `Print the script that completes commands, flags, choices, and the ids of lessons and sessions.
Put one of these lines in ~/.bashrc, or after compinit in ~/.zshrc:

  eval "$(clawlike completion bash)"
  eval "$(clawlike completion zsh)"`,
    )
    .addArgument(new Argument('<shell>', 'the shell that will read it').choices(Object.keys(SCRIPTS)))
    .addOption(new Option('--answer', 'complete the words on standard input').hideHelp())
    .action((shell: Shell, options: { answer?: boolean }, self: Command) => {
      if (!options.answer) return printLines([SCRIPTS[shell]]);
      const words = readFileSync(0, 'utf8').split('\0').slice(0, -1);
      const offers = offersFor(self.parent ?? self, shell === 'bash' ? joinAtEquals(words) : words, lookup);
      printLines(offers.map(([word, meaning = '']) => word === oneLine(word) && `${word}\t${clip(oneLine(meaning), 80)}`));
    });

const lookup: Lookup = (what) => {
  if (what === 'settings') return SETTING_KEYS.map((key) => [key]);
  const memory = memoryHereIfAny();
  if (!memory) return [];
  if (what === 'lessons')
    return readLessons(memory).map(({ id, status, text }) => [id, status === 'active' ? text : `(${status}) ${text}`]);
  if (what === 'sessions')
    return listSessionEntries(memory).map(({ id, started, summary }) => [id, `${started.slice(0, 10)} ${summary}`]);
  return listTargets(memory).map(({ name, contract }) => [name, contract]);
};
