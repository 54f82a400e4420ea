import { ACTS, ALSO_WORDS, BRANCHES, FILES, FORMS, OPTIONS, SUBCOMMANDS, TEXTS } from './idioms.ts';
import { withSenses } from './senses.ts';
import { isPath, isProgram, type Kind, type Thing, thingOf } from './things.ts';
import { EVERYWHERE, PHRASES, REWRITES, type Tag } from './words.ts';

/** A phrase from the tables, a list of things, a mark, or a word that the grammar does not know. */
export interface Token {
  text: string;
  tag?: Tag;
  things?: Thing[];
  /** The things are alternatives. */
  isChoice?: boolean;
  inBrackets: boolean;
}

export type Sentence = Token[];

type Meaning = Pick<Token, 'tag' | 'things'>;

const LEXEME =
  /(`+)(.+?)\1(?!`)|"([^"\n]{1,80})"|[(),;:?!—–\n]|\.(?=\s|$)|(?:[^\s(),;:?!—–`"]|[:,](?=[\w*])(?<=[\w{][:,])|\(\))+?(?=\.*(?:[\s),;?!—–`"]|\((?!\))|:(?!\w)|$))|\S/g;
const LONGEST_PHRASE = 5;

let meanings: Map<string, Meaning> | undefined;

function meaningOf(phrase: string): Meaning | undefined {
  const rows = <T>(table: Record<string, T>, make: (value: T) => Thing): [string, Meaning][] =>
    Object.entries(table).flatMap(([phrases, value]) =>
      phrases.split(', ').map((one): [string, Meaning] => [one, { things: [make(value)] }]),
    );
  meanings ??= new Map([
    ...Object.entries(PHRASES).flatMap(([tag, phrases]) =>
      phrases.split(', ').map((one): [string, Meaning] => [one, { tag: tag as Tag }]),
    ),
    ...rows(ACTS, (values) => ({ kind: 'act', values })),
    ...rows(FILES, (values) => ({ kind: 'kind-of-file', values })),
    ...rows(TEXTS, ([pattern, ...files]) => ({ kind: 'text', values: [pattern], files })),
    ...rows(FORMS, (form) => ({ kind: 'form', values: [form] })),
    ...rows(OPTIONS, (words) => ({ kind: 'command', values: [words.join(' ')] })),
  ]);
  return meanings.get(phrase);
}

/** A rule's sentences. A semicolon or a dash ends one too, and fillers are left out. */
export function readSentences(markdown: string): Sentence[] {
  const sentences: Sentence[] = [[]];
  for (const token of joinLists(dropFillers(withSenses(tokensOf(lexemesOf(markdown)))))) {
    const last = sentences.at(-1) as Sentence;
    if (!token.things && !token.inBrackets && /^(?:[.;!—–\n]|--?)$/.test(token.text)) sentences.push([]);
    else if (token.text === '?' && !token.things && isQuestion(last)) last.length = 0;
    // "Touched a `.proto`? Run `buf generate`."
    else if (token.text === '?' && !token.things)
      last.splice(0, last.length, { text: 'if', tag: 'when', inBrackets: false }, ...last, { ...token, text: ',' });
    else last.push(token);
  }
  // "Do it every time" sets no condition.
  const isBare = (token: Token, next: Token | undefined): boolean =>
    token.tag === 'when' && /time$/.test(token.text) && (!next || /^[,:]$/.test(next.text));
  return sentences
    .map((sentence) => withoutAside(sentence.filter((token, index) => !isBare(token, sentence[index + 1]))))
    .filter(([first]) => first && first.tag !== 'example');
}

/** "Why did you run `x`?" asks for nothing, and sets no condition for what follows. */
const isQuestion = ([first]: Sentence): boolean => !first || /^(?:why|how|what|who)\b/.test(first.text);

/** Between a heading and its list there often stands a reason: "Forbidden: These can lose work: `a`". */
function withoutAside(sentence: Sentence): Sentence {
  const [start = 0, end = 0] = sentence.flatMap(({ text, things }, index) => (text === ':' && !things ? index : []));
  const aside = sentence.slice(start, end);
  const says = (tags: RegExp): boolean => aside.some(({ tag = '' }) => tags.test(tag));
  const isReason =
    (says(/^describes$/) || aside.some(({ text }) => text === 'can')) &&
    !says(/^(?:fine|use|run|rather|except|unless|only|never|no|for|in)$/) &&
    aside.every(({ things }) => !things);
  return isReason ? [...sentence.slice(0, start), ...sentence.slice(end)] : sentence;
}

interface Lexeme {
  text: string;
  isCode: boolean;
}

function lexemesOf(markdown: string): Lexeme[] {
  const inline = markdown.replace(
    /[.:]?\s*^ *(```|~~~) *(\w*)\n([\s\S]*?)^ *\1 *$/gm,
    (_block, _fence, language: string, body: string) => listedIn(language, body),
  );
  const prose = (text: string): string =>
    REWRITES.reduce((plain, [short, long]) => plain.replace(short, long), text)
      .replace(/\[([^\]]*)\]\((?:https?:[^)]*|([^)#]*)[^)]*)\)/g, (_link, label: string, path?: string) => path || label)
      .replace(/(?<![\w/.*])(?:\*\*|__)(?=[^\s/*]|$)|(?<=^|[^\s/*])(?:\*\*|__)(?![\w/*])|\p{Extended_Pictographic}\ufe0f?/gu, '')
      .replace(/[“”]/g, '"')
      .replace(/\b(e\.g|i\.e)\./gi, '$1')
      .replace(/\bpre-(commit|push)(?= *:| checklist| checks)/gi, 'before $1')
      .replace(/\s*\n\s*/g, ' ');
  const text = inline
    .split(/((`+).+?\2(?!`))/s)
    .reduce((all, part, index) => all + (index % 3 === 0 ? prose(part) : index % 3 === 1 ? part : ''), '');
  return Array.from(text.matchAll(LEXEME), ([whole, , code, quoted]) => ({
    text: code ?? quoted ?? whole,
    // Quotation marks also stand round plain words.
    isCode: code !== undefined || (quoted !== undefined && (!/^[a-z]+$/.test(quoted) || isProgram(quoted))),
  }));
}

/** A block of commands reads as a list of them. One that shows both right and wrong, or other code, says nothing that can be used. */
function listedIn(language: string, body: string): string {
  const lines = body
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*/, '').trim())
    .filter(Boolean);
  const isShell =
    /^(?:sh|bash|zsh|shell|console|)$/.test(language) && !/\b(?:good|correct|right|instead|ok|or|alternatively)\b|✅/i.test(body);
  return isShell && lines.every((line) => thingOf(line).kind === 'command')
    ? `: ${lines.map((line) => `\`${line}\``).join(' and ')}.`
    : '.';
}

function tokensOf(lexemes: Lexeme[]): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (let at = 0; at < lexemes.length; ) {
    const { text, isCode } = lexemes[at] as Lexeme;
    const end = lexemes.findIndex((other, index) => index >= at && other.isCode);
    const words = lexemes.slice(at, Math.min(end === -1 ? lexemes.length : end, at + 8)).map((other) => other.text);
    const [length, meaning] = isCode
      ? [1, { things: [thingOf(text)] }]
      : readWords(words, tokens.findLast(({ tag }) => tag !== 'filler' && tag !== 'noun')?.tag);
    depth += Number(!isCode && text === '(');
    tokens.push({
      text: lexemes
        .slice(at, at + length)
        .map((one) => one.text)
        .join(' ')
        .toLowerCase(),
      ...meaning,
      inBrackets: depth > 0,
    });
    depth = Math.max(0, depth - Number(!isCode && text === ')'));
    at += length;
  }
  return tokens;
}

/** How many of these words make the next token, and what they mean. */
function readWords(words: string[], previous: Tag | undefined): [number, Meaning] {
  const thing = (kind: Kind, length: number = 1): [number, Meaning] => [
    length,
    { things: [{ kind, values: [words.slice(0, length).join(' ')] }] },
  ];
  const [first = ''] = words;
  const command = commandLength(words, previous);
  for (let length = Math.min(LONGEST_PHRASE, words.length); length > 0 && length >= command; length--) {
    const meaning = meaningOf(words.slice(0, length).join(' ').toLowerCase());
    if (meaning && (length > command || meaning.things?.[0]?.kind === 'act')) return [length, meaning];
  }
  if (command > 0)
    return [command, { things: [{ kind: 'command', values: [[first.toLowerCase(), ...words.slice(1, command)].join(' ')] }] }];
  if (BRANCHES.test(first)) return thing('branch');
  if (/^--[a-z]/.test(first)) return thing('option');
  // "And/or" is no path.
  if (isPath(first) && /\.|\/$|\/.*\/|^[A-Z]/.test(first)) return thing('path');
  return /^@\w|^[A-Za-z_]\w+(?:\.\w+)+(?:\(\))?$|^\w+\(\)$|^(?:TODO|FIXME)$/.test(first) ? thing('text') : [1, {}];
}

/** A command that is spelled out with no backticks, as in "never run terraform destroy because". */
function commandLength([first = '', ...rest]: string[], previous: Tag | undefined): number {
  const program = first.toLowerCase();
  const isRun = previous === 'run';
  const isSubcommand = (word: string | undefined): boolean => SUBCOMMANDS.includes(word ?? '');
  if (!isProgram(program) && !(isRun && /^\.\/\w/.test(first))) return 0;
  if (
    ALSO_WORDS.includes(program) &&
    !(isRun && rest[0] !== 'sure') &&
    !(/^(?:go|make|mix)$/.test(first) && /^(?:test|build|vet|mod|fmt|lint|format|check)$/.test(rest[0] ?? ''))
  )
    return 0;
  const isArgument = (word: string, index: number): boolean =>
    /^--?[a-zA-Z\d]|^\.\/\.\.\.$|^[0-7]{3}$/.test(word) ||
    (index < 3 &&
      (isSubcommand(word) ||
        ((isRun || rest[index - 1] === 'run') && /^[a-z][\w:-]*$/.test(word) && !meaningOf(word)?.tag && !isProgram(word))));
  const end = rest.findIndex((word, index) => !isArgument(word, index));
  return 1 + (end === -1 ? rest.length : end);
}

function dropFillers(tokens: Token[]): Token[] {
  const kept: Token[] = [];
  const said = tokens.filter(({ tag }) => tag !== 'filler');
  const isObject = (index: number): boolean =>
    said[index - 1]?.things?.[0]?.kind === 'act' && !said.slice(index).find(({ tag }) => tag !== 'noun' && tag !== 'in')?.things;
  for (const token of said.filter(({ tag }, index) => tag !== 'noun' || isObject(index))) {
    const start = kept.findLastIndex(({ tag }) => tag === 'in' || tag === 'for');
    const isPlace =
      !token.things &&
      EVERYWHERE.test(token.text) &&
      start !== -1 &&
      kept.slice(start + 1).every(({ tag, text }) => tag === 'it' || tag === 'whole' || tag === 'each' || text === 'code');
    const isWhole = kept.slice(start).some(({ tag }) => tag === 'whole');
    if (isPlace) kept.splice(start, kept.length, ...(isWhole ? [{ ...token, tag: 'throughout' as const }] : []));
    else if (token.text === ')' && kept.at(-1)?.text === '(') kept.pop();
    else kept.push(token);
  }
  return kept;
}

const family = (token: Token | undefined): string | undefined => {
  const kind = token?.things?.[0]?.kind;
  return (
    kind &&
    {
      act: 'command',
      option: 'command',
      'kind-of-file': 'path',
      name: 'any',
      form: 'form',
      branch: 'branch',
      command: 'command',
      path: 'path',
      text: 'text',
    }[kind]
  );
};

/** "`a`, `b` or `c`" is one token. In "never `a`, `b` is the one to use", the comma ends a clause. */
function joinLists(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  const isJoiner = (token: Token | undefined): boolean =>
    token !== undefined && !token.things && (/^[,/+]$/.test(token.text) || /^(?:and|or|next)$/.test(token.tag ?? ''));
  for (const [index, token] of tokens.entries()) {
    const start = joined.findLastIndex((other) => !isJoiner(other));
    const [last, joiners, next] = [joined[start], joined.slice(start + 1), tokens[index + 1]];
    const isAlike =
      family(last) && family(token) && (family(last) === family(token) || [family(last), family(token)].includes('any'));
    // "Before committing, `make lint`" and "`make lint`, then commit" name two steps.
    const mixesActs = (last?.things?.[0]?.kind === 'act') !== (token.things?.[0]?.kind === 'act');
    const goesOn = joiners.some(({ text }) => text !== ',') || !next || isJoiner(next) || /^[^\w]|^before$/.test(next.text);
    if (!last || !isAlike || mixesActs || joiners.length === 0 || joiners.length > 3 || !goesOn) joined.push(token);
    else
      joined.splice(start, joined.length, {
        ...last,
        things: [...(last.things ?? []), ...(token.things ?? [])],
        isChoice: last.isChoice || joiners.some(({ tag }) => tag === 'or'),
      });
  }
  return joined;
}
