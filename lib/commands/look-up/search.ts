import { Command, Option } from 'commander';
import { errorCodeOf, messageOf, usageError } from '../../base/errors.ts';
import type { Memory } from '../../memory/open.ts';
import { type LineQuery, readFilters, type TypedFilters } from '../../memory/search.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber, wholeNumberFrom } from '../parse-option.ts';
import { jsonOption, type OutputOptions } from '../print.ts';
import { agentOption } from '../setup/agent-option.ts';
import { printMatchingLines } from './search-lines.ts';
import { printRanked } from './search-ranked.ts';

interface Options extends OutputOptions, TypedFilters {
  fixed?: boolean;
  regex?: boolean;
  ignoreCase?: boolean;
  context?: number;
  limit?: number;
}

const DEFAULT_LIMIT = 10;
const FILTERS = ['since', 'until', 'branch', 'author', 'agent', 'file'] as const;

export const command = (exit: Exit): Command =>
  new Command('search')
    .summary('find past sessions')
    .description(
      `Find the sessions that best answer a question. A phrase in double quotes must match.

  clawlike search what did we decide about retries last month
  clawlike search '"connection reset" pool' --since 30d
  clawlike search --file src/api.ts
  clawlike search --fixed -C 2 -- --force-with-lease`,
    )
    .argument('[query...]', 'without one, the sessions that the filters let through are listed')
    .addOption(new Option('-F, --fixed', 'print every line that holds the text, as grep does').conflicts('regex'))
    .option('-E, --regex', 'print every line that matches an RE2 pattern')
    .option('-i, --ignore-case', 'with --fixed or --regex; ranked search always does')
    .option('-C, --context <lines>', 'with --fixed or --regex, print lines around each match', wholeNumberFrom(0))
    .option('--since <when>', 'sessions since 2026-03-14, 24h, 30d or "last week"')
    .option('--until <when>', 'sessions up to the end of that time')
    .option('--branch <name>', 'sessions on this branch')
    .option('--author <name>', 'sessions of authors whose name holds this')
    .addOption(agentOption('sessions of these agents'))
    .option('--file <path>', 'sessions that edited this file, or one in this folder')
    .addOption(new Option('--role <role>', 'search only these parts of a session').choices(['user', 'assistant', 'summary']))
    .option('-n, --limit <count>', `at most so many sessions (${DEFAULT_LIMIT}), or lines (all)`, wholeNumber)
    .addOption(jsonOption())
    .configureOutput({
      outputError: (text, write) => write(text.replace(/^error: unknown option.*/, '$&. To search for it, put -- before it.')),
    })
    .action(async (words: string[], options: Options) => {
      const { fixed, regex, ignoreCase = false, context, limit, json } = options;
      const query = words.join(' ');
      const byLine = fixed ?? regex;
      const isListing = words.length === 0 && !byLine && FILTERS.some((name) => options[name] !== undefined);
      if ((byLine ? query : query.trim()) === '' && !isListing) throw usageError('Give some text to search for.');
      if (!byLine && context !== undefined)
        throw usageError('--context needs --fixed or --regex. "clawlike show" prints whole turns.');
      const filters = readFilters(options);
      const lines: LineQuery = { pattern: query, syntax: fixed ? 'fixed' : 'regex', ignoreCase };
      exit(
        byLine
          ? await printMatchingLines(memoryForGrep(), lines, { ...filters, json, context, limit })
          : await printRanked(memoryHere(), query, { ...filters, json, limit: limit ?? DEFAULT_LIMIT }),
      );
    });

/** For grep, 1 means no match and nothing else. */
function memoryForGrep(): Memory {
  try {
    return memoryHere();
  } catch (error) {
    throw errorCodeOf(error) === 'no-memory' ? usageError(messageOf(error)) : error;
  }
}
