import type { Guard } from '../../lessons/guard.ts';
import {
  actionOf,
  actsOf,
  BANS,
  clausesOf,
  commandsOf,
  filesOf,
  has,
  is,
  isMark,
  isThing,
  namesWholeFiles,
  type Reader,
  unknownWords,
  valuesOf,
  withoutFinish,
  withoutReason,
} from './clauses.ts';
import { ENDLESS, FINISH, NOT_DOCS, SETS_UP } from './idioms.ts';
import type { Sentence, Token } from './tokens.ts';

// Rules that ask for one thing to go with another: a check before a commit, a generator after an edit, a document before a change, two
// files that change together.

/** The part of a sentence that says when something is due, and what is left of it. */
interface Parted {
  found: Token[];
  rest: Token[];
}

/** From a token to the end of its clause, or to the words that start what is asked for. */
function stretch(sentence: Sentence, start: number): Parted {
  const hasSubject = (index: number): boolean =>
    sentence.slice(start + 1, index).some((token) => token.things || is(token, 'edit'));
  const isEnd = (token: Token, index: number): boolean =>
    index > start &&
    !token.inBrackets &&
    (isMark(token, ',:') ||
      is(token, 'because', 'unless') ||
      (hasSubject(index) && is(token, 'must', 'run', 'next', 'update', 'before', 'only', 'after', 'when', 'with')));
  const end = sentence.findIndex(isEnd);
  return {
    found: sentence.slice(start, end === -1 ? undefined : end),
    rest: [...sentence.slice(0, start), ...(end === -1 ? [] : sentence.slice(end))],
  };
}

/** "Before committing", "don't push until", "commit only after", "when you are done", "each commit needs", ", then push". */
function milestoneIn(sentence: Sentence): (Parted & { acts: string[] }) | undefined {
  const gate = sentence.findIndex((token) => is(token, 'unless') || (is(token, 'before') && has(sentence.slice(0, 1), ...BANS)));
  const [head, tail] = [sentence.slice(0, gate), sentence.slice(gate + 1)];
  const namedIn = (tokens: Token[]): string[] =>
    actsOf(tokens).length > 0
      ? actsOf(tokens)
      : tokens.flatMap((token, index) => commandsOf(token, is(tokens[index - 1], 'run')));
  // "A task is not done until" forbids as much as "don't finish until".
  const isWait = tail[0]?.things !== undefined || has(tail, 'run', 'passes') || tail.at(-1)?.text === 'pass';
  if (gate > 0 && isWait && has(head, ...BANS, 'rather') && namedIn(head).length > 0)
    return { found: head, rest: tail, acts: namedIn(head) };

  for (const [index, token] of sentence.entries()) {
    const parted = stretch(sentence, index);
    const [acts, isAct] = [actsOf(parted.found), isThing(token, 'act')];
    if (is(token, 'before') && namedIn(parted.found).length > 0) return { ...parted, acts: namedIn(parted.found) };
    if (is(token, 'when', 'after', 'in') && acts.includes(FINISH) && !parted.found.some((one) => isThing(one, 'command')))
      return { ...parted, acts };
    if (is(token, 'when') && acts.length > 0 && has(parted.rest, 'first')) return { ...parted, acts };
    const [previous, next] = [sentence[index - 1], sentence[index + 1]];
    const isGated =
      (is(previous, 'only') && is(next, 'after', 'when')) || (is(next, 'only') && is(sentence[index + 2], 'after', 'when'));
    const isDue =
      (is(previous, 'each') && has(sentence, 'must', 'run') && !is(sentence[index - 2], 'after')) ||
      (is(previous, 'next') && !next) ||
      (index === 0 && actsOf([token]).includes(FINISH));
    if (isAct && (isGated || isDue))
      return {
        found: [token],
        rest: sentence.filter((other, at) => other !== token && !(isGated && at <= index + 2 && is(other, 'after', 'when'))),
        acts: actsOf([token]),
      };
  }
  return undefined;
}

/** "Don't push untested code: run `make test` first." */
function impliedMilestone(sentence: Sentence, rule: Sentence[]): ReturnType<typeof milestoneIn> {
  const rest = clausesOf(sentence).find((clause) => has(clause, 'first') && has(clause, 'run'));
  const said = [...(rule[rule.indexOf(sentence) - 1] ?? []), ...sentence];
  const head = said.slice(0, said.indexOf(rest?.[0] as Token));
  return rest && has(head, ...BANS) && actsOf(head).length === 1 ? { found: [], rest, acts: actsOf(head) } : undefined;
}

/** "After editing `a`", "whenever `a` changes", "changes to `a`". With no file named, it is about any code. */
function changeIn(sentence: Sentence): (Parted & { files: string[] }) | undefined {
  for (const [index, token] of sentence.entries()) {
    const opens =
      is(token, 'when', 'after') ||
      (is(token, 'each', 'for') && has(sentence.slice(index + 1, index + 3), 'edit')) ||
      (index === 0 && is(token, 'edit') && /s$|ing$|ed$/.test(token.text));
    if (!opens) continue;
    const parted = stretch(sentence, index);
    const said = parted.found.filter(({ inBrackets }, _index, all) => !inBrackets || !has(all, 'rather'));
    const files = filesOf(said);
    const changes =
      has(said, 'edit', 'add', 'create', 'remove', 'update') &&
      !has(said, ...BANS, 'rather', 'except', 'unless', 'branch', 'setting');
    if (changes && namesWholeFiles(said) && !said.some((one) => isThing(one, 'command', 'text', 'name')))
      return { ...parted, files: files.length > 0 ? files : NOT_DOCS };
  }
  return undefined;
}

