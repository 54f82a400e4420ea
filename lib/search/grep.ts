import { runInNewContext } from 'node:vm';
import { messageOf } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { uptime } from '../base/wait.ts';
import { parseDocument } from '../markdown/frontmatter.ts';
import { readSessionBytes, readSessionText, type SessionFile } from '../sessions/store.ts';
import { asksForFacts, type Filters, factsOf, hasFacts, isInTime, spanOf } from './facts.ts';
import type { Matcher } from './line-matcher.ts';
import { outline } from './outline.ts';

export interface FileMatches {
  /** Unless all were asked for, only those that match may be there. */
  lines: string[];
  /** Counted from 0. */
  matching: number[];
}

export interface GrepOptions extends Filters {
  /** Lines around a match are wanted too. */
  context?: number;
}

export type Grepped = (SessionFile & FileMatches) | { fault: string };

/** Files are searched for this long at a time, and V8's engine is given up if that takes much longer. */
const [BATCH_MS, PATIENCE_MS] = [40, 1_500];

/** Each file that has a matching line, or the fault for which it cannot be read. It reads the files themselves, never the index. */
export function* grepFiles(files: SessionFile[], matcher: Matcher, options: GrepOptions): Generator<Grepped> {
  let [done, current] = [0, matcher];
  while (done < files.length) {
    const results: Grepped[] = [];
    const batch = (): void => {
      for (const end = uptime() + BATCH_MS; done + results.length < files.length && uptime() < end; )
        results.push(tryFile(files[done + results.length] as SessionFile, current, options));
    };
    try {
      runInNewContext('batch()', { batch }, { timeout: current.inBytes && PATIENCE_MS });
    } catch (error) {
      if (!current.inBytes) throw error;
      current = { ...matcher, inBytes: undefined };
    }
    done += results.length;
    yield* results.filter((result) => 'fault' in result || result.matching.length > 0);
  }
}

function tryFile(file: SessionFile, matcher: Matcher, options: GrepOptions): Grepped {
  try {
    const found = matcher.inBytes && findInBytes(readSessionBytes(file), matcher.inBytes);
    const needsWhole = options.context || options.role || hasFileFilter(options);
    if (found && (found.matching.length === 0 || !needsWhole)) return { ...file, ...found };
    const lines = new Set(found?.matching.map((line) => found.lines[line]));
    return {
      ...file,
      ...findInText(file, found ? { mayMatch: () => true, matches: (line) => lines.has(line) } : matcher, options),
    };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

const hasFileFilter = (filters: Filters): boolean => asksForFacts(filters) || (filters.since ?? filters.until) !== undefined;

export function findInBytes(bytes: Buffer, pattern: RegExp): FileMatches {
  const text = bytes.toString('latin1');
  const found: FileMatches = { lines: [], matching: [] };
  let [line, start] = [0, 0];
  while (start < text.length) {
    pattern.lastIndex = start;
    const at = pattern.exec(text)?.index;
    if (at === undefined) break;
    let end = text.indexOf('\n', start);
    for (; end !== -1 && end < at; end = text.indexOf('\n', start)) [line, start] = [line + 1, end + 1];
    if (start === text.length) break;
    found.lines[line] = bytes.toString('utf8', start, end === -1 ? undefined : end);
    found.matching.push(line++);
    start = end + 1 || text.length;
  }
  return found;
}

function findInText(file: SessionFile, matcher: Matcher, filters: Filters): FileMatches {
  const text = readSessionText(file);
  if (text === '' || !matcher.mayMatch(text)) return { lines: [], matching: [] };
  const lines = text.replace(/\n$/, '').split('\n');
  if (hasFileFilter(filters)) {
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
