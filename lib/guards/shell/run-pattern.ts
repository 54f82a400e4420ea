import { matchesRegex, matchesWildcard, regexOf } from '../../lessons/patterns.ts';
import { type Arguments, isKnownVerb, type Operand, readArguments, underUsualName, verbCount } from './arguments.ts';
import { patternWords } from './loose-pattern.ts';
import { PLAIN } from './programs.ts';
import type { Step } from './read-shell.ts';
import { programName } from './wrappers.ts';

// A pattern of `run` or `needs` is a command as one would type it. It is read by the same table as the call, so each may use any
// spelling. The call may have more options and operands than the pattern.

interface Pattern {
  variables: string[];
  /** With no program, the first is `*`. */
  words: string[];
}

const patterns = new Map<string, Pattern>();

export function readPattern(pattern: string): Pattern {
  const known = patterns.get(pattern);
  if (known) return known;
  const all = patternWords(pattern);
  const start = all.findIndex((word) => !/^\w+=/.test(word));
  const words = start === -1 ? [] : all.slice(start);
  const read = {
    variables: all.slice(0, all.length - words.length),
    words: /^[^-]/.test(words[0] ?? '') ? words : ['*', ...words],
  };
  patterns.set(pattern, read);
  return read;
}

/** Whether the step does what the pattern says. One that only asks for help or a dry run does not. */
export function runs(pattern: string, step: Step): boolean {
  if (regexOf(pattern)) return step.words.length > 0 && matchesRegex(pattern, step.words.join(' '));
  const { variables, words: wanted } = readPattern(pattern);
  const set = step.words[0] === 'export' ? step.words : step.variables;
  if (!variables.every((variable) => set.some((one) => matchesWildcard(variable, one)))) return false;
  if (variables.length > 0 && wanted.length === 1 && wanted[0] === '*') return true;
  return [step.words, underUsualName(step.words) ?? []].some((words) => {
    if (!isProgram(wanted[0] ?? '', words[0])) return false;
    const call = readArguments(words);
    const asked =
      wanted[0] === '*' ? readArguments([...words.slice(0, 1), ...verbsOf(call), ...wanted.slice(1)]) : readArguments(wanted);
    return covers(asked, call) && (!onlyLooks(call, words) || onlyLooks(asked, wanted));
  });
}

/** Whether the step has these among its arguments, as it must for `unless`. */
export function hasWords(pattern: string, { words }: Step): boolean {
  const call = readArguments(words);
  return (
    words.length > 0 && covers(readArguments([...words.slice(0, 1), ...verbsOf(call), ...patternWords(pattern)]), call, true)
  );
}

/** A subcommand decides what its options mean. */
const verbsOf = (call: Arguments): string[] => (call.program.verbs && call.operands[0] ? [call.operands[0].word] : []);

function isProgram(wanted: string, typed: string | undefined): boolean {
  if (typed === undefined) return false;
  if (wanted === '*') return !PLAIN.includes(programName(typed));
  if (!wanted.includes('/')) return matchesWildcard(wanted, programName(typed));
  // The same script has another path from another folder.
  const [one, other] = [wanted, typed].map((path) => `/${path.replace(/^(?:\.{0,2}\/)+/, '')}`) as [string, string];
  return typed.includes('/') ? matchesWildcard(`*${one}`, other) || one.endsWith(other) : one === other && /\.\w+$/.test(typed);
}

function covers(asked: Arguments, call: Arguments, inAnyOrder: boolean = false): boolean {
  const bare = call.operands.length === 0 && call.program.bare;
  const operands = bare ? [{ word: bare, doubtful: false }] : call.operands;
  const verbs = inAnyOrder ? 0 : verbCount(asked);
  const rest = afterVerbs(asked.operands.slice(0, verbs), { ...call, operands })?.map(({ word }) => word);
  if (!rest) return false;
  const has = (wanted: string, words: string[]): boolean => words.some((word) => matchesWildcard(plain(wanted), plain(word)));
  const values = [...call.options.values()].flat();
  const hasOption = ([option, wanted]: [string, string[]]): boolean => {
    const found = [...call.options].filter(([name]) => matchesWildcard(option, name));
    // Its letters are asked for one by one.
    if (found.length === 0) return /^-[A-Za-z]{2,3}$/.test(option) && !call.program.oneDash;
    return wanted.every(
      (value) =>
        value === '' ||
        has(
          value,
          found.flatMap(([, given]) => (given.length > 0 ? given : rest)),
        ),
    );
  };
  return (
    [...asked.options].every(hasOption) &&
    asked.operands
      .slice(verbs)
      .every(({ word, doubtful }) => word === '*' || has(word, doubtful || inAnyOrder ? [...rest, ...values] : rest))
  );
}

/** The operands that follow the subcommands, if the call has those. */
function afterVerbs(verbs: Operand[], { operands, program }: Arguments): Operand[] | undefined {
  const mayBeValue = (operand: Operand | undefined, verb: string): boolean =>
    operand?.doubtful === true && operand.word !== verb && !isKnownVerb(program, operand.word);
  let at = 0;
  for (const verb of verbs) {
    while (mayBeValue(operands[at], verb.word)) at++;
    if (operands[at++]?.word !== verb.word) return undefined;
  }
  return operands.slice(at);
}

const plain = (word: string): string => word.replace(/^\.\/(?=.)|(?<=[^/])\/+$/g, '');

function onlyLooks(call: Arguments, words: string[]): boolean {
  const { options, operands, program } = call;
  const isDry = options.get('--dry-run')?.every((value) => value !== 'none' && value !== 'false');
  const asksVersion = words.length === 2 && (words[1] === '--version' || (/^-[vV]$/.test(words[1] ?? '') && program.depth === 1));
  if (isDry || asksVersion || options.has('--help') || words.at(-1) === '-h' || operands[0]?.word === 'help') return true;
  return (
    program.looks?.split(', ').some((form) => covers(readArguments(readPattern(`${call.name} ${form}`).words), call)) ?? false
  );
}
