import { OTHER_NAMES, type Program, programOf } from './programs.ts';
import { programName } from './wrappers.ts';

/** A command's words sorted into their parts, each in its usual spelling. */
export interface Arguments {
  /** Without its folder or version. */
  name: string;
  program: Program;
  /** Subcommands first. */
  operands: Operand[];
  /** Each option with its values. Both `-rf` and its letters are here, and so is `--`. */
  options: Map<string, string[]>;
  /** Where an option says that it acts, from where it is run. */
  folders: string[];
}

export interface Operand {
  word: string;
  /** It follows an option that is not known, and may be that one's value. */
  doubtful: boolean;
}

const listed = (words: string | undefined): string[] => words?.split(' ') ?? [];

export const spellingsIn = (text: string | undefined): [string, string][] =>
  listed(text).map((pair) => pair.replaceAll('+', ' ').split('=') as [string, string]);

export const verbOf = ({ verbs }: Program, word: string): Program | undefined =>
  verbs && Object.hasOwn(verbs, word) ? verbs[word] : undefined;

export const isKnownVerb = (program: Program, word: string): boolean =>
  word === 'help' || listed(program.groups).includes(word) || verbOf(program, word) !== undefined;

/** The words with the program under its usual name, if it has another. */
export function underUsualName([first = '', ...args]: string[]): string[] | undefined {
  const usual = OTHER_NAMES.find(([name]) => name.test(programName(first)))?.[1];
  return usual && [...usual, ...args];
}

const known = new WeakMap<string[], Arguments>();

export function readArguments(words: string[]): Arguments {
  const read = known.get(words) ?? sortWords(words);
  known.set(words, read);
  return read;
}

function sortWords([first = '', ...args]: string[]): Arguments {
  const name = programName(first);
  const usual = underUsualName([first]);
  const program = programOf(usual?.length === 1 ? (usual[0] as string) : name);
  const read: Arguments = { name, program, operands: [], options: new Map(), folders: [] };
  let [valued, spellings] = [listed(program.valued), new Map(spellingsIn(program.spellings))];
  let [doubtful, hasEnded] = [false, false];
  const add = (option: string, value?: string): void => {
    const spelled = spellings.get(option) ?? option;
    const values = read.options.get(spelled) ?? [];
    read.options.set(spelled, values);
    if (value === undefined) return;
    values.push(value);
    // After a subcommand of git's, `-C` means something else.
    if (listed(program.folder).includes(option) && (name !== 'git' || read.operands.length === 0)) read.folders.push(value);
  };

  const rest = args.values();
  for (const word of rest) {
    if (hasEnded || !/^-[^\s]/.test(word)) {
      // A toolchain, as in `cargo +nightly`.
      if (read.operands.length === 0 && name === 'cargo' && word.startsWith('+')) continue;
      const own = read.operands.length === 0 ? verbOf(program, word) : undefined;
      if (own) [valued, spellings] = [[...valued, ...listed(own.valued)], new Map([...spellings, ...spellingsIn(own.spellings)])];
      read.operands.push({ word, doubtful });
      doubtful = false;
      continue;
    }
    hasEnded = word === '--';
    const [, option = word, attached] = /^(--?[\w-]{2,})=(.*)$/s.exec(word) ?? [];
    const isWhole = option.startsWith('--') || program.oneDash || (attached !== undefined && !valued.includes(word.slice(0, 2)));
    const letters = isWhole ? [] : lettersOf(word, valued);
    const last = letters.at(-1) ?? option;
    const inline = isWhole ? attached : word.slice(letters.length + 1) || undefined;
    const takesValue = valued.includes(last);
    for (const letter of letters.slice(0, -1)) add(letter);
    add(last, takesValue ? (inline ?? rest.next().value ?? '') : isWhole ? attached : undefined);
    if (letters.length > 1 && !takesValue) add(word);
    doubtful = !takesValue && !hasEnded && attached === undefined;
  }
  return { ...read, operands: respell(read, spellings) };
}

/** The options in a cluster such as `-am`, up to the first that takes a value. A long word, as in `-name`, is one option. */
function lettersOf(word: string, valued: string[]): string[] {
  const letters = Array.from(/^-([A-Za-z]+)/.exec(word)?.[1] ?? '', (letter) => `-${letter}`);
  const end = letters.findIndex((letter) => valued.includes(letter));
  if (end !== -1) return letters.slice(0, end + 1);
  // `sed -i.bak` has its suffix attached.
  return letters.length <= 4 && /^-[A-Za-z]+(?:\.|$)/.test(word) ? letters : [];
}

function respell({ operands, options, name }: Arguments, spellings: Map<string, string>): Operand[] {
  // `git push origin +main` forces, and `git push origin :main` deletes.
  if (name === 'git' && operands[0]?.word === 'push') {
    if (operands.some(({ word }) => word.startsWith('+'))) options.set('--force', []);
    if (operands.some(({ word }) => word.startsWith(':'))) options.set('--delete', []);
  }
  for (const length of [2, 1]) {
    const words = operands.slice(0, length).map(({ word }) => word);
    const usual = words[0]?.startsWith('-') ? undefined : spellings.get(words.join(' '));
    if (usual === undefined || words.length < length) continue;
    return [...listed(usual || undefined).map((word) => ({ word, doubtful: false })), ...operands.slice(length)];
  }
  return operands;
}

export const operandWords = ({ operands }: Arguments): string[] => operands.map(({ word }) => word);

/** How many of these operands are subcommands. */
export function verbCount({ program, operands }: Arguments): number {
  const depth = (program.depth ?? 2) + Number(listed(program.groups).includes(operands[0]?.word ?? ''));
  const end = operands.findIndex(({ word }) => !/^[a-z][\w:-]*$/.test(word));
  return Math.min(depth, end === -1 ? operands.length : end);
}
