import { addTo } from '../base/group.ts';
import { head } from '../base/text.ts';
import { pickLiteral, requiredPieces, watchesOnlyEdits } from '../guards/literals.ts';
import { plainError } from '../guards/match.ts';
import type { IndexHeader, Table } from '../lessons/index-file.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { isGuard, lessonLine, newLesson } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { redact } from '../redact/redact.ts';
import { commonTerms, lessonTerms } from './terms.ts';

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

/** What a hook needs of a lesson, with its text ready for a model. */
function slim({ source: _source, unknown: _unknown, reason: _reason, problems: _problems, ...lesson }: Lesson): object {
  const text = lessonLine(newLesson({ text: redact(head(lesson.text, 8_000)) }));
  return Object.fromEntries(Object.entries({ ...lesson, text }).filter(([, value]) => !Array.isArray(value) || value.length > 0));
}

function errorLiteral(pattern: string): string {
  return regexOf(pattern) ? '' : longest(plainError(pattern).match(/[\w.-]+/g) ?? []);
}

const longest = (pieces: string[]): string => pieces.reduce((best, piece) => (piece.length > best.length ? piece : best), '');
