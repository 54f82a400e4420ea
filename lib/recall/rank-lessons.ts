import { clipMiddle, compareText, unique } from '../base/text.ts';
import { terms } from '../base/tokens.ts';
import { matchingGlob } from '../guards/globs.ts';
import { type LessonIndex, lessonAt, lessonsWithin, lookUp, sectionText } from '../lessons/index-file.ts';
import { guardedGlobs, type Lesson } from '../lessons/lesson.ts';
import { fileTerms, KEYWORD, pairsOf, weightOfTerm, withoutFolders } from './terms.ts';

export interface Recalled {
  lesson: Lesson;
  score: number;
  /** The terms and paths that it shares with the prompt, most telling first. */
  because: string[];
}

export interface RecallOptions {
  /** Turns a path in the prompt into one that globs can match. */
  locate: (path: string, base?: string) => string;
  /** How a lesson's record raises or lowers it; 0 leaves it out. */
  weigh: (lesson: Lesson) => number;
}

const MAX_PROMPT = 4_000;
const MAX_CONTENDERS = 150;
const MAX_WEIGHED = 30;
/** A term names contenders if few lessons have it, or it weighs this much. */
const [FEW, TELLING] = [20, 0.3];
const CHOSEN = new RegExp(`\\w+(?=:${KEYWORD * 100}\\b)`, 'g');
const NAMED_PATH = 4;
/** One rare term is enough for a short prompt. */
const LEAST_EVIDENCE = 0.85;
const CANDIDATE = 0.8;
/** Beside a strong match, a weak one is noise. */
const SHARE_OF_BEST = 0.4;

/** The lessons that bear on a prompt, best first. Usually none do. */
export function rankLessons(index: LessonIndex, prompt: string, { locate, weigh }: RecallOptions): Recalled[] {
  const text = clipMiddle(prompt, MAX_PROMPT);
  const sequence = terms(withoutFolders(text));
  const needed = evidenceNeeded(unique(sequence), new Set(sectionText(index, 'common').split(' ')));
  const ranked = new Map<string, Recalled>();
  for (const { at, score, because } of matchTerms(index, sequence, fileTerms(text), needed)) {
    const lesson = lessonAt(index, at);
    ranked.set(lesson.id, { lesson, score, because });
  }
  for (const { lesson, path } of byNamedPath(index, text, locate)) {
    const { score = 0, because = [] } = ranked.get(lesson.id) ?? {};
    ranked.set(lesson.id, { lesson, score: score + NAMED_PATH, because: unique([path, ...because]) });
  }

  const weighed = [...ranked.values()]
    .map((hit) => ({ ...hit, score: hit.score * weigh(hit.lesson) * (hit.lesson.status === 'candidate' ? CANDIDATE : 1) }))
    .sort((a, b) => b.score - a.score || compareText(a.lesson.id, b.lesson.id));
  return weighed.filter(({ score }) => score > 0 && score >= SHARE_OF_BEST * (weighed[0]?.score ?? 0));
}

/** The strongest lessons among those whose shared terms weigh `needed` or more. */
function matchTerms(
  index: LessonIndex,
  sequence: string[],
  files: string[],
  needed: number,
): { at: string; score: number; because: string[] }[] {
  const lists = new Map<string, { entries: string; amount: number; rarity: number }>();
  const addList = (term: string): void => {
    const entries = lookUp(index, 'terms', term);
    const amount = entries.length - entries.replaceAll(' ', '').length;
    if (amount > 0) lists.set(term, { entries, amount, rarity: rarityOf(amount, index.header.count) });
  };
  unique([...sequence, ...files]).forEach(addList);
  for (const pair of unique(pairsOf(sequence))) if (pair.split('+').every((term) => lists.has(term))) addList(pair);

  // Keywords and the rarest terms name the contenders. A term that hundreds of lessons have only adds to their scores.
  const chosen = [...lists.values()].flatMap(({ entries }) => entries.match(CHOSEN) ?? []);
  const contenders = new Set(chosen.slice(0, MAX_CONTENDERS / 2));
  for (const { entries, amount, rarity } of [...lists.values()].sort((a, b) => a.amount - b.amount)) {
    for (const entry of entries.slice(1).split(' ', MAX_CONTENDERS - contenders.size)) {
      const [at = '', weight] = entry.split(':');
      if (amount <= FEW || (Number(weight) / 100) * rarity >= TELLING) contenders.add(at);
    }
  }
  const matches = [...contenders].map((at) => {
    const shared: [term: string, weight: number][] = [];
    for (const [term, { entries, rarity }] of lists) {
      const place = entries.indexOf(` ${at}:`);
      const weight = Number.parseInt(entries.slice(place + at.length + 2, place + at.length + 7), 10) / 100;
      if (place !== -1) shared.push([term, weight === KEYWORD ? weight : weight * rarity]);
    }
    return { at, shared, score: shared.reduce((sum, [, weight]) => sum + weight, 0) };
  });
  const strongest = matches.filter(({ score }) => score >= needed).sort((a, b) => b.score - a.score);
  return strongest.slice(0, MAX_WEIGHED).map(({ at, score, shared }) => {
    const words = shared.filter(([term]) => !term.includes('+')).sort((a, b) => b[1] - a[1]);
    return { at, score, because: words.map(([term]) => term.replace('file:', '')) };
  });
}

/** 1 for a term that few lessons have, falling as it spreads through the store. */
function rarityOf(lessonsWithTerm: number, lessons: number): number {
  const few = 3 + lessons / 200;
  return 1 / (1 + Math.log10(Math.max(1, lessonsWithTerm / few)));
}

/** The more a prompt says, the more of it a lesson can match by chance. */
function evidenceNeeded(promptTerms: string[], common: Set<string>): number {
  const weight = promptTerms.reduce((sum, term) => sum + weightOfTerm(term, common), 0);
  return Math.max(LEAST_EVIDENCE, 0.64 * Math.log2(1 + weight));
}

function byNamedPath(
  index: LessonIndex,
  text: string,
  locate: (path: string, base?: string) => string,
): { lesson: Lesson; path: string }[] {
  if (!text.includes('/')) return [];
  const words = text
    .split(/[\s"'`()<>,;]+/)
    .filter((word) => word.includes('/') && word.length < 400)
    .map((word) => word.replace(/^@|(?::\d+)*[.:!?]*$/g, ''));
  const paths = unique(words.filter((word) => /^[\w.~/][^:]{0,300}$/.test(word) && word.includes('/'))).slice(0, 20);
  return (paths.length > 0 ? lessonsWithin(index, 'paths', [...paths, ...paths.map((path) => locate(path))].join('\n')) : [])
    .slice(0, 200)
    .flatMap((lesson) => {
      // A glob such as `*.ts` says nothing about what a prompt is about.
      const globs = [...guardedGlobs(lesson), ...lesson.cites].filter((glob) => /\w/.test(glob.replace(/\*\.[\w{},]+$/, '')));
      const path = paths.map((named) => locate(named, lesson.base)).find((named) => matchingGlob(globs, named));
      return path ? { lesson, path } : [];
    });
}
