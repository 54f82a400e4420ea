import type { Touch } from './call.ts';
import type { Entry } from './entries.ts';

// Rust keeps a file's unit tests at its end, so a guard that spares `tests/` has to spare a part of each other file too.

const START_OF_TESTS = /^[ \t]*#\[(?:cfg\(test\)\]\s*mod \w+ *\{|(?:\w+::)?test\b)/m;

export const sparesInlineTests = ({ write = [], unless = [] }: Entry, path: string): boolean =>
  path.endsWith('.rs') && (unless.includes('tests/') || write.includes('!tests/'));

export const beforeTests = (text: string): string => text.slice(0, START_OF_TESTS.exec(text)?.index);

/** Whether an edit falls among the tests of a file that holds `old`. With nothing to replace, it appends. */
export function isAmongTests({ before, whole }: Touch, old: string): boolean {
  const start = beforeTests(old).length;
  return !whole && start < old.length && (before ? old.indexOf(before) >= start : true);
}
