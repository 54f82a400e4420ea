import type { Action, Guard } from '../../lessons/guard.ts';
import { PLAIN } from '../shell/programs.ts';
import {
  actionOf,
  actsOf,
  BANS,
  clausesOf,
  filesOf,
  has,
  is,
  isMark,
  isThing,
  type Reader,
  thingsOf,
  valuesOf,
  withoutFinish,
} from './clauses.ts';
import { type Ban, guardsOfBan } from './guards-of-ban.ts';
import type { Sentence, Token } from './tokens.ts';
import { FILE_NOUNS, type Tag } from './words.ts';

// Finds what a sentence forbids. A ban counts only if every word that could limit it is understood.

const VERBS: Tag[] = ['run', 'use', 'add', 'edit', 'update', 'create', 'remove', 'read', 'imports'];
const CONDITIONS: Tag[] = ['when', 'unless', 'except', 'otherwise', 'before', 'after', 'only'];

type Found = Pick<Ban, 'object' | 'verbs'> & { rest: Token[] };

export const readBans: Reader = (sentence, rule) => {
  const clauses = clausesOf(withoutLabel(sentence));
  const isExcused = rule.some(
    (other) =>
      other !== sentence &&
      (is(other[0], 'except', 'unless') ||
        (has(other, 'fine') && has(other, 'it', 'in', 'when', 'for') && !isThing(other[0], 'command', 'option', 'text', 'name'))),
  );
  if (isExcused) return [];
  return clauses.flatMap((clause, index): Guard[] => {
    const earlier = [...rule.slice(0, rule.indexOf(sentence)).flat(), ...clauses.slice(0, index).flat()];
    const found =
      askedFirst(clause) ??
      banAhead(clause, earlier) ??
      banBehind(clause, earlier) ??
      rival(clause, sentence) ??
      confined(clause, earlier);
    if (!found) return [];
    const around = clauses.filter(
      (other, at) =>
        at !== index &&
        (at < index ? is(other[0], 'in', 'for', ...CONDITIONS) && !has(other, 'use') : is(other[0], ...CONDITIONS)),
    );
    const limits = readLimits([found.rest, ...around], found, earlier);
    const isAsking = limits?.asks || askedFirst(clause) !== undefined;
    const action: Action = isAsking ? 'ask' : actionOf(sentence);
    return limits ? guardsOfBan({ ...found, ...limits }).map((guard) => ({ ...guard, action })) : [];
  });
};

/** "Forbidden git operations: `x`" and "Commands to avoid: `x`" say "never `x`". */
function withoutLabel(sentence: Sentence): Sentence {
  const colon = sentence.findIndex((token) => isMark(token, ':'));
  const [label, tail] = [sentence.slice(0, Math.max(0, colon)), sentence.slice(colon + 1)];
  const isLimited = label.some(
    (token) =>
      is(token, 'for', 'with', 'harmless', ...CONDITIONS) ||
      (is(token, 'in') && token.text !== 'to') ||
      (token.things && /[ /.]/.test(token.text)),
  );
  const isOrder = is(label[0], 'never', 'no') && label.slice(1).some(({ tag }) => !tag);
  if (
    !has(label, 'banned', 'never', 'mustNot', 'readOnly') ||
    isLimited ||
    isOrder ||
    has(tail.slice(0, 1), ...BANS) ||
    actsOf(label).length > 0
  )
    return sentence;
  const verbs = label.filter((token) => is(token, ...VERBS));
  return [word('never'), ...(verbs.length === 0 && isThing(tail[0], 'path') ? [word('edit')] : verbs), ...tail];
}

const word = (tag: Tag): Token => ({ text: tag, tag, inBrackets: false });

