import { clipMiddle, unique } from '../base/text.ts';
import { terms } from '../base/tokens.ts';
import { matchingGlob } from './globs.ts';
import { type LessonIndex, lessonAt, lessonsWithin, lookUp, sectionText } from './index-file.ts';
import type { Lesson } from './lesson.ts';
import { fileTerms, pairsOf, weightOfTerm } from './recall-terms.ts';

export interface Recalled {
  lesson: Lesson;
  score: number;
  /** The terms and paths that it shares with the prompt, most telling first. */
  because: string[];
}

export interface RecallOptions {
  /** Turns a path in the prompt into one that globs can match. */
  locate: (path: string) => string;
  /** How a lesson's record raises or lowers it; 0 leaves it out. */
  weigh: (lesson: Lesson) => number;
}

const MAX_PROMPT = 4_000;
const MAX_WEIGHED = 60;
const NAMED_PATH = 4;
/** One rare term is enough for a short prompt. */
const LEAST_EVIDENCE = 0.85;
const CANDIDATE = 0.8;
/** Beside a strong match, a weak one is noise. */
const SHARE_OF_BEST = 0.4;

/** The lessons that bear on a prompt, best first. Usually none do. */
export function rankLessons(index: LessonIndex, prompt: string, { locate, weigh }: RecallOptions): Recalled[] {
  const text = clipMiddle(prompt, MAX_PROMPT);
  const sequence = terms(text);
  const evidence = new Map<string, Map<string, number>>();
  const postings = (term: string): string[] => lookUp(index, 'terms', term);
  const found = new Map(unique([...sequence, ...fileTerms(text)]).map((term) => [term, postings(term)]));
  for (const pair of unique(pairsOf(sequence))) {
    if (pair.split('+').every((term) => found.get(term)?.length)) found.set(pair, postings(pair));
  }
  const totals = new Map<string, number>();
  for (const [term, entries] of found) {
    const rarity = rarityOf(entries.length, index.header.count);
    const weights = new Map<string, number>();
    for (const entry of entries) {
      const colon = entry.indexOf(':');
      const [at, weight] = [entry.slice(0, colon), (Number(entry.slice(colon + 1)) / 100) * rarity];
      weights.set(at, weight);
      totals.set(at, (totals.get(at) ?? 0) + weight);
    }
    evidence.set(term, weights);
  }

  const needed = evidenceNeeded(unique(sequence), new Set(sectionText(index, 'common').split(' ')));
  const strongest = [...totals].filter(([, total]) => total >= needed).sort((a, b) => b[1] - a[1]);
  const ranked = new Map<string, Recalled>();
  for (const [at, score] of strongest.slice(0, MAX_WEIGHED)) {
    const shared = [...evidence].filter(([term, weights]) => weights.has(at) && !term.includes('+'));
    const because = shared.sort((a, b) => (b[1].get(at) ?? 0) - (a[1].get(at) ?? 0)).map(([term]) => term.replace('file:', ''));
    const lesson = lessonAt(index, at);
    ranked.set(lesson.id, { lesson, score, because });
  }
  for (const { lesson, path } of byNamedPath(index, text, locate)) {
    const { score = 0, because = [] } = ranked.get(lesson.id) ?? {};
    ranked.set(lesson.id, { lesson, score: score + NAMED_PATH, because: unique([path, ...because]) });
  }

  const weighed = [...ranked.values()]
    .map((hit) => ({ ...hit, score: hit.score * weigh(hit.lesson) * (hit.lesson.status === 'candidate' ? CANDIDATE : 1) }))
    .sort((a, b) => b.score - a.score || a.lesson.id.localeCompare(b.lesson.id));
  return weighed.filter(({ score }) => score > 0 && score >= SHARE_OF_BEST * (weighed[0]?.score ?? 0));
}

/** 1 for a term that few lessons have, falling as it spreads through the store. */
function rarityOf(lessonsWithTerm: number, lessons: number): number {
  const few = 3 + lessons / 200;
  return 1 / (1 + Math.log10(Math.max(1, lessonsWithTerm / few)));
}

/** The more a prompt says, the more of it a lesson can match by chance. */
function evidenceNeeded(promptTerms: string[], common: Set<string>): number {
  const weight = promptTerms.reduce((sum, term) => sum + weightOfTerm(term, common), 0);
  return Math.max(LEAST_EVIDENCE, 0.55 * Math.log2(1 + weight));
}

function byNamedPath(index: LessonIndex, text: string, locate: (path: string) => string): { lesson: Lesson; path: string }[] {
  const words = text.split(/[\s"'`()<>,;]+/).map((word) => word.replace(/^@|(?::\d+)*[.:!?]*$/g, ''));
  const paths = unique(words.filter((word) => /^[\w.~/][^:]{0,300}$/.test(word) && word.includes('/')))
    .slice(0, 20)
    .map(locate);
  return (paths.length > 0 ? lessonsWithin(index, 'paths', paths.join('\n')) : []).slice(0, 200).flatMap((lesson) => {
    // A glob such as `*.ts` says nothing about what a prompt is about.
    const globs = [...lesson.paths, ...lesson.cites].filter((glob) => /\w/.test(glob.replace(/\*\.[\w{},]+$/, '')));
    const path = paths.find((named) => matchingGlob(globs, named));
    return path ? { lesson, path } : [];
  });
}
