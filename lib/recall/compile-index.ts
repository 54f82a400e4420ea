import { join } from 'node:path';
import { addTo } from '../base/group.ts';
import { parseJson } from '../base/json.ts';
import { clip, head, unique } from '../base/text.ts';
import { allWays, EVENT_CLASSES, pickLiteral, requiredPieces, watchesOnlyEdits } from '../guards/literals.ts';
import { plainError } from '../guards/match.ts';
import type { Guard } from '../lessons/guard.ts';
import type { IndexHeader, LessonIndex, Table } from '../lessons/index-file.ts';
import { sectionText, TABLES } from '../lessons/index-file.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { guardedGlobs, isGuard, MAX_LESSON_LENGTH, newLesson } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { guardProblem, sizeProblem } from '../lessons/trigger-problems.ts';
import { keepingLines } from '../markdown/prose.ts';
import { redact } from '../redact/redact.ts';
import { momentsOf } from './activities.ts';
import { commonTerms, lessonTerms } from './terms.ts';

/** An index to start from, and for each lesson a mark that changes when it does. */
export interface Earlier {
  index: LessonIndex | undefined;
  markOf(lesson: Lesson): string;
}

/** Past this share of changed and blanked lessons, starting anew is as quick and leaves a smaller file. */
const MOST_CHANGED = 0.25;

/** A switch or a fetch changes few lessons, and a hook waits for this, so only those are compiled. */
export function compileIndex(
  all: Lesson[],
  identity: Pick<IndexHeader, 'build' | 'stamp' | 'folders'>,
  root: string,
  earlier?: Earlier,
): Buffer {
  // Lessons without problems have had their patterns compiled, which need not be done again.
  const lessons = all.flatMap((lesson) =>
    lesson.status === 'active' || lesson.status === 'candidate' ? { ...lesson, isChecked: lesson.problems.length === 0 } : [],
  );
  const byMark = new Map(lessons.map((lesson) => [earlier?.markOf(lesson) ?? lesson.id, lesson]));
  const { index, offsets, gone } = findReusable(earlier?.index, byMark);
  const textOf = (section: Table | 'common'): string => (index ? sectionText(index, section) : '\n');

  const kept = Buffer.from(index ? index.body.subarray(...index.header.sections.lessons) : []);
  for (const start of gone.map((at) => Number.parseInt(at, 36))) kept.fill(' ', start, kept.indexOf('\n', start));
  const guards = lessons.filter(isActiveGuard);
  const entries = new Map(TABLES.map((table) => [table, new Map<string, string[]>()]));
  const literalOf = literalPicker(guards);
  const lines: string[] = [];
  let offset = kept.length;
  for (const [mark, lesson] of byMark) {
    if (offsets.has(mark)) continue;
    const at = offset.toString(36);
    offsets.set(mark, at);
    const moments = lesson.status === 'active' && !lesson.enforces ? momentsOf(lesson) : [];
    for (const [table, key, weight] of [...keysOfLesson(lesson, root, literalOf), ...keysOfMoments(moments, literalOf)])
      addTo(entries.get(table) as Map<string, string[]>, key, ` ${at}${weight}`);
    lines.push(`${JSON.stringify(slim({ ...lesson, moments }))}\n`);
    offset += Buffer.byteLength(lines.at(-1) as string);
  }

  const parts: [string, Buffer][] = [
    ['lessons', Buffer.concat([kept, Buffer.from(lines.join(''))])],
    ['marks', Buffer.from(JSON.stringify([...offsets]))],
    ['common', Buffer.from(index ? textOf('common') : [...commonTerms()].join(' '))],
    ...[...entries].map(([table, added]): [string, Buffer] => [
      table,
      Buffer.from(withEntries(withoutEntries(textOf(table), gone), added)),
    ]),
  ];
  const sections: Record<string, [number, number]> = {};
  let end = 0;
  for (const [name, bytes] of parts) {
    sections[name] = [end, end + bytes.length];
    end += bytes.length;
  }
  const blanked = (index?.header.blanked ?? 0) + gone.length;
  const onlyEdits = guards.every(watchesOnlyEdits) && !parts[0]?.[1].includes('"read":[');
  const header = { ...identity, count: lessons.length, blanked, onlyEdits, sections };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...parts.map(([, bytes]) => bytes)]);
}