/** "Ask me before you run `x`", and "`x` needs my approval". */
function askedFirst(clause: Token[]): Found | undefined {
  const before = clause.findIndex((token) => is(token, 'before'));
  const head = clause.slice(0, before);
  if (before > 0 && has(head, 'askMe') && !has(head, ...BANS, 'optional')) return objectIn(clause.slice(before + 1), []);
  const needs = clause.findIndex((token) => is(token, 'must'));
  return needs > 0 && is(clause.at(-1), 'askMe') && clause.length - needs <= 3 && !has(clause, ...BANS, 'rather')
    ? objectIn(clause.slice(0, needs), [])
    : undefined;
}

/** "Never run `x`", "no `x`", "code in `core/` must not import `ui/`", "`x` must never be edited". */
function banAhead(clause: Token[], earlier: Token[]): Found | undefined {
  // "Never skip" asks for something, but "never skip tests with `x`" forbids.
  const skipsWith = (token: Token): boolean =>
    is(token, 'must') &&
    token.text.endsWith('skip') &&
    clause.some((other, index) => is(other, 'with') && isThing(clause[index + 1], 'text', 'option'));
  const at = clause.findIndex((token) => (is(token, ...BANS) || skipsWith(token)) && !token.inBrackets);
  const [subject, marker, tail] = [clause.slice(0, at), clause[at], clause.slice(at + 1)];
  if (at === -1) return undefined;
  if (is(tail[0], 'be')) {
    const found =
      is(tail[1], ...VERBS) || isThing(tail[1], 'act') ? objectIn([tail[1] as Token, ...subject], earlier) : undefined;
    return found && { ...found, rest: [...found.rest, ...tail.slice(2)] };
  }
  if (is(marker, 'mustNot') && is(tail[0], 'add') && tail[0]?.text === 'appear') {
    const found = objectIn(subject, earlier);
    return found && { ...found, rest: [...found.rest, ...tail.slice(1)] };
  }
  // "The hooks don't run it" describes, and forbids nothing.
  const place: Token[] =
    subject.some((token) => isThing(token, 'path', 'kind-of-file', 'act') || is(token, 'message')) && is(marker, 'mustNot')
      ? [word('in')]
      : [];
  if (!subject.every((token) => is(token, 'must', 'and', 'softly')) && place.length === 0 && !is(subject[0], 'in'))
    return undefined;
  const found = objectIn(is(marker, 'handsOff') ? [word('edit'), ...tail] : tail, earlier);
  const limits = subject.filter((token) => !is(token, 'must', 'and', 'softly'));
  return found && { ...found, rest: [...found.rest, ...place, ...limits] };
}

/** "`x` is banned", "`gen/` is read-only", "leave `x` alone", "leave `x` to me". */
function banBehind(clause: Token[], earlier: Token[]): Found | undefined {
  const isLeft = clause[0]?.text === 'leave' || /^(?:treat|consider)$/.test(clause[0]?.text ?? '');
  const at = clause.findIndex((token) => is(token, 'banned', 'readOnly') || (isLeft && is(token, 'alone', 'toMe')));
  if (at === -1 || has(clause.slice(0, at), ...BANS, 'rather', 'describes')) return undefined;
  const subject = clause.slice(Number(isLeft), at).filter((token) => !is(token, 'be', 'must'));
  const verb: Token[] =
    is(clause[at], 'readOnly', 'alone') || subject.every((token) => isThing(token, 'path') || token.tag) ? [word('edit')] : [];
  const isAboutFiles = is(clause[at], 'readOnly', 'alone') || valuesOf(subject, 'path').length > 0;
  const found = objectIn([...(isAboutFiles ? verb : []), ...(subject.length > 0 ? subject : [word('it')])], earlier);
  return found && (subject.length > 0 || clause.length > 1)
    ? { ...found, rest: [...found.rest, ...clause.slice(at + 1)] }
    : undefined;
}

