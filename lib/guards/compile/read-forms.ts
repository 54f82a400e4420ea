import type { Guard } from '../../lessons/guard.ts';
import { patternWords } from '../shell/loose-pattern.ts';
import { unwrap } from '../shell/wrappers.ts';
import {
  actionOf,
  actsOf,
  BANS,
  commandsOf,
  filesOf,
  has,
  is,
  isNarrowed,
  isThing,
  namesWholeFiles,
  type Reader,
  thingsOf,
  unknownWords,
  upTo,
  valuesOf,
  withoutFinish,
} from './clauses.ts';
import { INSTALLERS } from './idioms.ts';
import { escapeRegex, globOf, labelled } from './things.ts';
import type { Sentence, Token } from './tokens.ts';

// Rules that say how something is to be done: the form of a name or a message, an option to pass, the place of a new file.

const mainPart = (sentence: Sentence): Sentence => upTo(sentence, (token) => is(token, 'because') && token.text !== 'as');
const isConditional = (tokens: Token[]): boolean =>
  has(tokens, 'when', 'unless', 'except', 'otherwise', 'optional', 'describes', 'before', 'after');
const written = (tokens: Token[]): string[] =>
  thingsOf(tokens, 'path', 'text', 'name', 'command', 'branch').flatMap(({ values, files }) => (files ? [] : values));

/** Prefix branches with `kim/`. Branch names look like `feat/<topic>`. */
export const readBranchName: Reader = (all) => {
  const sentence = mainPart(all);
  const forms = written(upTo(sentence, (token) => is(token, 'example') && token.text !== 'like')).filter(
    (form) => form !== 'git',
  );
  if (
    !has(sentence, 'branch') ||
    isNarrowed(
      sentence,
      sentence.findIndex((token) => is(token, 'branch')),
    ) ||
    !has(sentence, 'starts', 'named', 'must', 'use') ||
    has(sentence, ...BANS, 'rather') ||
    isConditional(sentence)
  )
    return [];
  const name = forms.map((form) => {
    const open = form
      .replace(/<[^<>]*>|\{[^{}]*\}|\[[^\]]*\]|\.{3}|…|\b\d+\b|\b(?:short-)?(?:desc|description|slug|topic|name)$/g, '*')
      .replace(/\*+/g, '*');
    return /[/-]$/.test(open) || (has(sentence, 'starts') && !open.endsWith('*')) ? `${open}*` : open;
  });
  return name.length > 0 && name.every((form) => /^\S*\*\S*$/.test(form) && form !== '*')
    ? [{ run: ['git'], name, action: actionOf(sentence) }]
    : [];
};

