import { once } from 'node:events';
import type * as z from 'zod/mini';
import { count, oneLine } from '../../base/text.ts';
import { LinesJson } from '../../memory/json/sessions.ts';
import type { Memory } from '../../memory/open.ts';
import type { LineQuery } from '../../memory/search.ts';
import { matchLines } from '../../memory/search.ts';
import { pathFromHere } from '../../project/display-path.ts';
import type { FileMatches, GrepOptions } from '../../search/grep.ts';
import { type OutputOptions, printLines, printResult, warn } from '../print.ts';

interface Options extends OutputOptions, GrepOptions {
  limit?: number;
}

/** Prints as grep does, a file at a time, and returns the exit code. */
export async function printMatchingLines(memory: Memory, query: LineQuery, options: Options): Promise<number> {
  const { context, limit = Number.POSITIVE_INFINITY } = options;
  const hits: z.input<typeof LinesJson> = [];
  let found = 0;
  let unreadable = false;
  for (const file of matchLines(memory, query, options)) {
    if ('fault' in file) {
      warn(file.fault);
      unreadable = true;
      continue;
    }
    const kept = { lines: file.lines, matching: file.matching.slice(0, limit - found) };
    const path = pathFromHere(memory.project, file.path);
    if (options.json)
      for (const line of kept.matching) hits.push({ session: file.id, path, ...lineJson(kept.lines, line, context) });
    else printLines(grepLines(oneLine(path), kept, context, found > 0));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
    found += file.matching.length;
    if (found > limit) break;
  }
  if (options.json) printResult(options, LinesJson, hits, () => []);
  if (found > limit) warn(`Stopped after ${count(limit, 'line')}. Without --limit there are more.`);
  // Like grep, it does not say "no match" of a file that it could not read.
  return found > 0 ? 0 : unreadable ? 2 : 1;
}

function lineJson(
  lines: string[],
  line: number,
  context: number | undefined,
): Omit<z.input<typeof LinesJson>[number], 'session' | 'path'> {
  const around = context && {
    before: lines.slice(Math.max(0, line - context), line),
    after: lines.slice(line + 1, line + 1 + context),
  };
  return { line: line + 1, score: 1, excerpt: lines[line] ?? '', ...(around || {}) };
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

/** The matching lines with `context` lines around each, as runs that neither touch nor overlap. */
function withContext({ lines, matching }: FileMatches, context: number): { from: number; to: number }[] {
  const runs: { from: number; to: number }[] = [];
  for (const line of matching) {
    const run = { from: Math.max(0, line - context), to: Math.min(lines.length, line + context + 1) };
    const last = runs.at(-1);
    if (last && run.from <= last.to) last.to = run.to;
    else runs.push(run);
  }
  return runs;
}