/** "Use `a`, not `b`", "`a` instead of `b`", "prefer `a` over `b`". */
function rival(clause: Token[], sentence: Sentence): Found | undefined {
  const at = clause.findIndex((token) => is(token, 'rather'));
  const marker = clause[at];
  const said = sentence.filter((token) => !clause.slice(at).includes(token));
  const lead = said.findIndex(
    (token, index) =>
      is(token, 'use', 'run', 'softly') ||
      (is(token, 'with') && said[index + 1]?.things) ||
      (index === 0 && token.things && isMark(said[1], ',')),
  );
  if (!marker || lead === -1 || has(said.slice(0, sentence.indexOf(marker)), 'be', 'describes', 'optional', ...BANS))
    return undefined;
  if (marker.text === 'over' && !has(said, 'softly', 'use')) return undefined;
  const tail = clause.slice(at + 1).filter((token, index) => !(index === 0 && is(token, 'with', 'use', 'run')));
  const end = tail.findIndex((token, index) => index > 0 && (is(token, 'use') || isMark(token, ')')));
  const found = tail[0]?.things ? objectIn(tail.slice(0, end === -1 ? undefined : end), []) : undefined;
  // "Use `jq` to read JSON, not `grep`" leaves `grep` its other uses.
  const hasPurpose = clause
    .slice(0, at)
    .concat(said)
    .some((token) => is(token, 'for') || token.text === 'to');
  const isGeneral = valuesOf([found?.object], 'command').some(
    (command) => PLAIN.includes(command) || /^(?:find|curl|python3?|node|git)$/.test(command),
  );
  // A script of the project's own takes over some of what `grep` does, and `rg` all of it.
  const hasEqual = valuesOf(said, 'command', 'name').some((command) => /^[a-z]+(?: |$)/.test(command) && !/[/.]/.test(command));
  const beyond = isMark(tail[end], ')')
    ? tail.slice(end + 1).filter((_, index, all) => has(all.slice(0, index + 1), ...CONDITIONS))
    : [];
  const place = said
    .slice(0, sentence.indexOf(marker))
    .flatMap((token, index, all) =>
      is(token, 'in') && isThing(all[index + 1], 'path', 'kind-of-file') && token.text !== 'from' && index > lead
        ? [token, all[index + 1] as Token]
        : [],
    );
  return found && !isThing(found.object, 'path', 'kind-of-file', 'act') && !(isGeneral && (hasPurpose || !hasEqual))
    ? { ...found, rest: [...found.rest, ...place, ...beyond] }
    : undefined;
}

/** "`x` may appear nowhere else", "`x` is only allowed in `a`", "only `a` may use `x`". */
function confined(clause: Token[], earlier: Token[]): Found | undefined {
  const object = clause.find((token) => isThing(token, 'text', 'name'));
  const home = has(clause, 'elsewhere')
    ? [...earlier, ...clause]
    : has(clause, 'only') && has(clause, 'use', 'fine', 'add', 'read', 'imports', 'belongs')
      ? clause
      : [];
  const place = home.findLast((token) => isThing(token, 'path') || (home === clause && isThing(token, 'kind-of-file')));
  const only = clause.findIndex((token) => is(token, 'only'));
  const isOnlyThere =
    only === -1 ||
    clause[only + 1] === place ||
    (clause.indexOf(object as Token) < only && is(clause[clause.indexOf(place as Token) - 1], 'in')) ||
    is(clause[only + 1], 'in');
  if (!object || !place || !isOnlyThere || has(clause, 'describes', ...BANS)) return undefined;
  return { object, verbs: ['use'], rest: [word('except'), place] };
}

