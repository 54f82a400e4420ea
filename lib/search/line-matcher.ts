import type { RE2JS } from 're2js';
import { messageOf, usageError } from '../base/errors.ts';
import { requiredText } from '../base/required-text.ts';
import { bytePattern } from './byte-pattern.ts';

export interface Matcher {
  /** A quick test of a whole file, which may err towards yes. */
  mayMatch(text: string): boolean;
  matches(line: string): boolean;
  /** Finds the same lines far sooner, in a file's bytes, unless it takes to backtracking. */
  inBytes?: RegExp;
}

/** As in grep, each line of the text is a pattern of its own. */
export function fixedMatcher(text: string, ignoreCase: boolean): Matcher {
  const cased = (some: string): string => (ignoreCase ? some.toLowerCase().replaceAll('ς', 'σ') : some);
  const patterns = cased(text).split('\n').filter(Boolean);
  const matches = (line: string): boolean => {
    const subject = cased(line);
    return patterns.some((pattern) => subject.includes(pattern));
  };
  const source = text
    .split('\n')
    .filter(Boolean)
    .map((line) => line.replace(/[!-/:-@[-`{-~]/g, '\\$&'))
    .join('|');
  return { mayMatch: matches, matches, inBytes: source === '' ? undefined : bytePattern(source, ignoreCase) };
}

/** RE2 takes time in proportion to the text, whatever the pattern. */
export function regexMatcher(pattern: string, ignoreCase: boolean): Matcher {
  const engine: typeof RE2JS = require('re2js').RE2JS;
  // grep's marks for the edges of a word.
  const source = pattern.replaceAll('\n', '|').replace(/\\./g, (pair) => (/[<>]/.test(pair) ? '\\b' : pair));
  try {
    const compiled = engine.compile(source, ignoreCase ? engine.CASE_INSENSITIVE : 0);
    // RE2 in JavaScript is far slower than looking for plain text.
    const pieces = requiredText(source).map((piece) => new RegExp(piece, ignoreCase ? 'iu' : ''));
    const mayMatch = (text: string): boolean => pieces.every((piece) => piece.test(text));
    return { mayMatch, matches: (line) => mayMatch(line) && compiled.test(line), inBytes: bytePattern(source, ignoreCase) };
  } catch (error) {
    throw usageError(
      `${messageOf(error)}. --regex takes RE2 syntax, without backreferences or lookaround; --fixed takes plain text.`,
    );
  }
}
