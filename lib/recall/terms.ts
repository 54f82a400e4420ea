import { terms } from '../base/tokens.ts';
import { guardedGlobs, type LessonContent } from '../lessons/lesson.ts';
import { COMMON_WORDS } from './common-words.ts';

const COMMON = 0.25;
/** A keyword was chosen on purpose, so it weighs this however common it is. */
export const KEYWORD = 2.5;
const SITUATION_PAIR = 1;
/** A lesson opens with what it is about. */
const [SUBJECT, OPENING_TERMS] = [1.4, 3];
const PAIR = 0.6;
const NAMED_FILE = 4;

let common: Set<string> | undefined;

/** Stemming the list takes milliseconds, so the index keeps the result. */
export function commonTerms(): Set<string> {
  common ??= new Set(terms(COMMON_WORDS));
  return common;
}

function isCommon(term: string, known: Set<string>): boolean {
  return known.has(term) || /^(?:\d{1,2}|[a-z])$/.test(term);
}

export function weightOfTerm(term: string, known: Set<string>): number {
  return isCommon(term, known) ? COMMON : 1;
}

/** Neighbouring terms, as in `git+output`: two common words can make a rare phrase. */
export function pairsOf(sequence: string[]): string[] {
  return sequence.slice(1).map((term, index) => `${sequence[index]}+${term}`);
}

/** Many lessons share a folder, so of a path only the last part says what is meant. "And/or" is no path. */
export function withoutFolders(text: string): string {
  return text.replace(/(?<![\w.@~/-])[\w.@~-]{0,80}(?:\/[\w.@*-]{0,80}){1,30}/g, (path) => {
    const parts = path.split('/');
    const isPath = parts.length > 2 || /\.\w|^$/.test(parts.at(-1) ?? '');
    return isPath ? (parts.findLast((part) => /\w/.test(part)) ?? '') : path;
  });
}

/** Each path or file name in a text, as `file:` and its last part. */
export function fileTerms(text: string): string[] {
  const names =
    text.match(
      /(?<![\w.-])(?:[\w-][\w.-]{0,80}\.[A-Za-z]\w{0,7}|\.[a-z][\w.-]{1,30}\w|(?:Make|Docker|Just|Gem)file)(?![\w/-]|\.\w)/g,
    ) ?? [];
  return names.filter((name) => !/^(?:e\.g|i\.e)$/i.test(name)).map((name) => `file:${name.toLowerCase()}`);
}

/** What each term says for a lesson, before its rarity among the other lessons is counted. */
export function lessonTerms(lesson: LessonContent): Map<string, number> {
  const known = commonTerms();
  const weights = new Map<string, number>();
  const add = (term: string, weight: number): unknown => weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  for (const text of [lesson.text, ...lesson.keywords, ...lesson.situations, ...lesson.commands, ...lesson.errors]) {
    const sequence = terms(text.slice(0, 4_000));
    for (const term of sequence) add(term, weightOfTerm(term, known));
    for (const pair of pairsOf(sequence)) add(pair, PAIR);
  }
  for (const term of terms(lesson.text.slice(0, 200)).slice(0, OPENING_TERMS)) add(term, SUBJECT * weightOfTerm(term, known));
  for (const keyword of lesson.keywords) {
    const sequence = terms(keyword);
    if (sequence.length === 1) add(sequence[0] as string, KEYWORD);
    for (const pair of pairsOf(sequence)) add(pair, KEYWORD / (sequence.length - 1));
  }
  for (const pair of lesson.situations.flatMap((situation) => pairsOf(terms(situation)))) add(pair, SITUATION_PAIR);
  for (const name of fileTerms(lesson.text)) add(name, 1);
  for (const path of [...lesson.cites, ...guardedGlobs(lesson)]) {
    if (!path.includes('*')) for (const name of fileTerms(path)) add(name, NAMED_FILE);
  }
  return weights;
}
