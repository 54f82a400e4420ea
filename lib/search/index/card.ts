import { clip, oneLine } from '../../base/text.ts';
import { unescapeProse } from '../../sessions/turn-body.ts';
import type { Facts } from '../facts.ts';
import { type Part, type Section, searchedLines, sectionAt } from '../outline.ts';

/** What a result says of its session. It is kept in the index, since parsing ten files takes longer than ranking. */
export interface Card extends Omit<Facts, 'files'> {
  /** The start of the summary, or else of the first prompt, and its line. */
  summary: string;
  summaryLine: number;
  /** For each line, the place of its first word. */
  lineStarts: number[];
  sections: Section[];
}

const SUMMARY_LENGTH = 160;
const SUMMARY_LINES = 5;
const TELLING_FIRST: Part[] = ['summary', 'user', 'assistant', 'other'];

export function cardOf({ agent, author, branch }: Facts, lines: string[], sections: Section[], lineStarts: number[]): Card {
  const summaryLine = openingLine(lines, sections);
  const end = Math.min(summaryLine + SUMMARY_LINES, sectionAt(sections, summaryLine)?.to ?? 0);
  const summary = clip(oneLine(unescapeProse(lines.slice(summaryLine, end).join('\n'))), SUMMARY_LENGTH);
  return {
    agent,
    author,
    branch,
    summary,
    summaryLine,
    lineStarts,
    sections: sections.map(({ at: _at, ...section }) => section),
  };
}

function openingLine(lines: string[], sections: Section[]): number {
  for (const section of TELLING_FIRST.flatMap((wanted) => sections.filter(({ part }) => part === wanted))) {
    // A bare slash command, such as `/clear`, says nothing of the session.
    const offset = searchedLines(lines, section).findIndex((line) => !/^(\/\S+)?$/.test(line.trim()));
    if (offset !== -1) return section.from + offset;
  }
  return 0;
}
