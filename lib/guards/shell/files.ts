import { basename, join } from 'node:path';
import { type Arguments, operandWords, readArguments, underUsualName } from './arguments.ts';
import { READERS } from './programs.ts';
import type { Step } from './read-shell.ts';

// The files that a step names as those it writes or reads. What a generator or a formatter writes, the line does not show.

export interface NamedWrite {
  /** As typed, so relative to the step's folder, and perhaps with a wildcard. */
  word: string;
  /** What is written, where the line shows it. */
  text?: string;
  /** The text that it replaces. */
  before?: string;
  whole?: boolean;
  removes?: boolean;
  /** It holds only if `word`'s own folder is one, as the last operand of `cp` may be. */
  ifFolder?: boolean;
}

type Writer = (args: Arguments, step: Step) => NamedWrite[];

const removed = (words: string[]): NamedWrite[] => words.map((word) => ({ word, removes: true }));
const named = (words: string[] = []): NamedWrite[] => words.map((word) => ({ word }));

function copied(args: Arguments, operands: string[] = operandWords(args)): NamedWrite[] {
  const folder = args.options.get('--target-directory')?.[0];
  const [sources, target] = folder ? [operands, folder] : [operands.slice(0, -1), operands.at(-1)];
  if (target === undefined || sources.length === 0) return [];
  const isFolder = folder !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target);
  const inside = sources.map((source) => ({ word: join(target, basename(source)), ifFolder: !isFolder }));
  return isFolder ? inside : [{ word: target }, ...inside];
}

const moved = (args: Arguments, operands: string[] = operandWords(args)): NamedWrite[] => [
  ...removed(args.options.has('--target-directory') ? operands : operands.slice(0, -1)),
  ...copied(args, operands),
];

/** The script is the first operand, unless an option gives it. BSD's `sed -i ''` has an empty one before that. */
function edited(args: Arguments, scripts: string[] | undefined): NamedWrite[] {
  const operands = operandWords(args).filter(Boolean);
  const script = (scripts ?? operands.splice(0, 1)).join('\n');
  const swaps = [...script.matchAll(/\bs([/|#,@:])((?:\\.|(?!\1)[^\\\n])*)\1((?:\\.|(?!\1)[^\\\n])*)\1/g)];
  const side = (group: number): string => swaps.map((swap) => swap[group]?.replace(/\\(?=\W)/g, '')).join('\n');
  const inserted = /(?:^|[\d$/;\n])\s*[aic](?:\\\n?| )(.*)/s.exec(swaps.length > 0 ? '' : script)?.[1];
  return operands.map((word) => ({ word, text: inserted ?? side(3), before: side(2) }));
}

/** The files that a unified diff names, each less its first `strip` folders. Without that number, `patch` takes the name alone. */
function patched({ options }: Arguments, diff: string = '', strip: string | undefined): NamedWrite[] {
  const [added, taken] = options.has('-R') || options.has('--reverse') ? ['-', '+'] : ['+', '-'];
  const [, ...parts] = diff.split(/^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*$/m);
  return parts.flatMap((hunks, index) => {
    if (index % 3 !== 2) return [];
    const removes = parts[index - 1] === '/dev/null';
    const path = parts[index - (removes ? 2 : 1)] ?? '';
    const word = strip === undefined ? basename(path) : path.split('/').slice(Number(strip)).join('/');
    const side = (sign: string): string =>
      hunks
        .split('\n')
        .flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []))
        .join('\n');
    return { word, text: side(added), before: side(taken), removes };
  });
}

function patch(args: Arguments, { input }: Step): NamedWrite[] {
  const writes = patched(args, input, args.options.get('--strip')?.[0]);
  const word = args.options.get('--output')?.[0] ?? operandWords(args)[0];
  return word === undefined ? writes : [{ ...writes[0], word }];
}

/** `find -delete`, with at most a `-name`. Any other test may spare the very files that a guard is about. */
function deleted(_args: Arguments, { words }: Step): NamedWrite[] {
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  const expression = words
    .slice(start)
    .join(' ')
    .replace(/-type f | -print\b|-print /g, '');
  const [isPlain, name = '.'] = /^(?:-name (\S+) )?-delete$/.exec(expression) ?? [];
  const places = start > 1 ? words.slice(1, start) : ['.'];
  return isPlain ? removed(places.map((place) => join(place, name))) : [];
}

/** hooks/prefilter.awk knows these names too. */
const WRITERS: Record<string, Writer> = {
  rm: (args) => removed(operandWords(args)),
  unlink: (args) => removed(operandWords(args)),
  cp: (args) => copied(args),
  ln: (args) => copied(args),
  rsync: (args) => copied(args),
  install: (args) => (args.options.has('--directory') ? [] : copied(args)),
  mv: (args) => moved(args),
  patch,
  find: deleted,
  touch: (args) => named(operandWords(args)),
  truncate: (args) => named(operandWords(args)),
  tee: (args, { input }) => operandWords(args).map((word) => ({ word, text: input, whole: !args.options.has('-a') })),
  sed: (args) =>
    args.options.has('--in-place') ? edited(args, args.options.get('--expression') ?? args.options.get('--file')) : [],
  perl: (args) => (args.options.has('-i') ? edited(args, args.options.get('-e') ?? args.options.get('-E')) : []),
  awk: (args) => (args.options.get('-i')?.includes('inplace') ? named(operandWords(args).slice(1)) : []),
  dd: (args) => named(operandWords(args).flatMap((word) => /^of=(.+)/s.exec(word)?.[1] ?? [])),
  curl: (args) => named(args.options.get('--output')),
  wget: (args) => named(args.options.get('--output-document')),
  git: (args, { input }) => {
    const [verb, ...operands] = operandWords(args);
    const onlyLooks = ['--check', '--stat', '--numstat', '--cached'].some((option) => args.options.has(option));
    if (verb === 'apply') return onlyLooks ? [] : patched(args, input, args.options.get('-p')?.[0] ?? '1');
    return verb === 'mv' ? moved(args, operands) : verb === 'rm' && !args.options.has('--cached') ? removed(operands) : [];
  },
};

export function writtenBy(step: Step): NamedWrite[] {
  const args = readArguments(underUsualName(step.words) ?? step.words);
  const redirected = step.redirects
    .filter(({ operator, target }) => operator.includes('>') && !(operator === '>&' && /^[\d-]+$/.test(target)))
    .map(({ operator, target }) => ({ word: target, text: step.output, whole: !operator.endsWith('>>') }));
  const isDry = args.options.has('--help') || args.options.has('--dry-run');
  const own = Object.hasOwn(WRITERS, args.name) && !isDry ? (WRITERS[args.name] as Writer)(args, step) : [];
  const placed = own.map((write) => (/^[/~]/.test(write.word) ? write : { ...write, word: join(...args.folders, write.word) }));
  return [...redirected, ...placed].filter(({ word }) => !word.startsWith('/dev/') || word.startsWith('/dev/shm/'));
}

export function readBy({ words, redirects }: Step): string[] {
  const args = readArguments(underUsualName(words) ?? words);
  const takesScript =
    /^(?:sed|awk|grep|rg|jq|yq)$/.test(args.name) && !['-e', '--expression'].some((one) => args.options.has(one));
  const operands = operandWords(args);
  const shown = READERS.includes(args.name)
    ? operands.slice(Number(takesScript))
    : args.name === 'cp'
      ? operands.slice(0, -1)
      : [];
  return [...redirects.flatMap(({ operator, target }) => (operator === '<' ? target : [])), ...shown];
}