/** The thing that some words are about, with the verbs before it and the words after it. */
function objectIn(tokens: Token[], earlier: Token[]): Found | undefined {
  const isKind = (token: Token, index: number): boolean =>
    isThing(token, 'kind-of-file') &&
    tokens
      .slice(index + 1)
      .some(
        (other, at) => isThing(other, 'path', 'command') || (isThing(other, 'text', 'option') && is(tokens[index + at], 'with')),
      );
  // In "never commit `.env`" and "don't push with `--force`" the act is the verb.
  const isSpelledOut = (token: Token, index: number): boolean =>
    isThing(token, 'command') &&
    !token.text.includes(' ') &&
    isMark(tokens[index + 1], '(') &&
    tokens[index + 2]?.text.startsWith(`${token.text} `) === true;
  const isVerb = (token: Token, index: number): boolean =>
    isSpelledOut(token, index) ||
    (isThing(token, 'act') &&
      (isThing(tokens[index + 1], 'path', 'text', 'name', 'kind-of-file') ||
        ((is(tokens[index + 1], 'with', 'use') || isMark(tokens[index + 1], '(')) &&
          isThing(tokens[index + 2], 'option', 'command'))));
  const at = tokens.findIndex(
    (token, index) =>
      (token.things && !isKind(token, index) && !isVerb(token, index)) ||
      (is(token, 'it') && index > 0 && !tokens[index + 1]?.things) ||
      (is(token, 'it') && tokens.length === 1),
  );
  if (at === -1) return undefined;
  const [lead, found] = [tokens.slice(0, at), tokens[at] as Token];
  const isPlain = lead.every(
    (token) =>
      token.things ||
      is(token, ...VERBS, 'each', 'or', 'and', 'in', 'existing', 'whole', 'it', 'with') ||
      isMark(token, '(/') ||
      (FILE_NOUNS.includes(token.text) && isThing(found, 'path')),
  );
  // "Silence the compiler with `x`" and "start the server (`x`)" are about `x`, whatever the other words are.
  const opening = lead.findLastIndex((token) => isMark(token, '('));
  const isBracketed =
    opening !== -1 &&
    lead.slice(opening + 1).every((token) => is(token, 'example', 'no')) &&
    (isMark(tokens[at + 1], ')') || is(tokens[at + 1], 'in'));
  const isMeans =
    (is(lead.at(-1), 'with', 'use') || (is(lead.at(-1), 'run') && is(lead.at(-2), 'with'))) &&
    !isThing(found, 'path', 'act', 'kind-of-file');
  // "Don't read all of it" allows a part.
  if (has(lead, 'read') && lead.some((token) => token.text === 'all' || is(token, 'whole'))) return undefined;
  if (
    has(lead, 'harmless', 'askMe', 'be', 'rather', ...CONDITIONS) ||
    (opening !== -1 && !isBracketed) ||
    !(isPlain || isBracketed || isMeans)
  )
    return undefined;

  const antecedent = earlier.findLast((token) => isThing(token, 'path')) ?? earlier.findLast((token) => token.things);
  const candidates = earlier.filter((token) => isThing(token, 'path', 'command'));
  // In "`a` is generated from `b`; don't edit it", the first is meant.
  const object = found.things
    ? found
    : has(lead, 'edit', 'update')
      ? (candidates.find((token) => isThing(token, 'path')) ?? antecedent)
      : candidates.length === 1
        ? candidates[0]
        : undefined;
  const verbs = lead.flatMap((token) =>
    token.tag && [...VERBS, 'existing', 'whole'].includes(token.tag) ? token.tag : isThing(token, 'act') ? actsOf([token]) : [],
  );
  const nested = isThing(found, 'path') && is(tokens[at + 1], 'in') && isThing(tokens[at + 2], 'path') && has(lead, 'edit');
  const files =
    isThing(object, 'path') && found.things && !has(lead, 'run', 'use')
      ? filesOf(tokens.slice(0, nested ? at + 3 : at + 1))
      : undefined;
  // "Don't edit the tests in `e2e/`" is about those in that folder, but "add `x` to `a`" is not about `a`.
  if (!object || (is(lead.at(-1), 'in') && !isThing(object, 'path'))) return undefined;
  const rest = tokens
    .slice(nested ? at + 3 : at + 1)
    .filter((token, index) => !(isBracketed && index === 0 && isMark(token, ')')));
  return { object: files ? { ...object, things: [{ kind: 'path', values: files }] } : object, verbs, rest };
}

type Limits = Pick<Ban, 'files' | 'spared' | 'branches' | 'within' | 'options' | 'missing'> & { asks: boolean };