/** With more before its last command, a sentence is about something else. */
const MOST_UNKNOWN = 8;

/** As in "`gofmt` differences", or "the `Signed-Off` trailer". */
const isNoun = (tokens: Token[], at: number): boolean =>
  /^[A-Z]/.test(valuesOf([tokens[at]], 'name')[0] ?? '') ||
  (!tokens[at - 1]?.tag && unknownWords(tokens.slice(at + 1, at + 2)) > 0 && tokens[at + 1]?.text !== 'pass');

/** The commands that are asked for. Those in brackets only count where they spell out plain words: "run the linter (`make lint`)". */
function checksIn(tokens: Token[]): string[] {
  const asked = withoutReason(tokens);
  const named = asked
    .map((token, index) => ({
      token,
      commands: commandsOf(token, is(asked[index - 1], 'run', 'use', 'with') || is(asked[index + 1], 'must', 'passes')),
    }))
    .filter(({ token, commands }) => commands.length > 0 && !isNoun(asked, asked.indexOf(token)));
  const spellsOut = ({ token }: { token: Token }): boolean => {
    const index = asked.indexOf(token);
    return (
      !token.inBrackets ||
      (isMark(asked[index - 1], '(') && isMark(asked[index + 1], ')') && !isThing(asked[index - 2], 'command'))
    );
  };
  const last = asked.indexOf(named.filter(spellsOut).at(-1)?.token as Token);
  const plain = asked.slice(0, last + 1).filter(({ inBrackets }) => !inBrackets);
  const isDoubtful =
    has(plain, ...BANS, 'rather', 'describes', 'example', 'or') ||
    has(
      asked.filter(({ inBrackets }) => !inBrackets),
      'optional',
      'when',
      'unless',
      'except',
      'otherwise',
    ) ||
    is(asked[last + 1], 'describes') ||
    // "`x` is run by the hook" describes.
    (asked.some((token, index) => is(token, 'be') && is(asked[index + 1], 'run')) && !has(asked, 'must')) ||
    has(asked.slice(last + 1, last + 3), 'or') ||
    named.some(({ token }) => token.isChoice) ||
    // "Lint errors → run `x`" is a condition.
    plain.some(({ text }, index) => /^(?:→|->|=>)$/.test(text) && unknownWords(plain.slice(0, index)) > 0) ||
    unknownWords(plain) > MOST_UNKNOWN;
  return isDoubtful ? [] : named.filter(spellsOut).flatMap(({ commands }) => commands);
}

/** `black` has passed once `uv run black` has. */
const withoutImplied = (commands: string[]): string[] =>
  commands.filter((command) => !commands.some((other) => other !== command && other.split(' ').includes(command)));

const isEndless = (command: string): boolean => ENDLESS.some((pattern) => pattern.test(command));
const setsUp = (command: string): boolean => SETS_UP.test(command);

/** The files of an opening "In `web/`,". Nothing if that names something else, as "For releases," does. */
function scopeIn(tokens: Token[]): string[] | undefined {
  if (!is(tokens[0], 'in', 'for', 'after')) return [];
  const { found } = stretch(tokens, 0);
  if (found.some((token) => is(token, 'each') || isThing(token, 'command')) && !has(found, 'edit')) return [];
  // "To be safe"
  if (found[0]?.text === 'to' && has(found, 'be')) return [];
  return filesOf(found).length > 0 && namesWholeFiles(found) ? filesOf(found) : undefined;
}

const guardsAt = (acts: string[], conditions: Guard): Guard[] => [
  ...(withoutFinish(acts).length > 0 ? [{ run: withoutFinish(acts), ...conditions }] : []),
  ...(acts.includes(FINISH) ? [{ finish: true, ...conditions }] : []),
];

/** Run `make lint` before every commit. After editing `*.proto`, run `buf generate`. */
export const readCheck: Reader = (sentence, rule) => {
  const milestone = milestoneIn(sentence) ?? impliedMilestone(sentence, rule);
  const change = changeIn(milestone?.rest ?? sentence);
  const rest = change?.rest ?? milestone?.rest;
  if (!rest || has(sentence, 'askMe')) return [];
  // "Each commit needs `git commit -s`" is about the commit itself.
  const needs = withoutImplied(checksIn(rest))
    .filter((need) => !milestone?.acts.some((act) => need.startsWith(act)))
    // It counts through any runner, and on any folder.
    .map((need) => need.replace(/^(?:npx|bunx) (?=\w)| \.$/g, ''));
  const isAsked = milestone || has(rest, 'run', 'must', 'update', 'use') || (isMark(rest[0], ':') && isThing(rest[1], 'command'));
  if (needs.length === 0 || !isAsked || (milestone && isLimited(milestone.found))) return [];
  const scope = scopeIn(rest);
  if (!scope || needs.some(isEndless) || (!change && needs.some(setsUp))) return [];
  const acts = milestone?.acts ?? [FINISH];
  const own = [...scope, ...filesOf(milestone?.found ?? [])];
  const changed = change?.files ?? (own.length > 0 ? own : acts.includes(FINISH) ? NOT_DOCS : undefined);
  const branch = valuesOf(milestone?.found ?? [], 'branch');
  return guardsAt(acts, { changed, branch: branch.length > 0 ? branch : undefined, needs, action: actionOf(sentence) });
};

