import type { Span } from './secret-patterns.ts';

// A secret with no shape of its own is known by the name that it is given.

const NAME = 'pass(?:word|wd|phrase)?|pwd|secret(?:_key_base)?|token|credentials?|key|_auth';
const SEPARATOR = String.raw`\*{0,2}\\?["']?\]?[ \t]{0,8}(?::=|=>|=(?!=)|:(?!:))(?:\*\*(?= ))?[ \t]{0,8}| is:? | `;
const ASSIGNMENT = new RegExp(`(${NAME})(${SEPARATOR})`, 'gi');
const KEY_KIND = /(?:api|access|private|secret|signing|encryption|account|master|license)[_ -]?$/i;

/** A value is judged by this much of it, which keeps the time linear. */
const SAMPLE = 200;
const VALUE = new RegExp(
  String.raw`(\\?["'\x60])((?:(?!\1)(?:\\.|[^\\\n])){1,${SAMPLE}})\1|(\\?["'\x60])?([^\s"'\x60]{1,${SAMPLE}})`,
  'y',
);
const REST_OF_VALUE = /[^\s"'`]*/y;

const REFERENCE =
  /^(?:\$[{(A-Za-z_]|\$\d$|%\w+%|%s|<|\{\{|\{\w*\}|\[REDACTED|\*+$|\.{3}|…|x{4,}$|process\.env|os\.(?:environ|getenv))/i;
const PATH = /^(?:~|\.{1,2})?\/[\w.@-]+(?:\/[\w.@-]+)+\/?$|^(?:~|\.{1,2})\/[\w.-]+$|^\/[a-z]+$/;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|string|str|number|int|bool|boolean|await|new|required|optional|include|omit|same-origin|use-credentials|0x[\da-f]{1,4}|inherit|write|read)$/i;
const CODE = /^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|^[({[]|^[|>][+-]?$/;

interface Assignment {
  name: string;
  separator: string;
  value: string;
  quoted: boolean;
  /** The text just before the name, and the character after the value. */
  before: string;
  after: string;
}

export function findAssignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [, name = '', separator = ''] = match;
    const before = text.slice(Math.max(0, match.index - 40), match.index);
    if (!namesSecret(name, separator, before)) continue;
    VALUE.lastIndex = ASSIGNMENT.lastIndex;
    const [, quote, inQuotes, openQuote, bare = ''] = VALUE.exec(text) ?? [];
    const start = ASSIGNMENT.lastIndex + (quote ?? openQuote ?? '').length;
    const value = inQuotes ?? bare.replace(/(?:&\w+=|\\n).*$/, '').replace(/[,;.)}\]\\]{1,8}$/, '');
    const after = text.charAt(start + value.length);
    if (!isSecret({ name, separator, value, quoted: quote !== undefined, before, after })) continue;
    REST_OF_VALUE.lastIndex = start + value.length;
    const goesOn = !quote && bare.length === SAMPLE && value.length > SAMPLE - 8 && REST_OF_VALUE.test(text);
    ASSIGNMENT.lastIndex = goesOn ? REST_OF_VALUE.lastIndex : start + value.length;
    spans.push([start, ASSIGNMENT.lastIndex]);
  }
  return spans;
}

/** `key`, `pass` and `pwd` mostly mean something else. */
function namesSecret(name: string, separator: string, before: string): boolean {
  const word = name.toLowerCase();
  if (word === 'key') return KEY_KIND.test(before.slice(-12)) || (name === 'KEY' && before.endsWith('_'));
  if (word === 'pass') return before.endsWith('_') || (separator === '=' && !/[a-z]$/i.test(before));
  return word !== 'pwd' || !/[a-z]$/i.test(before);
}

/** `PASSWORD=x` is a secret whatever `x` is. In prose and code (`token: the next word`) the value must look like one. */
function isSecret({ name, separator, value, quoted, before, after }: Assignment): boolean {
  // A quote that a space or a comma follows closed a string, as in `print("token: ", token, "!")`.
  if (/^(?:[\s,)]|$)/.test(value) || REFERENCE.test(value) || KEYWORD.test(value)) return false;
  const isBase64 = value.length >= 32 && /[A-Z]/.test(value) && /^[A-Za-z0-9/]+$/.test(value);
  const isVariable = separator === '=' && name === name.toUpperCase();
  if ((PATH.test(value) && !isBase64) || (!quoted && !isVariable && CODE.test(value))) return false;

  const random = value.length >= 6 && !/\s/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);
  const password = /^pass\w/i.test(name);
  if (name === 'KEY' && !KEY_KIND.test(before)) return random && value.length >= 20 && !/PUBLI\w+$|CACHE_$/.test(before);
  if (separator === ' ') return /--[\w-]*$/.test(before) ? isOptionValue(value, before, random) : password && random;
  if (separator.startsWith(' is')) return password ? random || quoted : random && value.length >= 16;
  if (!password && /^\d{1,5}$/.test(value)) return false;
  const passesOn = !quoted && !isVariable && /^[A-Za-z_]+$/.test(value) && value.toLowerCase().endsWith(name.toLowerCase());
  if (passesOn && /[(,]\s*\w*$/.test(before)) return false;
  if (separator === '=' || quoted) return true;
  const aloneOnLine = /(?:^|\n)[\s"'-]*[\w.-]*$/.test(before) && (after === '' || after === '\n');
  return random || (aloneOnLine && (password || name === name.toUpperCase()));
}

/** `login --token abc` gives a value, while "the --token flag" only talks of one. */
function isOptionValue(value: string, before: string, random: boolean): boolean {
  return !value.startsWith('-') && (random || !/\b(?:the|a|an|with|use|via) --[\w-]*$/i.test(before));
}
