import type * as Re2 from 're2js';
import { messageOf } from '../base/errors.ts';
import { requiredText } from '../base/required-text.ts';
import { spend } from './work.ts';

const MAX_PATTERN = 1_000;
/** RE2 writes a repeat out in full, so `(ab){1000}` takes a thousand times the time and memory of `ab`. */
const MAX_REGEX_SIZE = 2_500;
const MAX_STARS = 12;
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

/** About how many steps a regular expression has once its repeats are written out. It is 0 for any other pattern. */
export function regexSize(pattern: string): number {
  const sizes = [0];
  let last = 0;
  for (const [token, least, most] of (regexOf(pattern)?.source ?? '').matchAll(
    /\\.|\[(?:\\.|[^\]\\])*\]|\{(\d+)(?:,(\d*))?\}|\(\?:|./gs,
  )) {
    const added = least ? last * (Number(most || least) - 1) : token === ')' && sizes.length > 1 ? (sizes.pop() ?? 0) : 1;
    if (token.startsWith('(')) sizes.push(0);
    else sizes.push((sizes.pop() ?? 0) + Math.max(0, added));
    last = least ? last + added : added;
  }
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** RE2 takes time in proportion to the text and to the expression's size, and that is paid for beforehand. */
function regexFor(pattern: string, text: string): Re2.RE2JS | undefined {
  const { source = '', ignoreCase } = regexOf(pattern) ?? {};
  // Loading RE2 takes longer than the rest of a hook's work.
  const inCase = (some: string): string => (ignoreCase ? some.toLowerCase() : some);
  if (!requiredText(source).every((piece) => inCase(text).includes(inCase(piece)))) return undefined;
  const regex = compile(pattern);
  if (typeof regex === 'string') return undefined;
  spend(regexSize(pattern) * text.length);
  return regex;
}

export const matchesRegex = (pattern: string, text: string): boolean => regexFor(pattern, text)?.test(text) ?? false;

/** Whether `text` holds the pattern more often than what it replaces. */
export function addsText(pattern: string, text: string, before: () => string | undefined): boolean {
  if (!matchesText(pattern, text)) return false;
  const old = before() ?? '';
  return !matchesText(pattern, old) || countMatches(pattern, text) > countMatches(pattern, old);
}

function countMatches(pattern: string, text: string): number {
  if (!regexOf(pattern))
    return pattern.includes('*')
      ? text.split('\n').filter((line) => matchesText(pattern, line)).length
      : text.split(pattern).length;
  const matcher = regexFor(pattern, text)?.matcher(text);
  let found = 0;
  for (; matcher?.find(); found++) spend(0);
  return found;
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
    if (source.length > MAX_PATTERN) regex = `it is over ${MAX_PATTERN} characters`;
    else if (regexSize(pattern) > MAX_REGEX_SIZE) regex = `its repeats make it over ${MAX_REGEX_SIZE} steps long`;
    regex ??= RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    regex = `${messageOf(error)} (RE2 syntax has no lookaround or backreferences)`;
  }
  compiled.set(pattern, regex);
  return regex;
}

/** Matching time grows with the path's depth to the power of the number of `**`. */
export function globProblem(glob: string): string | undefined {
  return glob.split('**').length > 4 || glob.split(/\*+/).length > MAX_STARS + 1 || glob.length > MAX_PATTERN
    ? `a glob takes at most three "**", ${MAX_STARS} wildcards and ${MAX_PATTERN} characters`
    : undefined;
}
