import { pastTotal } from '../base/group.ts';
import { unique } from '../base/text.ts';
import { contradicts, DUPLICATE, meaningOf, similarity } from './meaning.ts';
import { isKnownTool } from './rivals.ts';

/** Two texts by their places in a list, the earlier first. */
export type Pair = [earlier: number, later: number];

export interface Pairs {
  /** Each text is paired with one earlier text at most, so a hundred copies give 99 pairs. */
  duplicates: Pair[];
  contradictions: Pair[];
  /** There is so much text, or so many share their rarest words, that some pairs were not compared. */
  partial: boolean;
}

/** The least overlaps at which `contradicts` can hold: of all terms, and of the terms around a tool's name. */
const [WORDING, TOOL_SCOPE] = [0.75, 0.6];
const NEIGHBOURS = 64;
/** In characters, which is some ten thousand usual lessons. The longest texts are left out first. */
const MOST_COMPARED = 1_500_000;

/** Finds the texts that repeat or contradict each other, in time linear in their number. */
export function findPairs(texts: string[], threshold: number = DUPLICATE): Pairs {
  const tooLong = new Set(pastTotal([...texts.keys()], (index) => texts[index]?.length ?? 0, MOST_COMPARED));
  const meanings = texts.map((text, index) => meaningOf(tooLong.has(index) ? '' : text));
  const terms = meanings.map((meaning) => unique([...meaning.for, ...meaning.against]));
  const [duplicates, contradictions] = [new Map<number, Pair>(), new Map<number, Pair>()];
  const compare = (one: number, other: number): void => {
    const pair: Pair = one < other ? [one, other] : [other, one];
    const [a, b] = [meanings[pair[1]], meanings[pair[0]]];
    if (!a || !b || one === other || (duplicates.has(pair[1]) && similarity(a, b) === 1)) return;
    const found = contradicts(a, b) ? contradictions : similarity(a, b) >= threshold ? duplicates : undefined;
    if (found && !found.has(pair[1])) found.set(pair[1], pair);
  };

  const aboutTools = terms.flatMap((own, index) => (own.some(isKnownTool) ? index : []));
  const scopes = terms.map((own) => (own.some(isKnownTool) ? own.filter((term) => !isKnownTool(term)) : []));
  // "Use pnpm" has no other term to be found by, and holds everywhere.
  const unscoped = aboutTools.filter((index) => scopes[index]?.length === 0);
  const complete = [eachOverlap(terms, Math.min(WORDING, threshold), compare), eachOverlap(scopes, TOOL_SCOPE, compare)];
  for (const one of unscoped.slice(0, NEIGHBOURS)) for (const other of aboutTools) compare(one, other);
  return {
    duplicates: [...duplicates.values()],
    contradictions: [...contradictions.values()],
    partial: tooLong.size > 0 || complete.includes(false) || unscoped.length > NEIGHBOURS,
  };
}

/**
 * Visits the pairs of sets whose Jaccard overlap reaches `least`, and says whether it saw them all.
 * Two such sets must share one of their few rarest terms (prefix filtering), so only those are indexed.
 */
export function eachOverlap(sets: string[][], least: number, visit: (earlier: number, later: number) => void): boolean {
  const uses = new Map<string, number>();
  for (const term of sets.flat()) uses.set(term, (uses.get(term) ?? 0) + 1);
  const holders = new Map<string, number[]>();
  let complete = true;
  for (const [index, set] of sets.entries()) {
    const rarestFirst = set.toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1));
    const neighbours = new Set<number>();
    for (const term of rarestFirst.slice(0, set.length - Math.ceil(least * set.length) + 1)) {
      const earlier = holders.get(term) ?? [];
      complete &&= earlier.length <= NEIGHBOURS;
      for (const other of earlier.slice(-NEIGHBOURS)) neighbours.add(other);
      earlier.push(index);
      holders.set(term, earlier);
    }
    const own = new Set(set);
    for (const other of neighbours) {
      const theirs = sets[other] ?? [];
      const common = theirs.reduce((sum, term) => sum + Number(own.has(term)), 0);
      if (common / (own.size + theirs.length - common) >= least) visit(other, index);
    }
  }
  return complete;
}
