import type { Fields } from '../markdown/frontmatter.ts';
import { parseSession, type Role } from '../sessions/session-file.ts';
import { type Relayed, relayOpenedBy, unquoted } from '../sessions/turn-body.ts';
import { applyMarks, isScriptRun, type Marked, markOf } from '../sessions/turn-marks.ts';

/** `other` is the front matter, and whatever stands before the first heading. */
export const PARTS = ['other', 'summary', 'user', 'assistant'] as const;
export type Part = Role | 'summary' | 'other';

/** A run of a session file's lines, counted from 0, with `to` exclusive. A summary or turn starts with its heading. */
export interface Section extends Marked {
  part: Part;
  from: number;
  to: number;
  /** Counted from 1, as `show --turns` does. */
  turn?: number;
  at?: string;
  /** These lines of a turn are another agent's words. */
  relayed?: Relayed['kind'];
}

/** Says which lines belong to what. The session parser decides what a heading is, but keeps no line numbers. */
export function outline(lines: string[]): Section[] {
  let current: Section = { part: 'other', from: 0, to: lines.length };
  const sections = [current];
  let turns = 0;
  const open = (section: Section): void => {
    current.to = section.from;
    current = section;
    sections.push(section);
  };
  lines.forEach((line, from) => {
    const relayed = current.part === 'assistant' ? relayOpenedBy(line) : undefined;
    if (relayed || (current.relayed && unquoted(line) === undefined)) open({ ...current, from, relayed });
    if (!line.startsWith('## ')) return;
    const probe = parseSession('', `${line}\n.`);
    const [turn] = probe.turns;
    if (!turn && probe.summary === '') return;
    open({ from, to: lines.length, ...(turn ? { part: turn.role, turn: ++turns, at: turn.at } : { part: 'summary' }) });
  });
  return sections;
}

/** Gives each section the marks that the front matter has for its turn. A script's run is marked throughout. */
export function withMarks(sections: Section[], fields: Fields): Section[] {
  const marks = Array.from({ length: sections.findLast(({ turn }) => turn)?.turn ?? 0 }, (): Marked => ({}));
  applyMarks(fields, marks);
  const marked = sections.map((section): Section => ({ ...section, ...marks[(section.turn ?? 0) - 1] }));
  const isWhole = isScriptRun(marked.flatMap(({ part, scripted }) => (part === 'user' ? { role: part, scripted } : [])));
  return isWhole ? marked.map((section) => ({ ...section, scripted: true })) : marked;
}

/** The runs of word places that count for less, which are those of the marked sections. */
export function lesserRuns(sections: Section[], lineStarts: number[]): [from: number, to: number][] {
  const runs: [number, number][] = [];
  for (const { from, to } of sections.filter(markOf)) {
    const [start = 0, end = 0, last] = [lineStarts[from], lineStarts[to], runs.at(-1)];
    if (last?.[1] === start) last[1] = end;
    else runs.push([start, end]);
  }
  return runs;
}

export function sectionAt(sections: Section[], line: number): Section | undefined {
  return sections.find(({ from, to }) => from <= line && line < to);
}

/** An earlier search for the same thing holds every word of the query, and answers nothing. */
const OWN_SEARCH = /^- ⚙ \S+ `+ ?(?:cd \S+ && )?\S*clawlike\S{0,6} (?:search|recall) /;
const SEARCHED_FIELD = /^(session|branch|author|files|commits|title):/;

/** A section's lines as ranked search sees them. Headings and field names are in every session, so they are blank. */
export function searchedLines(lines: string[], { part, from, to }: Section): string[] {
  const own = lines.slice(from, to);
  if (part !== 'other') return own.map((line, index) => (index === 0 || OWN_SEARCH.test(line) ? '' : line));
  const fieldsEnd = own[0]?.trim() === '---' ? own.indexOf('---', 1) : -1;
  let searched = false;
  return own.map((line, index) => {
    if (index > fieldsEnd) return line;
    if (/^\w/.test(line)) searched = SEARCHED_FIELD.test(line);
    return searched ? line.replace(SEARCHED_FIELD, '') : '';
  });
}
