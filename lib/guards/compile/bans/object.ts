import { actsOf, CONDITIONS, filesOf, has, is, isMark, isThing } from '../clauses.ts';
import type { Token } from '../tokens.ts';
import { FILE_NOUNS, LOOSE_VERBS, MOTIVES, type Tag } from '../words.ts';
import type { Ban } from './guards-of-ban.ts';

export const VERBS: Tag[] = ['run', 'use', 'add', 'edit', 'update', 'create', 'remove', 'read', 'imports'];

/** What a clause forbids. The words in `rest` may limit that. */
export interface Found extends Pick<Ban, 'object' | 'verbs'> {
  rest: Token[];
  asks?: boolean;
}

export const withRest = (found: Found | undefined, more: Token[]): Found | undefined =>
  found && { ...found, rest: [...found.rest, ...more] };

/** The thing that some words are about, with the verbs before it and the words after it. */
export function objectIn(tokens: Token[], earlier: Token[]): Found | undefined {
  const at = tokens.findIndex(isObject);
  const named = tokens[at];
  if (!named || !leadsTo(tokens, at)) return undefined;
  const lead = tokens.slice(0, at);
  const object = named.things ? named : antecedent(lead, earlier);
  // "Don't edit the tests in `e2e/`" is about those in that folder, but "don't add to `x`" is not about `x`.
  if (!object || (is(lead.at(-1), 'in') && !isThing(object, 'path'))) return undefined;

  const isNested = isThing(named, 'path') && is(tokens[at + 1], 'in') && isThing(tokens[at + 2], 'path') && has(lead, 'edit');
  const end = at + (isNested ? 3 : 1);
  const isFiles = isThing(named, 'path') && !has(lead, 'run', 'use');
  const closesBracket = isBracketed(tokens, at) && isMark(tokens[end], ')');
  return {
    object: isFiles ? { ...object, things: [{ kind: 'path', values: filesOf(tokens.slice(0, end)) }] } : object,
    verbs: lead.flatMap((token) => (token.tag && is(token, ...VERBS, 'existing', 'whole') ? token.tag : actsOf([token]))),
    rest: tokens.slice(end + Number(closesBracket)),
  };
}

function isObject(token: Token, index: number, tokens: Token[]): boolean {
  if (is(token, 'it')) return tokens.length === 1 || (index > 0 && !tokens[index + 1]?.things);
  return token.things !== undefined && !givesWay(token, tokens.slice(index + 1));
}

/** Whether a thing only leads up to a more exact one among those that follow. */
function givesWay(token: Token, following: Token[]): boolean {
  const [next, second] = following;
  // "The tests in `e2e/`", "skip tests with `.skip`"
  if (isThing(token, 'kind-of-file'))
    return following.some(
      (other, index) =>
        isThing(other, 'path', 'command') || (isThing(other, 'text', 'option') && is(following[index - 1], 'with')),
    );
  // "Commit `.env`", "push with `--force`"
  if (isThing(token, 'act'))
    return (
      isThing(next, 'path', 'text', 'name', 'kind-of-file') ||
      ((is(next, 'with', 'use') || isMark(next, '(')) && isThing(second, 'option', 'command'))
    );
  // "npm (`npm install`)"
  const isProgram = isThing(token, 'command') && !token.text.includes(' ');
  return isProgram && isMark(next, '(') && second?.text.startsWith(`${token.text} `) === true;
}

/** Whether the words before the object leave all of it forbidden. */
function leadsTo(tokens: Token[], at: number): boolean {
  const [lead, object] = [tokens.slice(0, at), tokens[at]];
  // "Don't read all of it" allows a part.
  const allowsPart = has(lead, 'read') && lead.some((token) => token.text === 'all' || is(token, 'whole'));
  if (allowsPart || has(lead, 'harmless', 'askMe', 'be', 'rather', ...CONDITIONS)) return false;
  if (lead.some(({ text }) => LOOSE_VERBS.includes(text))) return false;
  // "Vague names (`data`)" and "magic numbers (e.g. `60`)" give a sample, which may be fine elsewhere.
  const isSample = isThing(object, 'name') || (isThing(object, 'text') && has(lead, 'example'));
  if (lead.some((token) => isMark(token, '('))) return isBracketed(tokens, at) && !isSample;
  // "Silence the compiler with `x`" forbids `x`, but "parse HTML with `x`" leaves it other uses.
  const isMeans = is(lead.at(-1), 'with', 'use') || (is(lead.at(-1), 'run') && is(lead.at(-2), 'with'));
  const isOnlyUse = isThing(object, 'option') || lead.some(({ text }) => MOTIVES.code.includes(text));
  const isPlain = (token: Token): boolean =>
    token.things !== undefined ||
    is(token, ...VERBS, 'each', 'or', 'and', 'in', 'existing', 'whole', 'it', 'with', 'noun') ||
    isMark(token, '/') ||
    (FILE_NOUNS.includes(token.text) && isThing(object, 'path'));
  return lead.every(isPlain) || (isMeans && isOnlyUse && !isThing(object, 'path', 'act', 'kind-of-file'));
}

/** As in "start the server (`x`)", where the brackets spell out the words before them. */
function isBracketed(tokens: Token[], at: number): boolean {
  const opening = tokens.slice(0, at).findLastIndex((token) => isMark(token, '('));
  return (
    opening !== -1 &&
    tokens.slice(opening + 1, at).every((token) => is(token, 'example', 'no')) &&
    (isMark(tokens[at + 1], ')') || is(tokens[at + 1], 'in'))
  );
}

/** What "it" stands for. In "`a` is generated from `b`; don't edit it", the first file is meant. */
function antecedent(lead: Token[], earlier: Token[]): Token | undefined {
  const [first, other] = earlier.filter((token) => isThing(token, 'path'));
  if (has(lead, 'edit', 'update') && first) return !other || is(earlier[earlier.indexOf(first) + 1], 'be') ? first : undefined;
  if (has(lead, 'edit', 'update')) return earlier.findLast((token) => token.things);
  const candidates = earlier.filter((token) => isThing(token, 'path', 'command'));
  return candidates.length === 1 ? candidates[0] : undefined;
}