/** Where the lessons that have not changed are, by mark, and where those were that have. */
function findReusable(
  index: LessonIndex | undefined,
  wanted: Map<string, Lesson>,
): { index?: LessonIndex; offsets: Map<string, string>; gone: string[] } {
  const marks = index && parseJson(sectionText(index, 'marks'));
  const known: [string, string][] = Array.isArray(marks) ? marks : [];
  const offsets = new Map(known.filter(([mark]) => wanted.has(mark)));
  const gone = known.flatMap(([mark, at]) => (wanted.has(mark) ? [] : at));
  const changes = wanted.size - offsets.size + gone.length + (index?.header.blanked ?? 0);
  return offsets.size > 0 && changes <= MOST_CHANGED * wanted.size ? { index, offsets, gone } : { offsets: new Map(), gone: [] };
}

function withoutEntries(table: string, offsets: string[]): string {
  if (offsets.length === 0) return table;
  const entry = new RegExp(` (?:${offsets.join('|')})(?::\\d+)?(?=(?: [^\\t\\n]*)?\\n)`, 'g');
  return table.replace(entry, '').replace(/\n[^\t\n]*\t(?=\n)/g, '');
}

function withEntries(table: string, added: Map<string, string[]>): string {
  let [text, newKeys] = [table, ''];
  for (const [key, entries] of added) {
    const start = text.indexOf(`\n${key}\t`);
    const end = text.indexOf('\n', start + 1);
    if (start === -1) newKeys += `${key}\t${entries.join('')}\n`;
    else text = text.slice(0, end) + entries.join('') + text.slice(end);
  }
  return text + newKeys;
}

const isActiveGuard = (lesson: Lesson): boolean => lesson.status === 'active' && isGuard(lesson);

function literalPicker(guards: Lesson[]): (pieces: string[]) => string {
  let uses: Map<string, number> | undefined;
  const countUses = (): Map<string, number> => {
    const counts = new Map<string, number>();
    const all = guards.flatMap(allWays);
    for (const piece of all.flat()) counts.set(piece, (counts.get(piece) ?? 0) + 1);
    return counts;
  };
  return (pieces) => {
    uses ??= countUses();
    return pickLiteral(pieces, uses);
  };
}

function* keysOfLesson(
  lesson: Lesson,
  root: string,
  literalOf: (pieces: string[]) => string,
): Generator<[Table, string, string]> {
  for (const eventClass of isActiveGuard(lesson) ? EVENT_CLASSES : []) {
    const ways = requiredPieces(lesson, eventClass, join(root, lesson.base ?? '.'));
    for (const literal of unique(ways.map(literalOf))) yield [eventClass, literal, ''];
  }
  for (const pattern of lesson.status === 'active' && !sizeProblem(lesson) ? lesson.errors : [])
    yield ['errors', errorLiteral(pattern), ''];
  // The agent has its words already.
  if (lesson.enforces) return;
  for (const glob of [...guardedGlobs(lesson), ...lesson.cites])
    yield ['paths', longest(glob.replace(/[[\\].*/s, '').match(/[\w-]+/g) ?? []), ''];
  for (const [term, weight] of lessonTerms(lesson)) yield ['terms', term, `:${Math.round(weight * 100)}`];
}

/** A lesson that comes late does no harm, so a file is looked for by one piece of its name, and not by each. */
function keysOfMoments(moments: Guard[], literalOf: (pieces: string[]) => string): [Table, string, string][] {
  if (moments.length === 0) return [];
  const keys = moments.flatMap((moment) => {
    const ways = requiredPieces({ ...newLesson({ text: '', guards: [moment] }), isChecked: true }, moment.run ? 'bash' : 'other');
    const tables = moment.run ? ['bash'] : ['other', moment.read ? 'bash' : 'writes'];
    return ways
      .map((pieces) => (moment.run ? literalOf(pieces) : longest(pieces)))
      .flatMap((literal) => (literal ? tables.map((table) => `${table} ${literal}`) : []));
  });
  return unique(keys).map((key) => [...(key.split(' ') as [Table, string]), '']);
}

/** What a hook needs of a lesson, with its text ready for a model. */
function slim({
  source: _source,
  unknown: _unknown,
  reason: _reason,
  problems,
  examples: _examples,
  isChecked: _isChecked,
  ...all
}: Lesson): object {
  const lesson = problems.length > 0 ? { ...all, guards: all.guards.filter((guard) => !guardProblem(guard)) } : all;
  const text = clip(keepingLines(redact(head(lesson.text, 8_000))), MAX_LESSON_LENGTH);
  return Object.fromEntries(Object.entries({ ...lesson, text }).filter(([, value]) => !Array.isArray(value) || value.length > 0));
}

function errorLiteral(pattern: string): string {
  return regexOf(pattern) ? '' : longest(plainError(pattern).match(/[\w.-]+/g) ?? []);
}

const longest = (pieces: string[]): string => pieces.reduce((best, piece) => (piece.length > best.length ? piece : best), '');
