import { isStopWord, stemOf, words } from '../base/tokens.ts';
import { areRivals, isKnownTool } from './rivals.ts';

/** The terms that a text is for, and those it is against: "use tabs" and "don't use tabs" share every word. */
export interface Meaning {
  for: Set<string>;
  against: Set<string>;
}

export const DUPLICATE = 0.85;

const NEGATION =
  /\b(?:\w+n['’]t|dont|cannot|not|no longer|no|never|avoid|stop|instead of|rather than|(?:moved|switched|migrated)(?: away)? from)\b|不要|别|禁止/gi;
const CLAUSE_END = /[,;:!?()—，。；]|\.(?:\s|$)| - |\b(?:but|because|instead(?! of))\b/i;
const FILLER = new Set(
  'alway ever use must now prefer rememb make sure repo repositori project codebas move switch migrat anymor let onli'.split(' '),
);

export function meaningOf(text: string): Meaning {
  const meaning: Meaning = { for: new Set(), against: new Set() };
  const marked = text
    .replace(/\b((?:moved|switched|migrated)(?: away)? from [^,.;]{1,60}?) to\b/gi, '$1,')
    .replace(/\b(prefers? [^,.;]{1,60}?) over\b/gi, '$1, not');
  for (const clause of marked.split(CLAUSE_END)) {
    const [affirmed = '', ...denied] = clause.split(NEGATION);
    for (const term of termsOf(affirmed)) meaning.for.add(term);
    for (const term of termsOf(denied.join(' '))) meaning.against.add(term);
  }
  return meaning;
}

/** Jaccard similarity, in which a term matches only on the same side. */
export function similarity(one: Meaning, other: Meaning): number {
  const common = shared(one, other);
  return common === 0 ? 0 : common / (size(one) + size(other) - common);
}

/** Whether `known` already says all that `proposed` says. */
export function repeats(proposed: Meaning, known: Meaning): boolean {
  const covered = size(proposed) >= 2 && shared(proposed, known) === size(proposed) && size(known) <= 4 * size(proposed);
  return (covered || similarity(proposed, known) >= DUPLICATE) && !contradicts(proposed, known);
}

export function contradicts(one: Meaning, other: Meaning): boolean {
  const [mine, theirs] = [all(one), all(other)];
  const rest = (terms: string[], isSubject: (term: string) => boolean): string[] => terms.filter((term) => !isSubject(term));
  const flips = (a: Meaning, b: Meaning): string[] =>
    [...a.for].filter((term) => !a.against.has(term) && b.against.has(term) && !b.for.has(term));
  const flipped = [...flips(one, other), ...flips(other, one)];
  if (flipped.length > 0 && overlap(mine, theirs) >= 0.75) return true;

  const chosen = (meaning: Meaning): string[] => [...meaning.for].filter(isKnownTool);
  const isRivalOf = (meaning: Meaning) => (tool: string) =>
    !meaning.for.has(tool) && chosen(meaning).some((own) => areRivals(own, tool));
  if (flipped.some(isKnownTool) || (chosen(one).some(isRivalOf(other)) && chosen(other).some(isRivalOf(one)))) {
    // "Jest in the app" and "Vitest in the libraries" can both hold.
    const [myScope, theirScope] = [rest(mine, isKnownTool), rest(theirs, isKnownTool)];
    return myScope.length === 0 || theirScope.length === 0 || overlap(myScope, theirScope) >= 0.6;
  }
  return false;
}

function termsOf(text: string): string[] {
  return words(text)
    .filter((word) => !isStopWord(word))
    .map((word) => (isKnownTool(word) ? word : stemOf(word)))
    .filter((term) => !FILLER.has(term));
}

const size = (meaning: Meaning): number => meaning.for.size + meaning.against.size;
const all = (meaning: Meaning): string[] => [...new Set([...meaning.for, ...meaning.against])];

function shared(one: Meaning, other: Meaning): number {
  return (
    [...one.for].filter((term) => other.for.has(term)).length + [...one.against].filter((term) => other.against.has(term)).length
  );
}

function overlap(one: string[], other: string[]): number {
  const common = one.filter((term) => other.includes(term)).length;
  return common / (one.length + other.length - common || 1);
}