/** Use conventional commits. Commit messages start with `PROJ-123`. Keep commit subjects under 72 characters. */
export const readMessage: Reader = (all) => {
  const sentence = mainPart(all);
  const run = has(sentence, 'title') ? ['gh pr create'] : ['git commit'];
  const guard = (message: string[]): Guard[] => [{ run, message, action: actionOf(sentence) }];
  const limit = Number(sentence.find(({ text }) => /^\d{2,3}$/.test(text))?.text);
  const isAboutMessages = has(sentence, 'message', 'title') || actsOf(sentence).includes('git commit');
  if (isConditional(sentence) && !(is(sentence[0], 'when') && isThing(sentence[1], 'act'))) return [];
  const subject = sentence.findIndex((token) => is(token, 'message', 'title') || isThing(token, 'act'));
  if (subject !== -1 && isNarrowed(sentence, subject)) return [];
  if (limit && isAboutMessages && has(sentence, 'characters') && !sentence.some(({ text }) => /^(?:body|wrap|least)$/.test(text)))
    return guard([labelled(`a subject of up to ${limit} characters`, `^.{1,${limit}}(?:\\n|$)`)]);
  if (has(sentence, ...BANS, 'rather', 'banned')) return [];
  // "The changelog is made from conventional commits" describes.
  const isAsked = isAboutMessages || has(sentence, 'must', 'use', 'update', 'named', 'add') || unknownWords(sentence) === 0;
  if (valuesOf(sentence, 'form').length > 0) return isAsked ? guard(valuesOf(sentence, 'form')) : [];

  const forms = written(sentence);
  const starts = has(sentence, 'starts', 'named');
  if (
    !isAboutMessages ||
    forms.length === 0 ||
    !(starts || (has(sentence, 'references', 'add') && has(sentence, 'must', 'each')))
  )
    return [];
  // A ticket's number stands for any, and an example of anything else says too little.
  const isTicket = (form: string): boolean => /[A-Z]{2,}-(?:\d+|<\w+>|[NX]{2,})|#(?:\d+|<\w+>)/.test(form);
  if (
    forms.some(
      (form) =>
        !isTicket(form) &&
        (has(sentence, 'example') || thingsOf(sentence, 'command', 'path').length > 0 || /^type\b|^\w+: \w+ \w/.test(form)),
    )
  )
    return [];
  const sourceOf = (form: string): string =>
    escapeRegex(form.replace(/(?<=\d\]?:?) .*/, ''))
      .replace(/(?<=[-#])(?:\d+|<\w+>|[NX]{2,})/g, '\\d+')
      .replace(/\b(?:ABC|XYZ|PROJ|JIRA|TICKET)(?=-)/, '[A-Z][A-Z0-9]+')
      .replace(/<[^<>]*>|(?:\\\.){3}/g, '.+')
      .replace(/^([a-z]+):$/, '$1(?:\\(.+\\))?!?:');
  return guard([`/${starts ? '^' : ''}(?:${forms.map(sourceOf).join('|')})/`]);
};

/** Always pass `--locked` to `cargo build`. Commits need a sign-off. Always run `pytest` through `uv run`. Only use pnpm. */
export const readManner: Reader = (all) => {
  const sentence = mainPart(all).filter((token, index, tokens) => !(is(token, 'when') && is(tokens[index + 1], 'run', 'use')));
  const commands = sentence.flatMap((token, index) => commandsOf(token, is(sentence[index - 1], 'run')));
  const isFirm = has(sentence, 'must', 'only', 'each');
  if (has(sentence, ...BANS, 'rather', 'askMe', 'first', 'example') || isConditional(sentence)) return [];
  // "Always use `--force-with-lease`" is for whoever forces, and asks nobody to.
  const guard = (run: string[], unless: string[]): Guard[] =>
    run.length > 0 && !unless.some((option) => option.startsWith('--force')) ? [{ run, unless, action: actionOf(sentence) }] : [];
  // "For a quick run, use `-x`" is about some runs. "Use `--x` for `make`" is about all.
  const isLimited = sentence.some(
    (token, index) =>
      (is(token, 'for', 'in') && !sentence[index + 1]?.things && !is(sentence[index + 1], 'each')) ||
      isThing(token, 'path', 'branch'),
  );
  if (isLimited || unknownWords(sentence.filter(({ inBrackets }) => !inBrackets)) > 3 || is(sentence[0], 'with')) return [];

  const options = valuesOf(sentence, 'option');
  const subjects = commands.length > 0 ? commands : withoutFinish(actsOf(sentence));
  if (options.length === 1 && (isFirm || is(sentence[0], 'add', 'run')))
    return guard(
      subjects.filter((command) => !command.includes(' -')),
      options,
    );

  const isRunner = (command: string): boolean =>
    unwrap([...patternWords(command), 'x'], undefined).commands[0]?.[0] === 'x' && command.includes(' ');
  const runners = commands.filter(isRunner);
  if (runners.length === 1 && (isFirm || is(sentence[0], 'run', 'starts')))
    return guard(
      commands.filter((command) => !isRunner(command)),
      runners,
    );
  const [command = '', ...others] = commands;
  if (
    !isFirm &&
    !(is(sentence[0], 'use') && INSTALLERS.some((family) => Object.hasOwn(family, command)) && sentence.length === 2)
  ) {
    if (!/--(?:signoff|draft)$/.test(command) || sentence.length > 4) return [];
  }

  const rivals = INSTALLERS.filter((family) => Object.hasOwn(family, command)).flatMap((family) =>
    Object.entries(family).flatMap(([name, own]) => (name === command ? [] : own)),
  );
  if (rivals.length > 0 && others.length === 0)
    return has(sentence, 'use', 'only', 'with') && isFirm ? [{ run: rivals, action: actionOf(sentence) }] : [];
  // The sentence gives the whole command, and names its act in words: "all commits need a sign-off (`git commit -s`)".
  const [, base = '', option] = /^([^-]+) (--?[\w-]+)$/.exec(command) ?? [];
  const isAboutBase =
    actsOf(sentence).includes(base) ||
    /--(?:signoff|draft)$/.test(command) ||
    (is(sentence[0], 'must') && sentence.length === 3 && base.includes(' '));
  return option && isAboutBase && others.every((other) => other.startsWith(base)) ? guard([base], [option]) : [];
};

/** Test files (`*.test.ts`) belong in `tests/`. Put new `*.sql` files under `db/`. */
export const readPlace: Reader = (all) => {
  const sentence = mainPart(all);
  const at = sentence.findIndex(
    (token, index) => is(token, 'in') && token.text !== 'from' && isThing(sentence[index + 1], 'path'),
  );
  const [head, folders] = [sentence.slice(0, at), valuesOf([sentence[at + 1]], 'path').map(globOf)];
  const isOrder = /^(?:put|place|keep|store|create)$/.test(head.find((token) => !is(token, 'must'))?.text ?? '');
  const isFirm =
    head.some(({ text }) => /^(?:belongs?|go|goes)$/.test(text)) ||
    (has(head, 'belongs', 'keep') && has(sentence, 'must', 'only', 'each', 'create', 'rather', 'never', 'elsewhere'));
  // A page or a layout has a component's extension, and a place of its own.
  const isWhole = namesWholeFiles(head) && !head.some(({ text }) => /components?$/.test(text));
  if (
    at === -1 ||
    !(isOrder || isFirm) ||
    !isWhole ||
    has(head, ...BANS, 'rather') ||
    isConditional(sentence) ||
    has(sentence.slice(at + 2), 'and', 'or')
  )
    return [];
  const write = filesOf(head).filter((glob) => !glob.endsWith('/'));
  const isPatterns =
    write.length > 0 && write.every((glob) => /^(?:\*\*\/)?[^/!]*\*[^/]*$/.test(glob) && glob !== '**' && !glob.includes('{md'));
  return isPatterns && folders.every((folder) => !/\.\w+$/.test(folder))
    ? [{ write, new: true, unless: folders.map((folder) => folder.replace(/\/?\**$/, '/')), action: actionOf(sentence) }]
    : [];
};
