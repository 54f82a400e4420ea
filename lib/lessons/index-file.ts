import { addTo } from '../base/group.ts';
import { head } from '../base/text.ts';
import { type CallClass, pickLiteral, requiredPieces, watchesOnlyEdits } from '../guards/literals.ts';
import { plainError } from '../guards/match.ts';
import { commonTerms, lessonTerms } from '../recall/terms.ts';
import { redact } from '../redact/redact.ts';
import { isGuard, type Lesson, lessonLine, newLesson } from './lesson.ts';
import { regexOf } from './patterns.ts';

// The compiled lessons. A hook reads this file as bytes and parses only the lessons that it needs:
//
//   header (JSON) \n lessons (a line of JSON each) and tables (a line for each key: the key, a tab, offsets of lessons)

export type Table = CallClass | 'errors' | 'paths' | 'terms';
type Section = Table | 'lessons' | 'common';

export interface IndexHeader {
  build: string;
  /** Changes with any lesson file. */
  stamp: string;
  /** Changes when a lesson file is added, removed or replaced. */
  folders: string;
  count: number;
  onlyEdits: boolean;
  sections: Record<Section, [start: number, end: number]>;
}

export interface LessonIndex {
  header: IndexHeader;
  body: Buffer;
}

export function compileIndex(all: Lesson[], identity: Pick<IndexHeader, 'build' | 'stamp' | 'folders'>): Buffer {
  const lessons = all.filter(({ status }) => status === 'active' || status === 'candidate');
  const guards = lessons.filter((lesson) => lesson.status === 'active' && isGuard(lesson));
  const uses = new Map<string, number>();
  for (const piece of guards.flatMap((guard) => [...requiredPieces(guard, 'bash'), ...requiredPieces(guard, 'other')]).flat()) {
    uses.set(piece, (uses.get(piece) ?? 0) + 1);
  }

  const tables: Record<Table, Map<string, string[]>> = {
    bash: new Map(),
    other: new Map(),
    errors: new Map(),
    paths: new Map(),
    terms: new Map(),
  };
  const post = (table: Table, key: string, entry: string): void => addTo(tables[table], key, entry);
  const lines: string[] = [];
  let offset = 0;
  for (const lesson of lessons) {
    const at = offset.toString(36);
    for (const callClass of lesson.status === 'active' && isGuard(lesson) ? (['bash', 'other'] as const) : []) {
      for (const pieces of requiredPieces(lesson, callClass)) post(callClass, pickLiteral(pieces, uses), at);
    }
    for (const pattern of lesson.status === 'active' ? lesson.errors : []) post('errors', errorLiteral(pattern), at);
    for (const glob of [...lesson.paths, ...lesson.cites])
      post('paths', longest(glob.replace(/[[\\].*/s, '').match(/[\w-]+/g) ?? []), at);
    for (const [term, weight] of lessonTerms(lesson)) post('terms', term, `${at}:${Math.round(weight * 100)}`);
    lines.push(`${JSON.stringify(slim(lesson))}\n`);
    offset += Buffer.byteLength(lines.at(-1) as string);
  }

  const render = (table: Map<string, string[]>): string =>
    `\n${[...table].map(([key, entries]) => `${key}\t${entries.join(' ')}\n`).join('')}`;
  const texts = [
    ['lessons', lines.join('')],
    ['common', [...commonTerms()].join(' ')],
    ...Object.entries(tables).map(([name, table]) => [name, render(table)]),
  ];
  const sections: Record<string, [number, number]> = {};
  let end = 0;
  for (const [name = '', text = ''] of texts) {
    sections[name] = [end, end + Buffer.byteLength(text)];
    end += Buffer.byteLength(text);
  }
  const header = { ...identity, count: lessons.length, onlyEdits: guards.every(watchesOnlyEdits), sections };
  return Buffer.from(`${JSON.stringify(header)}\n${texts.map(([, text]) => text).join('')}`);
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
  return start === -1 ? '' : ` ${section.toString('latin1', section.indexOf('\t', start) + 1, section.indexOf('\n', start + 1))}`;
}

/** The lessons that have a key which occurs in `text`. */
export function lessonsWithin(index: LessonIndex, table: Table, text: string): Lesson[] {
  const section = sectionText(index, table);
  const offsets = new Set<string>();
  for (let start = 1; start < section.length; ) {
    const [tab, end] = [section.indexOf('\t', start), section.indexOf('\n', start)];
    if (text.includes(section.slice(start, tab))) for (const at of section.slice(tab + 1, end).split(' ')) offsets.add(at);
    start = end + 1;
  }
  return [...offsets].map((at) => lessonAt(index, at));
}

export function lessonAt({ body }: LessonIndex, at: string): Lesson {
  const start = Number.parseInt(at, 36);
  const stored: Lesson = JSON.parse(body.toString('utf8', start, body.indexOf('\n', start)));
  return { ...newLesson({ text: '' }), ...stored, problems: [] };
}

/** What a hook needs of a lesson, with its text ready for a model. */
function slim({ source: _source, unknown: _unknown, reason: _reason, problems: _problems, ...lesson }: Lesson): object {
  const text = lessonLine(newLesson({ text: redact(head(lesson.text, 8_000)) }));
  return Object.fromEntries(Object.entries({ ...lesson, text }).filter(([, value]) => !Array.isArray(value) || value.length > 0));
}

function errorLiteral(pattern: string): string {
  return regexOf(pattern) ? '' : longest(plainError(pattern).match(/[\w.-]+/g) ?? []);
}

const longest = (pieces: string[]): string => pieces.reduce((best, piece) => (piece.length > best.length ? piece : best), '');