/** What the words around a ban limit it to, or nothing if one of them is not understood. */
function readLimits(stretches: Token[][], { object }: Found, earlier: Token[]): Limits | undefined {
  const limits: Limits = { files: [], spared: [], branches: [], within: [], options: [], missing: [], asks: false };
  const isCode = thingsOf([object], 'text', 'name').length > 0;
  for (const whole of stretches.flatMap(partsOf)) {
    // "(on main)" limits as "on main" does.
    const part = isMark(whole[0], '(') && is(whole[1], 'in') && isMark(whole.at(-1), ')') ? whole.slice(1, -1) : whole;
    const [first] = part;
    const isKnown = part.every((token) => token.tag || token.things || isMark(token, '()'));
    const branches =
      has(part, 'it') && part.length === 2
        ? valuesOf(earlier, 'branch')
        : valuesOf(part, 'branch', ...(has(part, 'branch') ? (['name'] as const) : []));
    const others = thingsOf(part, 'command', 'text', 'option').length;
    if (is(first, 'unless', 'before') && has(part, 'askMe')) limits.asks = true;
    else if (is(first, 'unless') && isKnown && thingsOf(part, 'option').length > 0)
      limits.missing.push(...valuesOf(part, 'option'));
    else if (is(first, 'with') && isKnown && part.length === 2 && isThing(part[1], 'option'))
      limits.options.push(...valuesOf(part, 'option'));
    else if (is(first, 'except') && isKnown && others === 0 && filesOf(part).length > 0) limits.spared.push(...filesOf(part));
    else if (is(first, 'in') && isKnown && branches.length > 0) limits.branches.push(...branches);
    else if (is(first, 'in') && isKnown && (has(part, 'message', 'title') || withoutFinish(actsOf(part)).length > 0))
      limits.within.push(
        ...(has(part, 'message') ? ['git commit'] : has(part, 'title') ? ['gh pr create'] : withoutFinish(actsOf(part))),
      );
    else if (is(first, 'in') && others === 0 && (isKnown || valuesOf(part, 'path').length > 0) && filesOf(part).length > 0)
      limits.files.push(...filesOf(part));
    else if (is(first, 'in', 'for') && part[1]?.text === 'any') continue;
    // As in "`as any` casts".
    else if (isCode && part.length === 1 && !first?.tag && !first?.things && /[^s]s$/.test(first?.text ?? '')) continue;
    else if (part.length === 1 && FILE_NOUNS.includes(first?.text ?? '')) continue;
    // "To debug" and "for logging" say why one would write it, and leave no other reason.
    else if (
      isCode &&
      is(first, 'for') === false &&
      first?.text === 'to' &&
      part.length > 1 &&
      !part.some(({ things }) => things)
    )
      continue;
    else if (isCode && is(first, 'for') && /^(?:logging|debugging|output|debug)$/.test(part[1]?.text ?? '')) continue;
    else if (
      first?.inBrackets && part === whole
        ? is(part[1], 'in', 'for', ...CONDITIONS) && !(is(part[1], 'only') && isThing(part[2], 'command'))
        : !part.every((token) => is(token, 'and', 'each', 'passes', 'softly', 'first'))
    )
      return undefined;
  }
  return limits;
}

/** Parts the words before each preposition or bracket. "Except in `a`", "in files under `b`" and "unless I ask for it" stay whole. */
function partsOf(tokens: Token[]): Token[][] {
  const parts: Token[][] = [];
  for (const token of tokens) {
    const last = parts.at(-1);
    const opens =
      isMark(token, '(') || (!token.inBrackets && (is(token, 'in', 'for', 'with', ...CONDITIONS) || last?.at(-1)?.inBrackets));
    const goesOn =
      last &&
      !last.at(-1)?.inBrackets &&
      (is(last[0], 'unless', 'before') ||
        (is(token, 'in') && (is(last.at(-1), 'except', 'in') || isThing(last.at(-1), 'kind-of-file'))) ||
        (isMark(token, '(') && isThing(last.at(-1), 'kind-of-file')));
    if (!last || (opens && !goesOn)) parts.push([token]);
    else last.push(token);
  }
  return parts;
}
