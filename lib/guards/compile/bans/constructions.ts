import { BANS, filesOf, has, is, isThing, valuesOf, word } from '../clauses.ts';
import type { Sentence, Token } from '../tokens.ts';
import { type Found, objectIn, VERBS, withRest } from './object.ts';
import { rival } from './rival.ts';

// The ways in which a clause can forbid. To teach the grammar another, write its function and add it to the list.

export interface Around {
  sentence: Sentence;
  /** What the rule has said before the clause, for "it" to stand for. */
  earlier: Token[];
}

type Construction = (clause: Token[], around: Around) => Found | undefined;

const CONSTRUCTIONS: Construction[] = [askedBefore, needsApproval, passive, banAhead, banBehind, rival, confined];

export const findBan: Construction = (clause, around) =>
  CONSTRUCTIONS.reduce<Found | undefined>((found, construction) => found ?? construction(clause, around), undefined);

const asking = (found: Found | undefined): Found | undefined => found && { ...found, asks: true };

/** "Ask me before you run `x`". */
function askedBefore(clause: Token[]): Found | undefined {
  const before = clause.findIndex((token) => is(token, 'before'));
  const head = clause.slice(0, Math.max(0, before));
  return has(head, 'askMe') && !has(head, ...BANS, 'optional') ? asking(objectIn(clause.slice(before + 1), [])) : undefined;
}

/** "`x` needs my approval". */
function needsApproval(clause: Token[]): Found | undefined {
  const needs = clause.findIndex((token) => is(token, 'must'));
  const endsInApproval = needs > 0 && is(clause.at(-1), 'askMe') && clause.length - needs <= 3;
  return endsInApproval && !has(clause, ...BANS, 'rather') ? asking(objectIn(clause.slice(0, needs), [])) : undefined;
}

/** A clause parted at the word that forbids what follows it. */
function partedAtBan(clause: Token[]): { subject: Token[]; marker: Token; tail: Token[] } | undefined {
  // "Never skip" asks for something, but "never skip tests with `x`" forbids.
  const namesMeans = clause.some((token, index) => is(token, 'with') && isThing(clause[index + 1], 'text', 'option'));
  const forbids = (token: Token, index: number): boolean => {
    // "Stop using `x`" forbids, and "stop `x`" ends a process.
    if (/^(?:stop|quit)$/.test(token.text)) return is(token, 'never') && !isThing(clause[index + 1], 'command', 'name', 'text');
    return is(token, ...BANS) || (is(token, 'must') && token.text.endsWith('skip') && namesMeans);
  };
  const at = clause.findIndex((token, index) => forbids(token, index) && !token.inBrackets);
  const marker = clause[at];
  return marker && { subject: clause.slice(0, at), marker, tail: clause.slice(at + 1) };
}

/** "`x` must never be edited", "`x` must not appear in `a`", "`x` is generated and must not be edited". */
function passive(clause: Token[], { earlier }: Around): Found | undefined {
  const { subject = [], marker, tail = [] } = partedAtBan(clause) ?? {};
  const [first, verb] = tail;
  if (is(marker, 'mustNot') && first?.text === 'appear') return withRest(objectIn(subject, earlier), tail.slice(1));
  if (!is(first, 'be') || !verb || !(is(verb, ...VERBS) || isThing(verb, 'act'))) return undefined;
  return withRest(objectIn([verb, ...(subject.length > 0 ? subject : [word('it')])], earlier), tail.slice(2));
}

/** "Never run `x`", "no `x`", "code in `core/` must not import `ui/`". */
function banAhead(clause: Token[], { earlier }: Around): Found | undefined {
  const { subject = [], marker, tail = [] } = partedAtBan(clause) ?? {};
  if (!marker || is(tail[0], 'be')) return undefined;
  const limits = subject.filter((token) => !is(token, 'must', 'and', 'softly'));
  const isPlace =
    is(marker, 'mustNot') && subject.some((token) => isThing(token, 'path', 'kind-of-file', 'act') || is(token, 'message'));
  // "The hooks don't run it" describes, and forbids nothing.
  if (limits.length > 0 && !isPlace && !is(subject[0], 'in')) return undefined;
  const found = objectIn(is(marker, 'handsOff') ? [word('edit'), ...tail] : tail, earlier);
  // "`scripts/` must not use `sudo`" is about what is written there.
  if (isPlace && filesOf(subject).length > 0 && isThing(found?.object, 'command') && !found?.verbs.includes('imports'))
    return undefined;
  return withRest(found, isPlace ? [word('in'), ...limits] : limits);
}

/** "`x` is banned", "`gen/` is read-only", "leave `x` alone", "leave `x` to me". */
function banBehind(clause: Token[], { earlier }: Around): Found | undefined {
  const hasVerb = /^(?:leave|treat|consider)$/.test(clause[0]?.text ?? '');
  const at = clause.findIndex((token) => is(token, 'banned', 'readOnly') || (hasVerb && is(token, 'alone', 'toMe')));
  if (at === -1 || clause.length === 1 || has(clause.slice(0, at), ...BANS, 'rather', 'describes')) return undefined;
  const subject = clause.slice(Number(hasVerb), at).filter((token) => !is(token, 'be', 'must'));
  const namesOnlyFiles = valuesOf(subject, 'path').length > 0 && subject.every((token) => isThing(token, 'path') || token.tag);
  const verb = is(clause[at], 'readOnly', 'alone') || namesOnlyFiles ? [word('edit')] : [];
  return withRest(objectIn([...verb, ...(subject.length > 0 ? subject : [word('it')])], earlier), clause.slice(at + 1));
}

/** "`x` may appear nowhere else", "`x` is only allowed in `a`", "only `a` may use `x`". */
function confined(clause: Token[], { earlier }: Around): Found | undefined {
  const object = clause.find((token) => isThing(token, 'text', 'name'));
  if (!object || has(clause, 'describes', ...BANS)) return undefined;
  const place = has(clause, 'elsewhere')
    ? [...earlier, ...clause].findLast((token) => isThing(token, 'path'))
    : onlyPlace(clause, object);
  // "Only in tests, or when you are sure"
  const tail = place && clause.includes(place) ? clause.slice(clause.indexOf(place)) : [];
  return place && !has(tail, 'or', 'when', 'unless') ? { object, verbs: ['use'], rest: [word('except'), place] } : undefined;
}

/** The files that "only" is said of. In "use only `x` in `a`" it is said of `x`. */
function onlyPlace(clause: Token[], object: Token): Token | undefined {
  const only = clause.findIndex((token) => is(token, 'only'));
  const place = clause.findLastIndex((token) => isThing(token, 'path', 'kind-of-file'));
  if (only === -1 || !has(clause, 'use', 'fine', 'add', 'read', 'imports', 'belongs')) return undefined;
  const followsObject = clause.indexOf(object) < only && is(clause[place - 1], 'in');
  return place === only + 1 || is(clause[only + 1], 'in') || followsObject ? clause[place] : undefined;
}
