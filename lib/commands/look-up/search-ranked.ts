import { localDate } from '../../base/dates.ts';
import { clip, count, oneLine, timestamp } from '../../base/text.ts';
import { SearchJson } from '../../memory/json/sessions.ts';
import type { Memory } from '../../memory/open.ts';
import { searchMemory } from '../../memory/search.ts';
import { pathFromHere } from '../../project/display-path.ts';
import type { SearchHit, SearchOptions } from '../../search/search.ts';
import { shortSessionId } from '../../sessions/session-ref.ts';
import { type OutputOptions, printResult, warn } from '../print.ts';

type Paint = (code: string, text: string) => string;

const [BOLD, DIM, MATCH] = ['1', '2', '1;31'];

/** Prints one short entry for each session, and returns the exit code. */
export async function printRanked(memory: Memory, query: string, options: SearchOptions & OutputOptions): Promise<number> {
  const { hits: found, total } = await searchMemory(memory, query, { ...options, notify: warn });
  const hits = found.map((hit) => ({ ...hit, path: pathFromHere(memory.project, hit.path) }));
  if (options.json) printResult(options, SearchJson, hits, () => []);
  else if (hits.length === 0) {
    const since = options.since === undefined ? '' : ` since ${timestamp(options.since)}`;
    warn(`No session${since} matches. Try other words or fewer filters, or --fixed -i for part of a word.`);
  } else {
    const paint: Paint = (code, text) => (usesColour() ? `\u001b[${code}m${text}\u001b[0m` : text);
    const more = total > hits.length ? `The best ${hits.length} of ${count(total, 'session')}; --limit shows more. ` : '';
    const footer = paint(DIM, `${more}To read on: clawlike show SESSION --turns FROM-TO`);
    // `print` would strip the colours, so each piece of a session's text is made safe where it is put in.
    process.stdout.write(`${[...hits.map((hit) => entry(hit, paint)), footer].join('\n\n')}\n`);
  }
  return hits.length > 0 ? 0 : 1;
}

function entry(hit: SearchHit, paint: Paint): string {
  const about = [localDate(Date.parse(hit.date)), hit.agent, hit.author, hit.branch, hit.current && '(this session)'].flatMap(
    (text) => (text ? clip(oneLine(text), 60) : []),
  );
  const label = hit.turn ? `${speakerOf(hit)}, turn ${hit.turn}: ` : hit.role === 'summary' ? 'summary: ' : '';
  const repeats = hit.excerpt.startsWith(hit.summary.replace(/…$/, ''));
  return [
    `${paint(BOLD, oneLine(shortSessionId(hit.session)))}  ${about.join('  ')}`,
    ...(repeats ? [] : [`  ${hit.summary}`]),
    `  ${paint(DIM, `> ${label}`)}${highlighted(hit, paint)}`,
    `  ${paint(DIM, `${oneLine(hit.path)}:${hit.line}`)}`,
  ].join('\n');
}

function speakerOf({ role, mark }: SearchHit): string {
  const speakers = {
    rewound: `${role}, rewound`,
    scripted: role === 'user' ? 'script' : 'assistant, for a script',
    report: "subagent's report",
    message: 'another agent',
  };
  return mark ? speakers[mark] : role;
}

function highlighted({ excerpt, highlights }: SearchHit, paint: Paint): string {
  const pieces = highlights.map(
    ([start, end], index) => excerpt.slice(highlights[index - 1]?.[1], start) + paint(MATCH, excerpt.slice(start, end)),
  );
  return pieces.join('') + excerpt.slice(highlights.at(-1)?.[1]);
}

function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb');
}
