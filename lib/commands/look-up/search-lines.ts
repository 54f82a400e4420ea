import { once } from 'node:events';
import { messageOf } from '../../base/errors.ts';
import { count, oneLine } from '../../base/text.ts';
import { type Project, pathFromHere } from '../../project/project.ts';
import type { Filters } from '../../search/facts.ts';
import { type FileMatches, grepFile, type Matcher, withContext } from '../../search/grep.ts';
import { listSessionFiles } from '../../sessions/store.ts';
import { type OutputOptions, print, warn } from '../print.ts';

interface Options extends OutputOptions, Filters {
  context?: number;
  limit?: number;
}

/** Prints as grep does, a file at a time, and returns the exit code. */
export async function printMatchingLines(project: Project, matcher: Matcher, options: Options): Promise<number> {
  const { context, limit = Number.POSITIVE_INFINITY } = options;
  const hits: object[] = [];
  let found = 0;
  let unreadable = false;
  for (const file of listSessionFiles(project)) {
    let all: FileMatches;
    try {
      all = grepFile(file, matcher, options);
    } catch (error) {
      warn(messageOf(error));
      unreadable = true;
      continue;
    }
    if (all.matching.length === 0) continue;
    const kept = { lines: all.lines, matching: all.matching.slice(0, limit - found) };
    const path = pathFromHere(project, file.path);
    if (options.json)
      for (const line of kept.matching) hits.push({ session: file.id, path, ...lineJson(kept.lines, line, context) });
    else print({}, undefined, () => grepLines(oneLine(path), kept, context, found > 0));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
    found += all.matching.length;
    if (found > limit) break;
  }
  if (options.json) print(options, hits, () => []);
  if (found > limit) warn(`Stopped after ${count(limit, 'line')}. Without --limit there are more.`);
  // Like grep, it does not say "no match" of a file that it could not read.
  return found > 0 ? 0 : unreadable ? 2 : 1;
}

function lineJson(lines: string[], line: number, context: number | undefined): object {
  const around = context && {
    before: lines.slice(Math.max(0, line - context), line),
    after: lines.slice(line + 1, line + 1 + context),
  };
  return { line: line + 1, score: 1, excerpt: lines[line], ...(around || {}) };
}

function grepLines(path: string, matches: FileMatches, context: number | undefined, follows: boolean): string[] {
  const matching = new Set(matches.matching);
  return withContext(matches, context ?? 0).flatMap(({ from, to }, run) => [
    ...(context !== undefined && (follows || run > 0) ? ['--'] : []),
    ...matches.lines
      .slice(from, to)
      .map((text, offset) => [path, from + offset + 1, text].join(matching.has(from + offset) ? ':' : '-')),
  ]);
}
