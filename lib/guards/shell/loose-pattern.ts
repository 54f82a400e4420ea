import { matchesWildcard } from '../../lessons/patterns.ts';
import { programName } from './wrappers.ts';

// The patterns of a lesson's `commands`, which know no program's subcommands or spellings.

const SHORT_FLAGS = /^-[A-Za-z]{1,3}$/;

export function patternWords(pattern: string): string[] {
  const words = pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The program, then words that must appear among its arguments, in any order. */
export function matchesCommand(pattern: string[], [program = '', ...args]: string[]): boolean {
  const [wanted = '', ...rest] = pattern;
  const sameProgram = wanted.includes('/')
    ? matchesWildcard(wanted.replace(/^\.\//, ''), program.replace(/^\.\//, ''))
    : matchesWildcard(wanted, programName(program));
  return sameProgram && hasArguments(rest, args);
}

export function hasArguments(wanted: string[], args: string[]): boolean {
  return wanted.every((word) => {
    if (word === '*') return true;
    if (args.some((arg) => matchesWildcard(word, arg) || (word.startsWith('--') && arg.startsWith(`${word}=`)))) return true;
    // `-rf` is `-fr` and `-r -f`. A longer word with one dash is an option of its own, as in `find -name`.
    const letters = args.filter((arg) => /^-[A-Za-z]{1,4}$/.test(arg)).join('');
    return SHORT_FLAGS.test(word) && [...word].every((letter) => letters.includes(letter));
  });
}

export const isShortFlags = (word: string): boolean => SHORT_FLAGS.test(word);
