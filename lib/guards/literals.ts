import { requiredText } from '../base/required-text.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { isEditTool, isShellTool, SHELL_TOOL } from '../sessions/tool-use.ts';
import { isShortFlags, patternWords } from './command-patterns.ts';
import { matchesTool, toolPatterns } from './match.ts';

// A guard cannot fire unless the call holds one of its literals, which is all that hooks/prefilter.sh looks for.
// A literal has no character that the shell or JSON could quote. The empty one is in every call.

export type CallClass = 'bash' | 'other';

/** For each way in which the lesson can fire on this class of call, the pieces of text that the call must all hold. */
export function requiredPieces(lesson: LessonContent, callClass: CallClass): string[][] {
  const { commands, paths, content } = lesson;
  const tools = toolPatterns(lesson);
  const byContent = (): string[][] => content.map((pattern) => (regexOf(pattern) ? regexPieces(pattern) : piecesOf(pattern)));
  if (callClass === 'bash') {
    if (tools.length > 0 && !tools.some((pattern) => matchesTool(pattern, SHELL_TOOL))) return [];
    const byCommand = commands.map(commandPieces);
    // A path in a command may be relative to anywhere.
    if (tools.length > 0 && paths.length > 0) return [...byCommand, []];
    return tools.length === 0 || commands.length > 0 ? byCommand : content.length > 0 ? byContent() : [[]];
  }
  if (tools.length > 0 && tools.every((pattern) => isShellTool(pattern))) return [];
  if (paths.length > 0) return paths.filter((glob) => !glob.startsWith('!')).map(globPieces);
  if (commands.length > 0) return [];
  if (content.length > 0) return byContent();
  return tools.map((pattern) => (regexOf(pattern) ? regexPieces(pattern) : piecesOf(pattern)));
}

/** The piece that the fewest guards share, and among those the longest, so that few ordinary calls hold it. */
export function pickLiteral(pieces: string[], uses: Map<string, number>): string {
  const rarity = (piece: string): number => Math.min(piece.length, 12) / Math.sqrt(uses.get(piece) ?? 1);
  return pieces.reduce((best, piece) => (rarity(piece) > rarity(best) ? piece : best), '');
}

/** Whether bash may skip a call to a tool that edits nothing. */
export function watchesOnlyEdits(lesson: LessonContent): boolean {
  return toolPatterns(lesson).every((tool) => isShellTool(tool) || isEditTool(tool));
}

const piecesOf = (text: string): string[] => text.match(/[\w.-]+/g) ?? [];

function commandPieces(pattern: string): string[] {
  if (regexOf(pattern)) return regexPieces(pattern);
  const [program = '', ...args] = patternWords(pattern);
  return [program.replace(/^\.\//, ''), ...args.filter((word) => !isShortFlags(word))].flatMap(piecesOf);
}

function globPieces(glob: string): string[] {
  // What follows a bracket, a brace or an escape is not plainly itself.
  return piecesOf(glob.replace(/^\.\//, '').replace(/[[{\\].*/s, ''));
}

function regexPieces(pattern: string): string[] {
  const { source = '', ignoreCase } = regexOf(pattern) ?? {};
  return ignoreCase ? [] : requiredText(source);
}
