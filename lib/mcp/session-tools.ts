import * as z from 'zod';
import { omit } from 'zod/mini';
import { usageError } from '../base/errors.ts';
import { count, head } from '../base/text.ts';
import { LinesJson, SearchJson, ShowJson } from '../memory/json/sessions.ts';
import { sessionJson } from '../memory/json/show.ts';
import type { Memory } from '../memory/open.ts';
import { type LineQuery, matchLines, readFilters, searchMemory } from '../memory/search.ts';
import { showSession } from '../memory/sessions.ts';
import { pathFromHere } from '../project/display-path.ts';
import type { Filters } from '../search/facts.ts';
import { HOST_IDS } from '../sessions/session-ref.ts';
import { firstThatFit, ROOM, shortened, shortenedToFit, sizeOf } from './fit.ts';
import { defineTool, notes, notesOf, words } from './tool.ts';

/** Highlights are for a terminal, and clients that read JSON Schema as draft 7 refuse their tuples. */
const Hit = omit(SearchJson.def.element, { highlights: true });
const Found = z.object({ results: z.array(z.union([Hit, LinesJson.def.element])), notes });

const NO_MATCH = 'Nothing matches. Search goes by words, not meanings, so try other words or fewer filters.';

export const search = defineTool({
  name: 'search',
  title: 'Search past sessions',
  description:
    "Find past sessions of this project, the user's and teammates', best first. Use it when the user refers to earlier work, when the code does not say why it is as it is, or when an error may have been solved before. It matches words, not meanings. Read on with show.",
  writes: false,
  input: z.strictObject({
    query: words('A question or keywords; a phrase in double quotes must match. Leave it out to list sessions.', 2_000).default(
      '',
    ),
    match: z
      .enum(['ranked', 'fixed', 'regex'])
      .default('ranked')
      .describe('fixed and regex (RE2) give each matching line, with case as typed.'),
    since: words('Such as 2026-03-14, 24h, 30d or "last week".').optional(),
    until: words('Up to the end of this time.').optional(),
    branch: words('Only sessions on this branch.').optional(),
    author: words('Only sessions of people whose name holds this.').optional(),
    agent: z.enum(HOST_IDS).optional().describe('Only sessions of this agent.'),
    file: words('Only sessions that edited this file, or one in this folder.').optional(),
    role: z.enum(['user', 'assistant', 'summary']).optional().describe('Search only these parts of a session.'),
    limit: z.int().min(1).max(50).default(10),
  }),
  output: Found,
  run(memory, { query, match, limit, agent, ...typed }) {
    const filters = readFilters({ ...typed, agent: agent && [agent] });
    if (match === 'ranked') return findSessions(memory, query.trim(), filters, limit);
    if (query === '') throw usageError('Give some text to search for.');
    return findLines(memory, { pattern: query, syntax: match, ignoreCase: false }, filters, limit);
  },
});

async function findSessions(memory: Memory, query: string, filters: Filters, limit: number): Promise<z.input<typeof Found>> {
  const warnings: string[] = [];
  const { hits, total } = await searchMemory(memory, query, { ...filters, limit, notify: (text) => warnings.push(text) });
  const results = shortenedToFit(hits.map((hit) => Hit.parse({ ...hit, path: pathFromHere(memory.project, hit.path) })));
  const more =
    total > results.length && `These are the best ${results.length} of ${count(total, 'session')}. Filters narrow them.`;
  return { results, notes: notesOf(results.length === 0 && NO_MATCH, more, ...warnings) };
}

function findLines(memory: Memory, query: LineQuery, filters: Filters, limit: number): z.input<typeof Found> {
  const [hits, faults]: [z.input<typeof LinesJson>, string[]] = [[], []];
  for (const file of matchLines(memory, query, filters)) {
    if ('fault' in file) {
      faults.push(file.fault);
      continue;
    }
    const path = pathFromHere(memory.project, file.path);
    for (const line of file.matching.slice(0, limit + 1))
      hits.push({ session: file.id, path, line: line + 1, score: 1, excerpt: file.lines[line] ?? '' });
    if (hits.length > limit) break;
  }
  const results = shortenedToFit(hits.slice(0, limit));
  const more = hits.length > results.length && `Stopped after ${count(results.length, 'line')}. Filters narrow the rest.`;
  return { results, notes: notesOf(results.length === 0 && NO_MATCH, more, ...faults) };
}

export const show = defineTool({
  name: 'show',
  title: 'Read a past session',
  description: "Read a past session's summary, or some of its turns. A long range comes in pieces, and notes say how to go on.",
  writes: false,
  input: z.strictObject({
    session: words('An id from search, or the start of one.'),
    turns: z
      .union([z.string().max(40), z.int()])
      .optional()
      .describe('Counted from 1: "7", "7-9", or "1-" for all.'),
    offset: z.int().min(0).default(0).describe('Characters to skip in the first of these turns.'),
  }),
  output: z.object({ ...ShowJson.shape, notes }),
  run(memory, { session, turns: range, offset }) {
    const { turns: asked, ...whole } = sessionJson(memory, showSession(memory, session), { turns: range?.toString() });
    const about = shortened(whole, range === undefined ? ROOM / 2 : ROOM / 8);
    const room = ROOM - sizeOf(about);
    const wanted = asked.map((turn, index) => (index === 0 ? { ...turn, text: turn.text.slice(offset) } : turn));
    const readOn = (from: number): string => `turns "${from}-${wanted.at(-1)?.turn}"`;

    const turns = firstThatFit(wanted, room);
    const next = wanted[turns.length];
    if (!next) {
      const rest = range === undefined && about.turnCount > turns.length;
      return { ...about, turns, notes: notesOf(rest && `It has ${count(about.turnCount, 'turn')}. Give turns to read them.`) };
    }
    if (turns.length > 0) return { ...about, turns, notes: [`To read on, call show with ${readOn(next.turn)}.`] };
    const text = startThatFits(next.text, room - sizeOf({ ...next, text: '' }));
    const note = `Turn ${next.turn} is cut short. To read on, call show with ${readOn(next.turn)} and offset ${offset + text.length}.`;
    return { ...about, turns: [{ ...next, text }], notes: [note] };
  },
});

function startThatFits(text: string, room: number): string {
  let start = head(text, room);
  while (start !== '' && sizeOf(start) > room) start = head(start, Math.floor(start.length * 0.9));
  return start;
}
