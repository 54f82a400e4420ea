import type { RE2JS } from 're2js';
import { messageOf, usageError } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { requiredText } from '../base/required-text.ts';
import { parseDocument } from '../markdown/frontmatter.ts';
import { readSessionText, type SessionFile } from '../sessions/store.ts';
import { asksForFacts, type Filters, factsOf, hasFacts, isInTime, spanOf } from './facts.ts';
import { outline } from './outline.ts';

export interface Matcher {
  /** A quick test of a whole file, which may err towards yes. */
  mayMatch(text: string): boolean;
  matches(line: string): boolean;
}

export interface FileMatches {
  lines: string[];
  /** Counted from 0. */
  matching: number[];
}

/** As in grep, each line of the text is a pattern of its own. */
export function fixedMatcher(text: string, ignoreCase: boolean): Matcher {
  const cased = (some: string): string => (ignoreCase ? some.toLowerCase().replaceAll('ς', 'σ') : some);
  const patterns = cased(text).split('\n').filter(Boolean);
  const matches = (line: string): boolean => {
    const subject = cased(line);
    return patterns.some((pattern) => subject.includes(pattern));
  };
  return { mayMatch: matches, matches };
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
    return { mayMatch, matches: (line) => mayMatch(line) && compiled.test(line) };
  } catch (error) {
    throw usageError(
      `${messageOf(error)}. --regex takes RE2 syntax, without backreferences or lookaround; --fixed takes plain text.`,
    );
  }
}

/** Reads the file itself, never the index. */
export function grepFile(file: SessionFile, matcher: Matcher, filters: Filters): FileMatches {
  const text = readSessionText(file);
  if (text === '' || !matcher.mayMatch(text)) return { lines: [], matching: [] };
  const lines = text.replace(/\n$/, '').split('\n');
  if (asksForFacts(filters) || (filters.since ?? filters.until) !== undefined) {
    const { fields } = parseDocument(text);
    const span = spanOf(fields, outline(lines), stat(file.path)?.mtimeMs ?? 0);
    if (!isInTime(span, filters) || !hasFacts(factsOf(fields), filters)) return { lines, matching: [] };
  }
  const matching: number[] = [];
  const searched = filters.role ? outline(lines).filter(({ part }) => part === filters.role) : [{ from: 0, to: lines.length }];
  for (const { from, to } of searched) {
    for (let line = from; line < to; line++) if (matcher.matches(lines[line] ?? '')) matching.push(line);
  }
  return { lines, matching };
}
