import { unique } from '../base/text.ts';
import { isStopWord, stemOf, words } from '../base/tokens.ts';
import { SETTINGS } from '../project/settings-schema.ts';
import { flagsOf, SHORT_FLAG } from './flags.ts';
import { areRivals, isKnownTool } from './rivals.ts';

/** The terms that a text is for, and those it is against: "use tabs" and "don't use tabs" share every word. */
export interface Meaning {
  for: Set<string>;
  against: Set<string>;
  /** Where it picks or bans a tool, as opposed to merely naming one. */
  choice: ToolChoice;
  /** "Never push without tests" is not against pushing. */
  isConditional: boolean;
}

interface ToolChoice {
  picked: string[];
  banned: string[];
  /** What the choice is limited to, as in "Jest in the app". */
  scope: string[];
  /** It is told as a change, or for everything, so it ends the old choice wherever that held. */
  isMove: boolean;
}

export const DUPLICATE: number = SETTINGS['lessons.duplicateThreshold'].fallback;
const SAME_SUBJECT = 0.75;

const NEGATION =
  /\b(?:\w+n['’]t|dont|cannot|not|no longer|no|never|avoid|stop|instead of|rather than|(?:moved|switched|migrated)(?: away)? from)\b|不要|别|禁止/gi;
const CLAUSE_END = /[,;:!?()—，。；]|\.(?:\s|$)| - |\b(?:but|because|instead(?! of))\b/i;
const FILLER = new Set(
  'alway ever use must now prefer rememb make sure repo repositori project codebas move switch migrat anymor let onli'.split(' '),
);
const CHOOSING =
  /(?<=\b(?:us(?:es?|ing)|run|prefers?|chose|pick(?:ed)?|with|via|to|on|is|it['’]s) `?)([\w-]+)|^\W*([\w-]+)`?(?: is\b| only\b|\s*$)/gi;
/** Words that say what a tool is for or when it was chosen, and so limit nothing. */
const NO_LIMIT = new Set(
  termsOf(`test runner run framework write package manager install dependency lint linter format formatter indent indentation
  bundle bundler build database code file new every everything everywhere anywhere again whatsoever please really here chose pick via team last week month year today yesterday recently`),
);

export function meaningOf(text: string): Meaning {
  const marked = text
    .replace(/\b(?:don['’]?t|do not|never) forget(?: to)?\b/gi, '')
    .replace(/\b((?:moved|switched|migrated)(?: away)? from [^,.;]{1,60}?) to\b/gi, '$1, to')
    .replace(/\b(prefers? [^,.;]{1,60}?) over\b/gi, '$1, not');
  const isMove = /\b(?:moved|switched|migrated|no longer|any ?more|now|everything|everywhere)\b/i.test(text);
  const choice: ToolChoice = { picked: [], banned: [], scope: [], isMove };
  const meaning: Meaning = {
    for: new Set(),
    against: new Set(),
    choice,
    isConditional: /\b(?:without|unless|until|except)\b/i.test(text),
  };
  for (const clause of marked.split(CLAUSE_END)) {
    const [affirmed = '', ...denied] = clause.split(NEGATION);
    const [pro, contra] = [termsOf(affirmed), termsOf(denied.join(' '))];
    for (const term of pro) meaning.for.add(term);
    for (const term of contra) meaning.against.add(term);
    const [picked, banned] = [toolsChosenIn(affirmed), contra.filter(isKnownTool)];
    choice.picked.push(...picked);
    choice.banned.push(...banned);
    if (picked.length + banned.length > 0 || /^\s*(?:in|for|under|when)\b/i.test(clause))
      choice.scope.push(...[...pro, ...contra].filter((term) => !isKnownTool(term) && !NO_LIMIT.has(term)));
  }
  return meaning;
}

function toolsChosenIn(clause: string): string[] {
  return Array.from(clause.matchAll(CHOOSING), (match) => (match[1] ?? match[2] ?? '').toLowerCase()).filter(isKnownTool);
}

/** Jaccard similarity, in which a term matches only on the same side. */
export function similarity(one: Meaning, other: Meaning): number {
  const common = shared(one, other);
  return common === 0 || swapsCase(one.for, other.for) || swapsCase(one.against, other.against)
    ? 0
    : common / (size(one) + size(other) - common);
}

/** However much else two texts share, one about `-d` does not repeat one about `-D`. */
function swapsCase(one: Set<string>, other: Set<string>): boolean {
  const lacking = (side: Set<string>, opposite: Set<string>): string[] =>
    [...side].filter((term) => term.startsWith('-') && !opposite.has(term)).map((flag) => flag.toLowerCase());
  return lacking(one, other).some((flag) => lacking(other, one).includes(flag));
}

/** Whether `known` already says all that `proposed` says. */
export function repeats(proposed: Meaning, known: Meaning, threshold: number = DUPLICATE): boolean {
  const covered = size(proposed) >= 2 && shared(proposed, known) === size(proposed) && size(known) <= 4 * size(proposed);
  return (covered || similarity(proposed, known) >= threshold) && !opposes(proposed, known);
}

export function opposes(one: Meaning, other: Meaning): boolean {
  return contradicts(one, other) || contradicts(other, one);
}

/** Whether `newer` leaves no room for `older`. An exception does: "Vitest in the libraries" after "Use Jest". */
export function contradicts(newer: Meaning, older: Meaning): boolean {
  if (newer.isConditional !== older.isConditional) return false;
  const flips = (a: Meaning, b: Meaning): boolean =>
    [...a.for].some((term) => !a.against.has(term) && b.against.has(term) && !b.for.has(term)) &&
    (overlap(all(a), all(b)) >= SAME_SUBJECT || overlap([...a.for], [...b.against]) >= SAME_SUBJECT);
  const isException = newer.choice.scope.length > 0 && older.choice.scope.length === 0 && older.choice.picked.length > 0;
  // "Never mock the network in e2e tests" leaves "Mock the network in tests" standing for the rest.
  const narrows = (side: Set<string>, opposite: Set<string>): boolean =>
    opposite.size > 1 &&
    [...opposite].every((term) => side.has(term)) &&
    [...side].some((term) => !opposite.has(term) && !NO_LIMIT.has(term));
  const isNarrower = !newer.choice.isMove && (narrows(newer.against, older.for) || narrows(newer.for, older.against));
  return (
    (!isException && !isNarrower && (flips(newer, older) || flips(older, newer))) || replacesChoice(newer.choice, older.choice)
  );
}

function replacesChoice(newer: ToolChoice, older: ToolChoice): boolean {
  const dropped = older.picked.filter((tool) => !newer.picked.includes(tool));
  const bansIt = dropped.some((tool) => newer.banned.includes(tool));
  const picksAnother = newer.picked.some(
    (tool) => !older.picked.includes(tool) && (older.banned.includes(tool) || dropped.some((old) => areRivals(old, tool))),
  );
  const coversIt =
    newer.scope.length === 0
      ? older.scope.length === 0 || newer.isMove || bansIt
      : overlap(unique(newer.scope), unique(older.scope)) >= 0.6;
  return (bansIt || picksAnother) && coversIt;
}

function termsOf(text: string): string[] {
  return words(text.replace(SHORT_FLAG, ' '))
    .filter((word) => !isStopWord(word))
    .map((word) => (isKnownTool(word) ? word : stemOf(word)))
    .filter((term) => !FILLER.has(term))
    .concat(flagsOf(text));
}

const size = (meaning: Meaning): number => meaning.for.size + meaning.against.size;
const all = (meaning: Meaning): string[] => unique([...meaning.for, ...meaning.against]);

function shared(one: Meaning, other: Meaning): number {
  return (
    [...one.for].filter((term) => other.for.has(term)).length + [...one.against].filter((term) => other.against.has(term)).length
  );
}

/** Jaccard similarity, of two lists with no repeats. */
export function overlap(one: string[], other: string[]): number {
  const common = one.filter((term) => other.includes(term)).length;
  return common / (one.length + other.length - common || 1);
}
