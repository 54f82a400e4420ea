import { PLAIN } from '../../shell/programs.ts';
import { BANS, CONDITIONS, has, is, isMark, isThing, valuesOf } from '../clauses.ts';
import { MANY_USES } from '../idioms.ts';
import type { Sentence, Token } from '../tokens.ts';
import { isMotive } from './limits.ts';
import { type Found, objectIn, withRest } from './object.ts';

/** "Use `a`, not `b`", "`a` instead of `b`", "prefer `a` over `b`". */
export function rival(clause: Token[], { sentence }: { sentence: Sentence }): Found | undefined {
  const at = clause.findIndex((token) => is(token, 'rather'));
  const marker = clause[at];
  if (!marker) return undefined;
  const others = sentence.filter((token) => !clause.slice(at).includes(token));
  const head = others.slice(0, sentence.indexOf(marker));
  const offer = others.findIndex(startsOffer);
  if (offer === -1 || onlyDescribes(head) || (marker.text === 'over' && !has(others, 'softly', 'use'))) return undefined;

  const tail = clause.slice(at + 1).filter((token, index) => !(index === 0 && is(token, 'with', 'use', 'run')));
  const end = tail.findIndex((token, index) => index > 0 && (is(token, 'use') || isMark(token, ')')));
  const found = tail[Number(is(tail[0], 'whole'))]?.things && objectIn(tail.slice(0, end === -1 ? undefined : end), []);
  if (!found || isThing(found.object, 'path', 'kind-of-file', 'act') || keepsOtherUses(found.object, others)) return undefined;
  // "Use `a` (not `b`) when …"
  const condition = isMark(tail[end], ')') ? tail.findIndex((token, index) => index > end && is(token, ...CONDITIONS)) : -1;
  // "On main use `a` rather than `b`"
  const opening = is(clause[0], 'in', ...CONDITIONS) && clause[0] === others[0] ? head.slice(0, offer) : [];
  return withRest(found, [...opening, ...placesIn(head.slice(offer + 1)), ...(condition === -1 ? [] : tail.slice(condition))]);
}

const startsOffer = (token: Token, index: number, tokens: Token[]): boolean =>
  is(token, 'use', 'run', 'softly') ||
  (is(token, 'with') && tokens[index + 1]?.things !== undefined) ||
  (index === 0 && token.things !== undefined && isMark(tokens[1], ','));

/** "It is built with `a`, not `b`" describes, and "it must be built with" asks. */
const onlyDescribes = (head: Token[]): boolean =>
  has(head, 'describes', 'optional', ...BANS) || head.some((token, index) => is(token, 'be') && !is(head[index - 1], 'must'));

/** "Use `jq` to read JSON, not `grep`" leaves `grep` its other uses, as "use `Decimal` for money" leaves `float`. */
function keepsOtherUses(object: Token, others: Token[]): boolean {
  const hasPurpose = others.some(
    (token, index) => (is(token, 'for') || token.text === 'to') && !isMotive(others.slice(index + 1, index + 3), object),
  );
  if (isThing(object, 'text', 'name')) return hasPurpose;
  const hasManyUses = valuesOf([object], 'command').some((command) => PLAIN.includes(command) || MANY_USES.includes(command));
  // A script of the project's own takes over some of what `grep` does, and `rg` all of it.
  const hasEqual = valuesOf(others, 'command', 'name').some((command) => /^[a-z]+(?: |$)/.test(command) && !/[/.]/.test(command));
  return hasManyUses && (hasPurpose || !hasEqual);
}

/** As in "use `a` in `src/`, not `b`". */
function placesIn(tokens: Token[]): Token[] {
  return tokens.flatMap((token, index) =>
    is(token, 'in') && token.text !== 'from' && isThing(tokens[index + 1], 'path', 'kind-of-file')
      ? tokens.slice(index, index + 2)
      : [],
  );
}