/** "Before committing a release" is about only some commits. */
function isLimited(found: Token[]): boolean {
  const last = found.findLastIndex((token) => isThing(token, 'act', 'command'));
  return (
    !actsOf(found).includes(FINISH) &&
    found
      .slice(last + 1)
      .some(
        (token) =>
          !token.tag &&
          !token.things &&
          !token.inBrackets &&
          !/^(?:work|upstream|origin|remote|github|up|review)$/.test(token.text),
      )
  );
}

/** Read `docs/db.md` before you change anything in `db/`. */
export const readDocument: Reader = (sentence) => {
  const gate = sentence.findIndex((token) => is(token, 'before', 'unless') || (is(token, 'when') && has(sentence, 'first')));
  if (gate === -1) return [];
  const isInverted = has(sentence.slice(0, gate), ...BANS);
  const verb = sentence.findIndex((token, index) => index > gate && is(token, 'read'));
  const parted = isInverted
    ? { found: sentence.slice(0, gate), rest: sentence.slice(gate + 1) }
    : stretch(sentence.slice(0, verb === -1 ? undefined : verb), gate);
  const rest = isInverted || verb === -1 ? parted.rest : [...parted.rest, ...sentence.slice(verb)];
  const unread = valuesOf(rest.slice(rest.findIndex((token) => is(token, 'read'))), 'path').filter((path) =>
    /^[^*<]+[^/]$/.test(path),
  );
  if (
    !has(rest, 'read') ||
    unread.length === 0 ||
    has(rest, ...BANS, 'optional', 'when', 'describes') ||
    rest.some(({ isChoice }) => isChoice)
  )
    return [];

  const { found } = parted;
  const run = [...withoutFinish(actsOf(found)), ...found.flatMap((token) => commandsOf(token, false))];
  const isAnyChange = found.every(({ tag }) => tag);
  // "Before changing code there" is about some place that was named earlier.
  if (has(found, 'it') && valuesOf(found, 'path').length === 0) return [];
  const write = filesOf(found).length > 0 ? filesOf(found) : isAnyChange ? ['**'] : [];
  const isUnderstood = namesWholeFiles(found);
  if (run.length > 0 && isUnderstood) return [{ run, unread, action: actionOf(sentence) }];
  return write.length > 0 && isUnderstood && has(found, 'edit', 'add', 'create', 'update')
    ? [{ write, unread, action: actionOf(sentence) }]
    : [];
};

/** If you edit `en.json`, update `fr.json` too. Keep `b` in sync with `a`. Don't change `a` without `b`. */
export const readCompanions: Reader = (sentence) => {
  const main = withoutReason(sentence);
  if (main.some((token) => isThing(token, 'command')) || has(main, 'optional', 'describes', 'read')) return [];
  const acts = [FINISH, ...actsOf(main).filter((act) => act === 'git commit')];
  const pair = (changed: string[], companions: string[]): Guard[] =>
    changed.length > 0 && companions.length > 0 && changed !== NOT_DOCS
      ? guardsAt(acts, { changed, with: companions, action: actionOf(sentence) })
      : [];
  const pathsIn = (tokens: Token[]): string[] =>
    valuesOf(tokens, 'path').length > 0 && !tokens.some(({ isChoice }) => isChoice) ? filesOf(tokens) : [];

  const without = main.findIndex((token) => is(token, 'unless'));
  if (without !== -1) {
    const [head, tail] = [main.slice(0, without), main.slice(without + 1)];
    return has(head, ...BANS) && has(head, 'edit', 'add', 'update') ? pair(filesOf(head), pathsIn(tail)) : [];
  }
  if (has(main, ...BANS, 'rather')) return [];
  const change = changeIn(main);
  if (change)
    return has(change.rest, 'update', 'edit', 'add', 'inSync', 'must') && !has(change.rest, 'when')
      ? pair(change.files, pathsIn(change.rest))
      : [];

  const link = main.findIndex((token) => is(token, 'inSync') || /^(?:mirror|match)$/.test(token.text));
  const [before, after] = [pathsIn(main.slice(0, link)), pathsIn(main.slice(link + 1))];
  if (link === -1 || !has(main, 'keep', 'must', 'edit', 'update', 'belongs') || clausesOf(main).length > 2) return [];
  return after.length > 0
    ? pair(after, before)
    : before.flatMap((file) =>
        pair(
          [file],
          before.filter((other) => other !== file),
        ),
      );
};
