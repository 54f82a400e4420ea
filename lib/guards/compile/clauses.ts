import type { Action, Guard } from '../../lessons/guard.ts';
import { FINISH } from './idioms.ts';
import { commandPatterns, globOf, type Kind, type Thing } from './things.ts';
import type { Sentence, Token } from './tokens.ts';
import { FILE_NOUNS, type Tag } from './words.ts';

// What the readers of sentences share.

/** Makes the guards of one kind of sentence, or none if it is not surely of that kind. `rule` is all of its rule's sentences. */
export type Reader = (sentence: Sentence, rule: Sentence[]) => Guard[];

export const is = (token: Token | undefined, ...tags: Tag[]): boolean => token?.tag !== undefined && tags.includes(token.tag);
export const has = (tokens: Token[], ...tags: Tag[]): boolean => tokens.some((token) => is(token, ...tags));
export const isMark = (token: Token | undefined, marks: string): boolean =>
  token !== undefined && !token.things && token.text.length === 1 && marks.includes(token.text);

export const unknownWords = (tokens: Token[]): number =>
  tokens.filter(({ tag, things, text }) => !tag && !things && /\w/.test(text)).length;

export const isKnown = (tokens: Token[]): boolean => tokens.every((token) => token.tag || token.things || isMark(token, '()'));

/** A word that a sentence implies. */
export const word = (tag: Tag): Token => ({ text: tag, tag, inBrackets: false });

export const thingsOf = (tokens: (Token | undefined)[], ...kinds: Kind[]): Thing[] =>
  tokens.flatMap((token) => token?.things ?? []).filter(({ kind }) => kinds.includes(kind));
export const valuesOf = (tokens: (Token | undefined)[], ...kinds: Kind[]): string[] =>
  thingsOf(tokens, ...kinds).flatMap(({ values }) => values);
export const isThing = (token: Token | undefined, ...kinds: Kind[]): boolean => thingsOf([token], ...kinds).length > 0;

export const BANS: Tag[] = ['never', 'mustNot', 'no', 'handsOff'];
export const CONDITIONS: Tag[] = ['when', 'unless', 'except', 'otherwise', 'before', 'after', 'only'];

/** The files that some tokens name. "Test files (`*.test.ts`)" are those in the brackets, and "`*.sql` in `db/`" those that are both. */
export function filesOf(tokens: Token[]): string[] {
  const paths = tokens.filter((token) => isThing(token, 'path')).map((token) => valuesOf([token], 'path').map(globOf));
  const kinds = valuesOf(tokens, 'kind-of-file');
  const isPattern = (glob: string): boolean => /^\*\.[^/]+$/.test(glob);
  const [patterns, folders] = [[...paths.flat(), ...kinds].filter(isPattern), paths.flat().filter((glob) => glob.endsWith('/'))];
  const isNested = has(tokens, 'in') && folders.length > 0 && patterns.length > 0 && (paths.length > 1 || kinds.every(isPattern));
  if (isNested) return folders.flatMap((folder) => patterns.map((pattern) => `${folder}**/${pattern}`));
  return paths.length > 0 ? paths.flat() : kinds;
}

/** "The schema in `db/schema.sql`" is all of that file, but "the public API in `src/`" is a part that no glob can tell. */
export function namesWholeFiles(tokens: Token[]): boolean {
  const paths = tokens.filter((token) => isThing(token, 'path'));
  const isInName = ({ text }: Token): boolean => paths.some((path) => path.text.includes(text.replace(/(?:ie|e)?s$|y$/, '')));
  const isSaidByPath = (token: Token): boolean => token.inBrackets || FILE_NOUNS.includes(token.text) || isInName(token);
  if (paths.length === 0) return isKnown(tokens);
  return (
    paths.every(({ inBrackets }) => inBrackets) || tokens.every((token) => unknownWords([token]) === 0 || isSaidByPath(token))
  );
}

/** "Release branches" and "commit messages for docs" are only some of them. */
export function isNarrowed(sentence: Sentence, subject: number): boolean {
  const before = sentence[subject - 1];
  const isAdjective = before !== undefined && (unknownWords([before]) > 0 || isThing(before, 'kind-of-file'));
  return isAdjective || (is(sentence[subject + 1], 'for') && !is(sentence[subject + 2], 'each'));
}

/** The commands that a token names. After "run", a script's path or any word is one too. */
export function commandsOf(token: Token | undefined, isRun: boolean): string[] {
  const isScript = (path: string): boolean => /^\.\/[^*]*[^/]$|\.sh$|^(?:bin|scripts?)\/[^*]*[^/]$/.test(path);
  return (token?.things ?? []).flatMap(({ kind, values }) =>
    values.flatMap((value) =>
      kind === 'command' || (isRun && (kind === 'name' || (kind === 'path' && isScript(value)))) ? commandPatterns(value) : [],
    ),
  );
}

export const actsOf = (tokens: (Token | undefined)[]): string[] => valuesOf(tokens, 'act');
export const withoutFinish = (acts: string[]): string[] => acts.filter((act) => act !== FINISH);

/** Parts a sentence at commas, colons and the words that start another thought. Brackets stay with what they follow. */
export function clausesOf(sentence: Sentence): Token[][] {
  const clauses: Token[][] = [[]];
  for (const [index, token] of sentence.entries()) {
    const last = clauses.at(-1) as Token[];
    // "Never: `a`" and "Do not edit: `b`" go on.
    const leadsOn =
      isMark(token, ':') && has(last, ...BANS) && !last.some(({ things }) => things) && last.every(({ tag }) => tag);
    const startsAnother =
      is(token, 'because') ||
      ((is(token, 'and') || token.text === 'but') && is(sentence[index + 1], ...BANS, 'use', 'must', 'softly', 'rather', 'run'));
    if (!token.inBrackets && ((isMark(token, ',:') && !leadsOn) || startsAnother))
      clauses.push(is(token, 'because') && token.text !== 'so' ? [token] : []);
    else if (!leadsOn) last.push(token);
  }
  return clauses.filter((clause) => clause.length > 0);
}

/** The strength of a sentence's wording. */
export const actionOf = (sentence: Sentence): Action => (has(sentence, 'softly') ? 'warn' : 'deny');

/** The tokens before the first that passes the test, or all of them. */
export function upTo(tokens: Token[], test: (token: Token) => boolean): Token[] {
  const end = tokens.findIndex(test);
  return end === -1 ? tokens : tokens.slice(0, end);
}

export const withoutReason = (tokens: Token[]): Token[] => upTo(tokens, (token) => is(token, 'because'));
