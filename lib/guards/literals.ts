import { requiredText } from '../base/required-text.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { isEditTool, isShellTool, SHELL_TOOL } from '../sessions/tool-use.ts';
import { type Entry, entriesOf, matchingTool, toolPatterns } from './entries.ts';
import { behindLink, globPieces } from './globs.ts';
import { operandWords, readArguments, spellingsIn, verbCount, verbOf } from './shell/arguments.ts';
import { NAMING_VERBS } from './shell/git-steps.ts';
import { isShortFlags, patternWords } from './shell/loose-pattern.ts';
import { PROGRAMS } from './shell/programs.ts';
import { readPattern } from './shell/run-pattern.ts';

// A guard cannot fire unless the call holds one of its literals, which is all that hooks/prefilter.awk looks for.
// A literal is in lower case, and has no character that the shell or JSON could quote. The empty one is in every call.

/** Any shell command; one that writes a file; any other tool's call; the end of a turn. */
export const EVENT_CLASSES = ['bash', 'writes', 'other', 'finish'] as const;
export type EventClass = (typeof EVENT_CLASSES)[number];

/** For each way in which something can match, the pieces of text that a call must all hold. */
type Ways = string[][];

/** With `root`, a glob that names a symlink also counts under its real name. */
export function requiredPieces(lesson: LessonContent & { isChecked?: boolean }, eventClass: EventClass, root?: string): Ways {
  return entriesOf(lesson).flatMap((entry) => {
    const globs = (entry.write ?? entry.read ?? entry.paths ?? []).filter((glob) => !glob.startsWith('!'));
    const real = root === undefined ? [] : globs.flatMap((glob) => behindLink(glob, root) ?? []);
    const ways = WAYS[eventClass](entry, [...globs, ...real].map(globPieces));
    return ways.map((pieces) => pieces.map((piece) => piece.toLowerCase()));
  });
}

export const allWays = (lesson: LessonContent): Ways => EVENT_CLASSES.flatMap((eventClass) => requiredPieces(lesson, eventClass));

const WAYS: Record<EventClass, (entry: Entry, globs: Ways) => Ways> = {
  bash(entry, globs) {
    if (entry.run) return entry.run.flatMap((pattern) => (entry.loose ? [loosePieces(pattern)] : runWays(pattern, entry)));
    // A wildcard may stand for any part of the name.
    if (entry.read) return [...globs.flatMap(anyPiece), ['*']];
    if (
      !entry.tool ||
      ![SHELL_TOOL, ...toolPatterns(entry.tool).filter(isShellTool)].some((name) => matchingTool(entry.tool ?? [], name))
    )
      return [];
    // A path in a command may be relative to anywhere.
    return entry.paths ? [[]] : textWays(entry);
  },
  writes(entry, globs) {
    if (!entry.write) return [];
    return textWays(entry).flatMap((pieces) => (pieces.length > 0 ? [pieces] : globs.flatMap(anyPiece)));
  },
  other(entry, globs) {
    if (entry.run || entry.finish || (entry.tool && toolPatterns(entry.tool).every(isShellTool))) return [];
    const subjects =
      entry.tool && !entry.paths ? toolPatterns(entry.tool).map((tool) => (entry.adds ? [] : textPieces(tool))) : globs;
    return subjects.flatMap((pieces) => textWays(entry).map((text) => [...pieces, ...text]));
  },
  finish({ finish, changed = [] }) {
    const globs = changed.filter((glob) => !glob.startsWith('!')).map(globPieces);
    return finish ? (globs.length > 0 ? globs.flatMap(anyPiece) : [[]]) : [];
  },
};

/** The piece that the fewest guards share, and among those the longest, so that few ordinary calls hold it. */
export function pickLiteral(pieces: string[], uses: Map<string, number>): string {
  const rarity = (piece: string): number => Math.min(piece.length, 12) / Math.sqrt(uses.get(piece) ?? 1);
  return pieces.reduce((best, piece) => (rarity(piece) > rarity(best) ? piece : best), '');
}

/** Whether bash may skip a call to a tool that edits nothing. */
export function watchesOnlyEdits(lesson: LessonContent): boolean {
  return entriesOf(lesson).every(
    ({ read, tool = [] }) => !read && toolPatterns(tool).every((one) => isShellTool(one) || isEditTool(one)),
  );
}

const piecesOf = (text: string): string[] => text.normalize().match(/[\w.-]+/g) ?? [];
const textWays = ({ adds }: Entry): Ways => adds?.map(textPieces) ?? [[]];

/** A command may name a file's folder alone, or the file from within that folder. */
const anyPiece = (pieces: string[]): Ways => (pieces.length > 0 ? pieces.map((piece) => [piece]) : [[]]);

function textPieces(pattern: string): string[] {
  const regex = regexOf(pattern);
  return regex ? requiredText(regex.source) : piecesOf(pattern);
}

function loosePieces(pattern: string): string[] {
  if (regexOf(pattern)) return textPieces(pattern);
  const [program = '', ...args] = patternWords(pattern);
  return [program.replace(/^\.\//, ''), ...args.filter((word) => !isShortFlags(word))].flatMap(piecesOf);
}

/** Only what has one spelling counts, but for the subcommand, which gives a way for each of its own. */
function runWays(pattern: string, { name }: Entry): Ways {
  if (regexOf(pattern)) return [textPieces(pattern)];
  const { variables, words } = readPattern(pattern);
  const args = readArguments(words);
  const [verb = '', ...operands] = operandWords(args);
  const spellings = spellingsIn(
    [args.program.spellings, verbOf(args.program, verb)?.spellings].filter(Boolean).join(' ') || undefined,
  );
  const isFixed = (word: string): boolean => !spellings.some((pair) => pair.join(' ').split(' ').includes(word));
  const options = [...args.options.keys()].filter((option) => /^--./.test(option) && isFixed(option));
  const fixed = [
    ...variables,
    args.name,
    ...options,
    ...operands.filter(isFixed).map((word) => word.replace(/^\.\//, '')),
  ].flatMap(piecesOf);
  if (args.name === '*') return variables.length > 0 ? [fixed] : [fixed, ...programsThatRespell([...args.options.keys()])];
  const isImplied = args.program.bare === verb || (!isFixed(verb) && (verbCount(args) > 1 || operands.length > 0));
  const others = spellings.flatMap(([other, usual]) => (usual.split(' ')[0] === verb ? [other] : []));
  const verbs = name && verb === '' ? NAMING_VERBS : isImplied ? [''] : [verb.replace(/^\.\//, ''), ...others];
  return verbs.map((one) => [...fixed, ...piecesOf(one)]);
}

/** A pattern of options alone, such as `--no-verify`, also stands for `git commit -n`. */
function programsThatRespell(options: string[]): Ways {
  const respells = (text: string | undefined): boolean =>
    spellingsIn(text).some((pair) => pair.some((one) => options.includes(one)));
  return Object.entries(PROGRAMS).flatMap(([name, { spellings, verbs = {} }]) =>
    respells(spellings)
      ? [[name]]
      : Object.entries(verbs).flatMap(([verb, own]) => (respells(own.spellings) ? [[name, verb]] : [])),
  );
}
