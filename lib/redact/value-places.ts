import type { Name } from './secret-names.ts';
import { type Value, valueAt } from './secret-values.ts';
import { setOf } from './words.ts';

// From a telling name to its value. No language is parsed: what lies between the two is marks and a few small words.

/**
 * How a value is tied to the name. `variable`: as in `PASSWORD=x` or `--password x`, where nothing but the secret can stand.
 * `assigned`: by a sign alone. `said`: by other marks or words.
 */
export type Tie = 'variable' | 'assigned' | 'said';

export interface Candidate extends Value {
  tie: Tie;
  /** The text between the name and the value. */
  gap: string;
}

/** Words that can stand between a name and its value, in a sentence or a declaration. */
const GLUE = setOf(`is was are be will should now still just set to as by s ist es est value values default string str text char
  const new from ssws bearer basic token pass base64 cdata plain equal equals tobe toequal fill type sendkeys body data`);
const IN_SENTENCE = setOf(
  `the a an with use via pass and or for when instead option options flag flags argument arguments parameter`,
);
const CLAUSE_OPENERS = setOf('for of on in to at from i we you');
const NEXT_WORD = / ([a-z]{1,14})[.,]?(?:\s|$)/y;
const STRING_PREFIXES = setOf('b r u f n l q br rb');
const MOST_PIECES = 24;
const PIECE =
  /[A-Za-z]+(?:64)?|\d+|[ \t]+|""(?=")|''(?=')|```[a-z]*\n|<\/[\w:]{1,30}>|<(?:string|value)>|<[-<]|<!|--(?=value|body)|[\s\S]/y;
const SIGN = /^\**\\?["'`]?\]?\**[ \t]*(?::=|=>|<-|[?+]?=|:|：)\**[ \t]*[A-Za-z@]{0,2}$/;

/** Where else the value may start, each as the text from the name's end up to there. */
const DETOURS = {
  /** `password: Optional[str] = "x"` */
  type: /(?::[ \t]*[&\w][\w.<>[\]|?&' ]{0,40}?| \{ get;[\w; ]{0,20}\})[ \t]=(?!=)/y,
  /** "the password for staging is x" */
  clause: new RegExp(
    String.raw` (?:${[...CLAUSE_OPENERS].join('|')}) [^\n,;:=]{1,50}?(?:[:=](?!=)| (?:is|was|to)(?=[ :]))`,
    'iy',
  ),
  /** `name: PASSWORD` with `value: x` beside it */
  field: /["'<:\n,](?:(?!name|variable|key=)[^}]){0,160}?(?:value|default)(?=["']?[ \t]*[:=>])/iy,
  /** `password = process.env.PW ?? "x"`, or a constructor's argument */
  literal: /["']?\]?[ \t]*(?::?=|:)[^\n"'`;,]{1,60}?(?:\(|[|?]{2} |\w )(?=["'])/y,
};
const ELEMENT = /[^<>\n]{0,120}>([^<\n]{1,2000})<\//y;

/** What the name may have been given, the likeliest first. */
export function* candidatesFor(text: string, name: Name): Generator<Candidate> {
  const content = elementContent(text, name);
  if (content) yield tied(text, name, content, 'assigned');
  const next = valueAfter(text, name.end, true);
  if (next) yield tied(text, name, next);
  for (const detour of name.kind === 'hint' && !/[A-Z_]/.test(name.text) ? [DETOURS.clause] : Object.values(DETOURS)) {
    detour.lastIndex = name.end;
    if (!detour.test(text)) continue;
    const from = detour.lastIndex;
    const value = valueAfter(text, from, detour === DETOURS.field);
    const isPlain = detour === DETOURS.type || (detour === DETOURS.field && /^[A-Z\d_]+$/.test(name.text));
    if (value && !text.slice(from, value.start).includes('\n')) yield tied(text, name, value, isPlain ? 'assigned' : 'said');
  }
}

function tied(text: string, name: Name, { text: value, start, end, quoted }: Value, tie?: Tie): Candidate {
  const gap = text.slice(name.end, start);
  return { text: value, start, end, quoted, gap, tie: tie ?? tieOf(text, name, quoted ? gap.replace(/\\?["'`]$/, '') : gap) };
}

/** In a sentence, most names are followed by just the next word. */
export function isInPassing(text: string, name: Name): boolean {
  NEXT_WORD.lastIndex = name.end;
  const word = name.text.startsWith('-') || text[name.start - 1] === '<' ? undefined : NEXT_WORD.exec(text)?.[1];
  return word !== undefined && !GLUE.has(word) && !CLAUSE_OPENERS.has(word);
}

/** `<password>x</password>` */
function elementContent(text: string, name: Name): Value | undefined {
  if (!/[<:]/.test(text.charAt(name.start - 1)) || !/<(?:\w+:)?$/.test(text.slice(Math.max(0, name.start - 12), name.start)))
    return undefined;
  ELEMENT.lastIndex = name.end;
  const content = ELEMENT.exec(text)?.[1];
  const end = ELEMENT.lastIndex - '</'.length;
  return content && text.slice(end, end + 100).includes(`${name.text}>`)
    ? { text: content, start: end - content.length, end, quoted: true }
    : undefined;
}

/** The first thing after `from` that is neither a mark nor glue. */
function valueAfter(text: string, from: number, isAfterName: boolean): Value | undefined {
  let at = from;
  for (let pieces = 0; pieces < MOST_PIECES && at < text.length; pieces++) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(text)?.[0] ?? '';
    if (!(isAfterName && at === from) && startsValue(text, at, piece)) return valueAt(text, at);
    // The statement or the sentence is over.
    if (piece === ';' || (piece === '.' && !/\w/.test(text.charAt(at + 1)))) return undefined;
    at += piece.length;
  }
  return undefined;
}

function startsValue(text: string, at: number, piece: string): boolean {
  const [before, after] = [text.charAt(at - 1), text.charAt(at + piece.length)];
  if (/^[A-Za-z\d]/.test(piece)) {
    const word = piece.toLowerCase();
    if (STRING_PREFIXES.has(word) && /["'{]/.test(after)) return false;
    // A digit between a name and its value counts the keys, or names a cipher.
    const isGlue = GLUE.has(word) || (/^\d$/.test(word) && before === ' ');
    return !isGlue || !/^[\s:=>("'[]/.test(after) || (before === '=' && after !== ':');
  }
  switch (piece) {
    case '\\':
      return /["']/.test(after) && opensString(text, at, at + 2);
    case '"':
    case "'":
    case '`':
      return before !== '\\' && opensString(text, at, at + 1);
    case '$':
    case '<':
      return true;
    case '{':
      return /[\w{]/.test(after) && before !== 'q';
    case '[':
      return text.startsWith('[RED', at);
    case '-':
      return /[-\w]/.test(after) && before !== ':';
    default:
      // A value may start with a mark of its own.
      return /^[!#%*+/@^_~]$/.test(piece) && /[\w{(./^]/.test(after) && !/[*!]/.test(before);
  }
}

/** A quote that ends a word, or that a space or a comma follows, has closed a string, as in `print("token: ", token)`. */
function opensString(text: string, start: number, inside: number): boolean {
  return !/(?:\w{3}|[\]>])$/.test(text.slice(start - 3, start)) && /[^\s,):;\]]/.test(text.charAt(inside));
}

function tieOf(text: string, name: Name, gap: string): Tie {
  const isOption = name.text.startsWith('-');
  if (gap === '=' && (isOption || name.text === name.text.toUpperCase())) return 'variable';
  if (gap === ' ' && isOption && !isSpokenOf(text, name)) return 'variable';
  return SIGN.test(gap) ? 'assigned' : 'said';
}

/** "The --token flag" gives no value. */
function isSpokenOf(text: string, { start, end }: Name): boolean {
  const before = /\w*$/.exec(text.slice(Math.max(0, start - 8), start - 1))?.[0] ?? '';
  const after = /^\w*/.exec(text.slice(end + 1, end + 13))?.[0] ?? '';
  return IN_SENTENCE.has(before.toLowerCase()) || IN_SENTENCE.has(after);
}
