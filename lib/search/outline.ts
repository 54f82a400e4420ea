import { parseSession, type Role } from '../sessions/session-file.ts';

/** `other` is the front matter, and whatever stands before the first heading. */
export const PARTS = ['other', 'summary', 'user', 'assistant'] as const;
export type Part = Role | 'summary' | 'other';

/** A run of a session file's lines, counted from 0, with `to` exclusive. A summary or turn starts with its heading. */
export interface Section {
  part: Part;
  from: number;
  to: number;
  /** Counted from 1, as `show --turns` does. */
  turn?: number;
  at?: string;
}

/** Says which lines belong to what. The session parser decides what a heading is, but keeps no line numbers. */
export function outline(lines: string[]): Section[] {
  let current: Section = { part: 'other', from: 0, to: lines.length };
  const sections = [current];
  let turns = 0;
  lines.forEach((line, from) => {
    if (!line.startsWith('## ')) return;
    const probe = parseSession('', `${line}\n.`);
    const [turn] = probe.turns;
    if (!turn && probe.summary === '') return;
    current.to = from;
    current = { from, to: lines.length, ...(turn ? { part: turn.role, turn: ++turns, at: turn.at } : { part: 'summary' }) };
    sections.push(current);
  });
  return sections;
}

export function sectionAt(sections: Section[], line: number): Section | undefined {
  return sections.find(({ from, to }) => from <= line && line < to);
}

const SEARCHED_FIELD = /^(session|branch|author|files|commits|title):/;

/** A section's lines as ranked search sees them. Headings and field names are in every session, so they are blank. */
export function searchedLines(lines: string[], { part, from, to }: Section): string[] {
  const own = lines.slice(from, to);
  if (part !== 'other') return own.fill('', 0, 1);
  const fieldsEnd = own[0]?.trim() === '---' ? own.indexOf('---', 1) : -1;
  let searched = false;
  return own.map((line, index) => {
    if (index > fieldsEnd) return line;
    if (/^\w/.test(line)) searched = SEARCHED_FIELD.test(line);
    return searched ? line.replace(SEARCHED_FIELD, '') : '';
  });
}
