import { oneLine } from '../base/text.ts';
import { withoutComments } from '../markdown/prose.ts';

// The `## Pending Lessons` section of MEMORY.md. An entry is one line:
//
//   - 2026-12-25T08:40:00Z | Use pnpm. | target: AGENTS.md | reason: stated as a rule | id: use-pnpm-1a2b3c
//
// Entries in the older form, a `### date — text` heading over bullets, are read and removed but never written.

export interface PendingEntry {
  id: string;
  at: string;
  text: string;
  target?: string;
  reason?: string;
  session?: string;
}

/** Names an older entry that has no id of its own. */
type MakeId = (text: string) => string;

interface Located {
  entry: PendingEntry;
  start: number;
  end: number;
}

const HEADING = '## Pending Lessons';
const isHeading = (line: string): boolean => /^##\s+pending lessons[\s:#]*$/i.test(line);

export function readPending(markdown: string, makeId: MakeId): PendingEntry[] {
  return locate(markdown.split('\n'), makeId).map(({ entry }) => entry);
}

export function addPending(markdown: string, entry: PendingEntry): string {
  const cell = (text: string): string => oneLine(text).replace(/[\\|<]/g, '\\$&');
  const { at, text, target = 'none', reason = 'none', id } = entry;
  const line = `- ${at} | ${cell(text)} | target: ${cell(target)} | reason: ${cell(reason)} | id: ${cell(id)}`;
  const lines = markdown.split('\n');
  const section = findSection(lines);
  if (!section) return `${markdown}${markdown === '' || markdown.endsWith('\n') ? '' : '\n'}\n${HEADING}\n${line}\n`;
  lines.splice(lastFilled(lines, section.end) + 1, 0, line);
  return lines.join('\n');
}

export function removePending(markdown: string, ids: string[], makeId: MakeId): string {
  return without(markdown, makeId, ({ id }) => ids.includes(id));
}

/** The file without its entries, and without the heading unless somebody wrote other things under it. */
export function withoutPending(markdown: string): string {
  const lines = without(
    markdown,
    () => '',
    () => true,
  ).split('\n');
  const section = findSection(lines);
  const rest = section ? lines.slice(section.start + 1, section.end).join('\n') : '';
  if (section && /^(?:[_*(]{0,4}(?:none|empty)[^\n]{0,20})?$/i.test(withoutComments(rest).trim()))
    lines.splice(section.start, section.end - section.start);
  return lines.join('\n');
}

/** Appends a bullet to a context file, above the pending section if the file has one. */
export function addBullet(markdown: string, text: string): string {
  const lines = markdown.split('\n');
  const last = lastFilled(lines, findSection(lines)?.start ?? lines.length);
  const gap = last === -1 || /^\s*[-*] /.test(lines[last] ?? '') ? [] : [''];
  lines.splice(last + 1, 0, ...gap, `- ${oneLine(text).replaceAll('<!--', '&lt;!--')}`, ...(lines[last + 1] === '' ? [] : ['']));
  return lines.join('\n');
}

function without(markdown: string, makeId: MakeId, test: (entry: PendingEntry) => boolean): string {
  const lines = markdown.split('\n');
  const kept = lines.map(() => true);
  for (const { entry, start, end } of locate(lines, makeId)) if (test(entry)) kept.fill(false, start, end);
  return lines.filter((_, index) => kept[index]).join('\n');
}

function findSection(lines: string[]): { start: number; end: number } | undefined {
  const start = lines.findIndex(isHeading);
  const end = lines.findIndex((line, index) => index > start && /^##? /.test(line));
  return start === -1 ? undefined : { start, end: end === -1 ? lines.length : end };
}

function lastFilled(lines: string[], before: number): number {
  return lines.findLastIndex((line, index) => index < before && line.trim() !== '');
}

function locate(lines: string[], makeId: MakeId): Located[] {
  const section = findSection(lines);
  const found: Located[] = [];
  let inComment = false;
  for (let index = (section?.start ?? 0) + 1; section && index < section.end; index++) {
    const line = lines[index] ?? '';
    inComment ||= line.trimStart().startsWith('<!--');
    const located = inComment ? undefined : (lineEntry(line, index) ?? headingEntry(lines, index, section.end, makeId));
    if (located) found.push(located);
    if (line.includes('-->')) inComment = false;
  }
  return found;
}

function lineEntry(line: string, index: number): Located | undefined {
  const bullet = /^ {0,3}[-*+][ \t]+(?=\d{4}-\d\d-\d\d)/.exec(line)?.[0];
  if (!bullet) return undefined;
  const cells = (line.slice(bullet.length).match(/(?:\\.|[^\\|]+)+/g) ?? []).map((cell) => cell.replace(/\\([\\|<])/g, '$1'));
  // Somebody who rewords the text by hand will not escape a pipe in it.
  const textEnd = cells.findIndex((cell, place) => place > 1 && /^\s*(?:target|reason|id):/i.test(cell));
  const [at, text] = [cells[0]?.trim() ?? '', cells.slice(1, textEnd).join('|').trim()];
  const field = (name: string): string | undefined => {
    const value = cells
      .slice(textEnd)
      .map((cell) => cell.trim())
      .find((cell) => cell.toLowerCase().startsWith(`${name}:`))
      ?.slice(name.length + 1)
      .trim();
    return value === 'none' ? undefined : value;
  };
  const id = field('id');
  return id
    ? { entry: { id, at, text, target: field('target'), reason: field('reason') }, start: index, end: index + 1 }
    : undefined;
}

function headingEntry(lines: string[], start: number, limit: number, makeId: MakeId): Located | undefined {
  const [, at, text] = /^###\s+(\d{4}-\d\d-\d\d.{0,24}?)\s+(?:[—–]|--?)\s+(.+)$/.exec(lines[start]?.trimEnd() ?? '') ?? [];
  if (at === undefined || text === undefined) return undefined;
  const fields = new Map<string, string>();
  let end = start + 1;
  for (let index = end; index < limit; index++) {
    const line = lines[index] ?? '';
    const [, name, value = ''] = /^\s*(?:[-*]\s+)?\*\*([^*]+?):?\*\*:?\s*(.*)$/.exec(line) ?? [];
    if (name) fields.set(name.toLowerCase(), value.trim().replace(/^`([^`]*)`$/, '$1'));
    else if (/^\S/.test(line)) break;
    if (line.trim() !== '') end = index + 1;
  }
  const entry = {
    id: fields.get('proposal id') || makeId(text),
    at,
    text,
    target: fields.get('target file')?.replace(/^.*context\//, ''),
    reason: fields.get('reason'),
    session: fields.get('source session'),
  };
  return { entry, start: lines[start - 1] === '' ? start - 1 : start, end };
}
