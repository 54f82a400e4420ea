import { type Lesson, newLesson } from './lesson.ts';

// The compiled lessons. A hook reads this file as bytes and parses only the lessons that it needs:
//
//   header (JSON) \n lessons (a line of JSON each) and tables (a line for each key: the key, a tab, and each offset after a space)

export const TABLES = ['bash', 'writes', 'other', 'finish', 'errors', 'paths', 'terms'] as const;
export type Table = (typeof TABLES)[number];
type Section = Table | 'lessons' | 'marks' | 'common';

export interface IndexHeader {
  build: string;
  /** Changes with any lesson file. */
  stamp: string;
  /** Changes when a lesson file is added, removed or replaced. */
  folders: string;
  count: number;
  /** How many lines are blank, their lessons having gone. */
  blanked: number;
  onlyEdits: boolean;
  sections: Record<Section, [start: number, end: number]>;
}

export interface LessonIndex {
  header: IndexHeader;
  body: Buffer;
}

/** The index in these bytes, unless they are damaged. */
export function openIndex(bytes: Buffer): LessonIndex | undefined {
  try {
    const split = bytes.indexOf('\n');
    const header: IndexHeader = JSON.parse(bytes.toString('utf8', 0, split));
    const body = bytes.subarray(split + 1);
    // A crash can leave a file of the right length with blocks of zeros.
    return header.sections.terms[1] === body.length && !body.includes(0) ? { header, body } : undefined;
  } catch {
    return undefined;
  }
}

export function sectionText({ header, body }: LessonIndex, section: Section): string {
  return body.toString('utf8', ...header.sections[section]);
}

export function keysOf(index: LessonIndex, table: Table): string[] {
  return Array.from(sectionText(index, table).matchAll(/\n([^\t\n]*)\t/g), (match) => match[1] as string);
}

/** The entries under one key, each after a space. */
export function lookUp({ header, body }: LessonIndex, table: Table, key: string): string {
  const section = body.subarray(...header.sections[table]);
  const start = section.indexOf(`\n${key}\t`);
  return start === -1 ? '' : section.toString('latin1', section.indexOf('\t', start) + 1, section.indexOf('\n', start + 1));
}

/** The lessons that have a key which occurs in `text`. */
export function lessonsWithin(index: LessonIndex, table: Table, text: string): Lesson[] {
  const section = sectionText(index, table);
  const offsets = new Set<string>();
  for (let start = 1; start < section.length; ) {
    const [tab, end] = [section.indexOf('\t', start), section.indexOf('\n', start)];
    if (text.includes(section.slice(start, tab))) for (const at of section.slice(tab + 2, end).split(' ')) offsets.add(at);
    start = end + 1;
  }
  return [...offsets].map((at) => lessonAt(index, at));
}

export function lessonAt({ body }: LessonIndex, at: string): Lesson {
  const start = Number.parseInt(at, 36);
  const stored: Lesson = JSON.parse(body.toString('utf8', start, body.indexOf('\n', start)));
  return { ...newLesson({ text: '' }), ...stored, problems: [], isChecked: true };
}
