import type * as Re2 from 're2js';
import { messageOf } from '../base/errors.ts';
import { clip } from '../base/text.ts';
import type { LessonContent } from './lesson.ts';

const MAX_PATTERN = 1_000;
const REGEX = /^\/(.+)\/(i?)$/s;
const compiled = new Map<string, Re2.RE2JS | string>();

export function regexOf(pattern: string): { source: string; ignoreCase: boolean } | undefined {
  const [, source, flags] = REGEX.exec(pattern) ?? [];
  return source === undefined ? undefined : { source, ignoreCase: flags === 'i' };
}

/** Why a pattern can never match, if it cannot. */
export function patternProblem(pattern: string): string | undefined {
  const regex = regexOf(pattern) && compile(pattern);
  return typeof regex === 'string' ? regex : undefined;
}

/** RE2 takes time linear in the text, so no lesson can hang a hook. */
export function matchesRegex(pattern: string, text: string): boolean {
  const regex = compile(pattern);
  return typeof regex !== 'string' && regex.test(text);
}

/** A piece of text with `*` wildcards, anywhere in `text`, or a regular expression. */
export function matchesText(pattern: string, text: string): boolean {
  return regexOf(pattern) ? matchesRegex(pattern, text) : matchesWildcard(`*${pattern}*`, text);
}

/** The whole of `text`, with `*` for any run of characters. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined || !text.startsWith(first)) return pattern === text;
  let position = first.length;
  for (const piece of pieces) {
    position = text.indexOf(piece, position);
    if (position === -1) return false;
    position += piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

function compile(pattern: string): Re2.RE2JS | string {
  const { RE2JS }: typeof Re2 = require('re2js');
  let regex = compiled.get(pattern);
  try {
    const { source = '', ignoreCase } = regexOf(pattern) ?? {};
    regex ??=
      source.length > MAX_PATTERN
        ? `it is over ${MAX_PATTERN} characters`
        : RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    regex = `${messageOf(error)} (RE2 syntax has no lookaround or backreferences)`;
  }
  compiled.set(pattern, regex);
  return regex;
}

/** Each trigger that can never match, with the reason. */
export function triggerProblems(lesson: LessonContent): string[] {
  const patterns = [...lesson.commands, ...lesson.unless, ...lesson.tools, ...lesson.content, ...lesson.errors];
  return [
    ...patterns.map((pattern) => [pattern, patternProblem(pattern)]),
    ...lesson.paths.map((glob) => [glob, globProblem(glob)]),
  ].flatMap(([pattern = '', problem]) => (problem ? `the pattern "${clip(pattern, 60)}" never matches: ${problem}` : []));
}

/** Matching time grows with the path's depth to the power of their number. */
export function globProblem(glob: string): string | undefined {
  return glob.split('**').length > 4 || glob.length > MAX_PATTERN
    ? `a glob takes at most three "**" and ${MAX_PATTERN} characters`
    : undefined;
}
