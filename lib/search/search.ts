import { messageOf } from '../base/errors.ts';
import { timestamp } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import { readSessionText, type SessionFile } from '../sessions/store.ts';
import { unescapeProse } from '../sessions/turn-body.ts';
import { bestLine, excerptOf, type Range } from './excerpt.ts';
import { asksForFacts, type Filters, hasFacts, isInTime } from './facts.ts';
import type { Card } from './index/card.ts';
import { type Corpus, corpusOf } from './index/corpus.ts';
import { type Notify, withIndex } from './index/update.ts';
import { outline, type Part, searchedLines, sectionAt } from './outline.ts';
import type { HasText } from './phrase.ts';
import { anyTime, comparable, MAX_TERMS, parseQuery, type Query } from './query.ts';
import { type Ranked, rank } from './rank.ts';
import { readLine } from './read-line.ts';

export interface SearchHit {
  session: string;
  path: string;
  /** Counted from 1. */
  line: number;
  score: number;
  excerpt: string;
  highlights: Range[];
  role: Part;
  turn?: number;
  date: string;
  author?: string;
  branch?: string;
  /** The start of the summary, or else of the first prompt. */
  summary: string;
}

export interface Results {
  hits: SearchHit[];
  total: number;
}

export interface SearchOptions extends Filters {
  limit: number;
  now?: number;
  /** Told of files that cannot be read, and of anything slow. */
  notify?: Notify;
}

export function searchSessions(project: Project, text: string, options: SearchOptions): Promise<Results> {
  const query = text === '' ? anyTime() : parseQuery(text, options.now ?? Date.now());
  const told = new Set<string>();
  const notify: Notify = (message) => {
    if (!told.has(message)) options.notify?.(message);
    told.add(message);
  };
  const unlessUnreadable = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      notify(messageOf(error));
      return undefined;
    }
  };
  if (query.terms.length > MAX_TERMS) notify(`Only the first ${MAX_TERMS} distinct words of the query are ranked.`);
  return withIndex(project, notify, ({ listing: { files }, usages }) => {
    const corpus = corpusOf(usages, files.length, options.role);
    const hasText: HasText = (session, wanted) => {
      const file = files[session];
      const lines = (file && unlessUnreadable(() => searchable(file, options.role))) ?? [];
      return comparable(lines.join('\n')).includes(wanted);
    };
    const { best, total, forms } = rank(corpus, query, allowedSessions(corpus, options), options.limit, hasText);
    const hits = best.flatMap((ranked): SearchHit[] => {
      const [file, card] = [files[ranked.session], corpus.card(ranked.session)];
      const shown = file && card && unlessUnreadable(() => lineToShow(file, card, ranked, query, options.role));
      if (!shown) return [];
      const { text: excerpt, highlights } = excerptOf(unescapeProse(shown.text), query, forms);
      const { part: role = 'other', turn } = sectionAt(card.sections, shown.line) ?? {};
      const { author, branch, summary } = card;
      const [score, date] = [Number(ranked.score.toPrecision(4)), timestamp(corpus.starts[ranked.session])];
      const where = { session: file.id, path: file.path, line: shown.line + 1 };
      return [{ ...where, score, excerpt, highlights, role, turn, date, author, branch, summary }];
    });
    return { hits, total };
  });
}

function allowedSessions(corpus: Corpus, filters: Filters): number[] {
  const allowed: number[] = [];
  const byFacts = asksForFacts(filters);
  for (let session = 0; session < corpus.size; session++) {
    if (corpus.wordCounts[session] === 0) continue;
    if (!isInTime({ start: corpus.starts[session] ?? 0, end: corpus.ends[session] ?? 0 }, filters)) continue;
    if (!byFacts || hasFacts(corpus.facts(session), filters)) allowed.push(session);
  }
  return allowed;
}

/** The file's lines, with those that do not count left blank. */
function searchable(file: SessionFile, role: Part | undefined): string[] {
  const lines = readSessionText(file).split('\n');
  return outline(lines).flatMap((section) => {
    const searched = searchedLines(lines, section);
    return role === undefined || section.part === role ? searched : searched.fill('');
  });
}

function lineToShow(file: SessionFile, card: Card, ranked: Ranked, query: Query, role?: Part): { line: number; text: string } {
  const wanted = query.required[0]?.text ?? (ranked.literal ? query.literal.text : undefined);
  const withText = wanted === undefined ? -1 : searchable(file, role).findIndex((text) => comparable(text).includes(wanted));
  const opening = role && card.sections.find(({ part }) => part === role);
  const fallback = opening ? opening.from + 1 : card.summaryLine;
  const line = withText === -1 ? (bestLine(ranked.evidence, card.lineStarts) ?? fallback) : withText;
  return { line, text: readLine(file, line) };
}
