import type { Guard } from '../../../lessons/guard.ts';
import { actionOf, actsOf, BANS, CONDITIONS, clausesOf, has, is, isMark, isThing, type Reader, upTo, word } from '../clauses.ts';
import type { Sentence, Token } from '../tokens.ts';
import { findBan } from './constructions.ts';
import { guardsOfBan } from './guards-of-ban.ts';
import { readLimits } from './limits.ts';
import { VERBS } from './object.ts';

// Rules that forbid. constructions.ts finds a ban in a clause, object.ts what it is about, limits.ts where it holds, and
// guards-of-ban.ts makes its guards. A ban counts only if every word that could limit it is understood.

export const readBans: Reader = (sentence, rule) => {
  if (rule.some((other) => other !== sentence && makesException(other))) return [];
  const clauses = clausesOf(withoutLabel(sentence));
  const previous = rule.slice(0, rule.indexOf(sentence));
  return clauses.flatMap((clause, index): Guard[] => {
    const earlier = [...previous.flat(), ...clauses.slice(0, index).flat()];
    const found = findBan(clause, { sentence, earlier });
    if (!found) return [];
    // "If the tests fail, stop. Do not push."
    const mayDepend = is(previous.at(-1)?.[0], 'when', 'otherwise') && isThing(found.object, 'act') && found.rest.length === 0;
    const limits = mayDepend ? undefined : readLimits([found.rest, ...limitingClauses(clauses, index)], found.object, earlier);
    if (!limits) return [];
    const action = found.asks || limits.asks ? 'ask' : actionOf(sentence);
    return guardsOfBan({ ...found, ...limits }).map((guard) => ({ ...guard, action }));
  });
};

/** "Except in scripts." "In tests it is fine." But "`b` is fine" names something else. */
const makesException = (sentence: Sentence): boolean =>
  is(sentence[0], 'except', 'unless') ||
  (has(sentence, 'fine') &&
    has(sentence, 'it', 'in', 'when', 'for') &&
    !isThing(sentence[0], 'command', 'option', 'text', 'name'));

/** "In `web/`, …" before the ban, and "…, unless I ask" after it. */
function limitingClauses(clauses: Token[][], ban: number): Token[][] {
  return [
    ...clauses
      .slice(0, ban)
      .filter(([first]) => is(first, 'in', 'for', ...CONDITIONS))
      .map((clause) => upTo(clause, (token) => is(token, 'use'))),
    ...clauses.slice(ban + 1).filter(([first]) => is(first, ...CONDITIONS)),
  ];
}

/** "Forbidden git operations: `x`" and "Commands to avoid: `x`" say "never `x`", and "Ask first: `x`" says "ask before `x`". */
export function withoutLabel(sentence: Sentence): Sentence {
  const colon = sentence.findIndex((token) => isMark(token, ':'));
  const [label, tail] = [sentence.slice(0, Math.max(0, colon)), sentence.slice(colon + 1)];
  // A table's row has labels of its own.
  if (
    is(tail[0], ...BANS) ||
    tail.some((token, index) => isMark(token, ':') && !tail.slice(0, index).some(({ things }) => things))
  )
    return sentence;
  if (is(label[0], 'askMe') && label.every((token) => is(token, 'askMe', 'first', 'before')))
    return [word('askMe'), word('before'), ...tail];
  if (!onlyForbids(label)) return sentence;
  const verbs = label.filter((token) => is(token, ...VERBS));
  return [word('never'), ...(verbs.length === 0 && isThing(tail[0], 'path') ? [word('edit')] : verbs), ...tail];
}

function onlyForbids(label: Token[]): boolean {
  const limits = (token: Token): boolean =>
    is(token, 'for', 'with', 'harmless', 'fine', ...CONDITIONS) ||
    (is(token, 'in') && token.text !== 'to') ||
    (token.things !== undefined && /[ /.]/.test(token.text));
  // "Never guess: `x`" is a rule of its own, and `x` its remedy.
  const isOrder = is(label[0], 'never', 'no') && label.slice(1).some(({ tag }) => !tag);
  return has(label, 'banned', 'never', 'mustNot', 'readOnly') && !label.some(limits) && !isOrder && actsOf(label).length === 0;
}
