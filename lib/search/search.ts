import { messageOf } from '../base/errors.ts';
import { timestamp } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import { readSessionText, type SessionFile } from '../sessions/store.ts';
import { type Relayed, unescapeProse, unquoted } from '../sessions/turn-body.ts';
import { markOf, type TurnMark } from '../sessions/turn-marks.ts';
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
  /** What sets the line apart from the talk between a person and their agent. */
  mark?: TurnMark | Relayed['kind'];
  /** It is the session that searches. */
  current?: true;
  date: string;
  agent: string;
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
  /** The id of the session that searches. */
  asking?: string;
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
    const asking = text === '' || query.onlyDate ? -1 : files.findIndex(({ id }) => id === options.asking);
    const wanted = Math.max(options.limit, asking === -1 ? 1 : 2);
    const { best, total, forms } = rank(corpus, query, allowedSessions(corpus, options), wanted, hasText);
    const hits = askingLast(best, asking)
      .slice(0, options.limit)
      .flatMap((ranked): SearchHit[] => {
        const [file, card] = [files[ranked.session], corpus.card(ranked.session)];
        const shown = file && card && unlessUnreadable(() => lineToShow(file, card, ranked, query, options.role));
        if (!shown) return [];
        const section = sectionAt(card.sections, shown.line);
        const { part: role = 'other', turn, relayed, rewound } = section ?? {};
        const said = (relayed && unquoted(shown.text)) ?? unescapeProse(shown.text);
        const { text: excerpt, highlights } = excerptOf(said, query, forms);
        const mark = (rewound ? undefined : relayed) ?? markOf(section ?? {});
        const current = file.id === options.asking || undefined;
        const { agent, author, branch, summary } = card;
        const [score, date] = [Number(ranked.score.toPrecision(4)), timestamp(corpus.starts[ranked.session])];
        const where = { session: file.id, path: file.path, line: shown.line + 1 };
        return [{ ...where, score, excerpt, highlights, role, turn, mark, current, date, agent, author, branch, summary }];
      });
    return { hits, total };
  });
}

/** The session that searches holds the question in its very words, and the agent knows the rest of it. */
function askingLast(best: Ranked[], asking: number): Ranked[] {
  const others = best.filter(({ session }) => session !== asking);
  const own = best.find(({ session }) => session === asking);
  return own ? [...others, { ...own, score: Math.min(own.score, (others.at(-1)?.score ?? Infinity) / 2) }] : best;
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
