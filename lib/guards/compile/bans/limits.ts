import { actsOf, CONDITIONS, filesOf, has, is, isKnown, isMark, isThing, valuesOf, withoutFinish } from '../clauses.ts';
import type { Token } from '../tokens.ts';
import { FILE_NOUNS, MOTIVES } from '../words.ts';
import type { Ban } from './guards-of-ban.ts';

// The words around a ban, read one phrase at a time. To teach the grammar another kind of phrase, add its function to the list.

export type Limits = Omit<Ban, 'object' | 'verbs'> & { asks: boolean };

/** What a phrase limits the ban to: `{}` if it limits nothing, and nothing if it is of another kind. */
type Phrase = (phrase: Token[], object: Token, earlier: Token[]) => Partial<Limits> | undefined;

const PHRASES: Phrase[] = [approval, option, exception, branch, message, place, anywhere, noun, motive, aside];

/** Nothing if one of the phrases is not understood. */
export function readLimits(stretches: Token[][], object: Token, earlier: Token[]): Limits | undefined {
  const read = stretches
    .flatMap(phrasesOf)
    .map((phrase) => PHRASES.map((kind) => kind(phrase, object, earlier)).find((limits) => limits !== undefined));
  if (read.includes(undefined)) return undefined;
  const all = (key: Exclude<keyof Limits, 'asks'>): string[] => read.flatMap((limits) => limits?.[key] ?? []);
  return {
    files: all('files'),
    spared: all('spared'),
    branches: all('branches'),
    within: all('within'),
    options: all('options'),
    missing: all('missing'),
    asks: read.some((limits) => limits?.asks),
  };
}

/** Parts the words before each preposition or bracket. "Except in `a`", "in files under `b`" and "unless I ask for it" stay whole. */
function phrasesOf(tokens: Token[]): Token[][] {
  const phrases: Token[][] = [];
  for (const token of tokens) {
    const phrase = phrases.at(-1);
    if (phrase && continues(phrase, token)) phrase.push(token);
    else phrases.push([token]);
  }
  // "(on main)" limits as "on main" does.
  return phrases.map((phrase) =>
    isMark(phrase[0], '(') && is(phrase[1], 'in') && isMark(phrase.at(-1), ')')
      ? phrase.slice(1, -1).map((token) => ({ ...token, inBrackets: false }))
      : phrase,
  );
}

function continues(phrase: Token[], token: Token): boolean {
  const last = phrase.at(-1);
  if (last?.inBrackets) return token.inBrackets && !isMark(token, '(');
  if (is(phrase[0], 'unless', 'before')) return true;
  if (isMark(token, '(')) return isThing(last, 'kind-of-file');
  if (is(token, 'in')) return is(last, 'except', 'in') || isThing(last, 'kind-of-file');
  return !is(token, 'for', 'with', 'throughout', ...CONDITIONS);
}

const isCode = (object: Token): boolean => isThing(object, 'text', 'name');
const namesOnlyFiles = (phrase: Token[]): boolean =>
  filesOf(phrase).length > 0 && !phrase.some((token) => isThing(token, 'command', 'text', 'option'));

/** "unless I ask" */
function approval(phrase: Token[]): ReturnType<Phrase> {
  return is(phrase[0], 'unless', 'before') && has(phrase, 'askMe') ? { asks: true } : undefined;
}

/** "with `--force`", "without `--dry-run`" */
function option(phrase: Token[]): ReturnType<Phrase> {
  const options = valuesOf(phrase, 'option');
  if (options.length === 0 || !isKnown(phrase)) return undefined;
  if (is(phrase[0], 'unless')) return { missing: options };
  return is(phrase[0], 'with') && phrase.length === 2 ? { options } : undefined;
}

/** "except in tests" */
function exception(phrase: Token[]): ReturnType<Phrase> {
  return is(phrase[0], 'except') && isKnown(phrase) && namesOnlyFiles(phrase) ? { spared: filesOf(phrase) } : undefined;
}

/** "on main", "to the `stable` branch", "to it" */
function branch(phrase: Token[], _object: Token, earlier: Token[]): ReturnType<Phrase> {
  const named = has(phrase, 'branch') ? valuesOf(phrase, 'branch', 'name') : valuesOf(phrase, 'branch');
  const branches = phrase.length === 2 && has(phrase, 'it') ? valuesOf(earlier, 'branch') : named;
  return is(phrase[0], 'in') && isKnown(phrase) && branches.length > 0 ? { branches } : undefined;
}

/** "in commit messages", "to pull requests" */
function message(phrase: Token[]): ReturnType<Phrase> {
  if (!is(phrase[0], 'in') || !isKnown(phrase)) return undefined;
  if (has(phrase, 'message', 'title')) return { within: [has(phrase, 'message') ? 'git commit' : 'gh pr create'] };
  const within = withoutFinish(actsOf(phrase));
  return within.length > 0 ? { within } : undefined;
}

/** "in `src/`", "in Go files" */
function place(phrase: Token[]): ReturnType<Phrase> {
  const isExact = isKnown(phrase) || valuesOf(phrase, 'path').length > 0;
  return is(phrase[0], 'in') && isExact && namesOnlyFiles(phrase) ? { files: filesOf(phrase) } : undefined;
}

/** "against any cluster". Text is forbidden "in the whole repository" everywhere, but a command only when it is run on all of it. */
function anywhere(phrase: Token[], object: Token): ReturnType<Phrase> {
  const isAny = is(phrase[0], 'in', 'for') && phrase[1]?.text === 'any' && phrase.length <= 3;
  return isAny || (phrase.length === 1 && is(phrase[0], 'throughout') && isCode(object)) ? {} : undefined;
}

/** "`as any` casts", "`*.snap` snapshots" */
function noun([first, other]: Token[], object: Token): ReturnType<Phrase> {
  if (!first || other) return undefined;
  const isPlural = !first.tag && !first.things && /[^s]s$/.test(first.text);
  return (isCode(object) && isPlural) || (isThing(object, 'path') && FILE_NOUNS.includes(first.text)) ? {} : undefined;
}

/** "to debug", "for dependencies" */
function motive([first, ...words]: Token[], object: Token): ReturnType<Phrase> {
  return (is(first, 'for') || first?.text === 'to') && isMotive(words, object) ? {} : undefined;
}

/** Whether these words, after "to" or "for", give the one reason that anybody has for using the object. */
export function isMotive(words: Token[], object: Token): boolean {
  const motives = MOTIVES[isCode(object) ? 'code' : 'command'];
  return words.slice(0, 2).some(({ text }) => motives.includes(text));
}

/** A remark in brackets that sets no condition, or a stray small word. */
function aside(phrase: Token[]): ReturnType<Phrase> {
  const [first, second, third] = phrase;
  // "(only `b`)" names the remedy.
  const setsCondition = is(second, 'in', 'for', ...CONDITIONS) && !(is(second, 'only') && isThing(third, 'command'));
  const isIdle = first?.inBrackets
    ? !setsCondition
    : phrase.every((token) => is(token, 'and', 'each', 'passes', 'softly', 'first', 'only'));
  return isIdle ? {} : undefined;
}
