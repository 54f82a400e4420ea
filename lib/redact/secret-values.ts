import { isRandom, wordsOf } from './words.ts';

export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
}

/**
 * What a value looks like, whatever it is called. `random`: made by a machine. `chosen`: letters with digits or signs, as
 * people make a password. `words`: a name, a phrase or a number. `inert`: it stands for a secret, or is plainly something else.
 */
export type Look = 'random' | 'chosen' | 'words' | 'inert';

/** A value is judged by this much of it, which keeps the time linear. */
const SAMPLE = 200;
const QUOTED = new RegExp(String.raw`(\\?["'\x60])((?:(?!\1)(?:\\.|[^\\\n])){0,${SAMPLE}})\1`, 'y');
/** Google shows an app password as four groups of letters. */
const BARE = new RegExp(
  String.raw`[a-z]{4}(?: [a-z]{4}){3}(?=\n|$)|[^\s"'\x60\u2018-\u201d\u3000-\u9fff\uff00-\uffef]{1,${SAMPLE}}`,
  'y',
);
const REST = /[^\s"'`]*/y;
/** The next field of a query or a connection string, an escaped line end, or a closing tag. */
const FOLLOWING = /[&;,][A-Za-z_][\w.-]*=|\\[nr]|<\/|\]\]>/;

/** How a variable, a template, a pattern or a list of settings starts. So does a generated password, now and then. */
const OPENING = /^(?:\$[(A-Za-z_]|%\w+[%(]|%[sdv(]|[<[{(^]|[#@]\{|[a-z]+=[a-z])/;

const INERT = [
  // A variable, a template or a placeholder.
  /^(?:\$\d$|\$[A-Z_][A-Z\d_]*\b|\\|…)|\$\{|\{\{|\{\w*\}|\[RED|\.{3}|…$|\*{3}|x{4}$|X{4}$|^\W*$/,
  /^(?:process\.env|os\.(?:environ|getenv))|(?:^|[-_ ])(?:your|here|placeholder|redacted)(?:$|[-_ ])/i,
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|string|str|number|int|bool|boolean|await|new|required|optional|default|latest)$/i,
  /^(?:include|omit|same-origin|use-credentials|inherit|write|read|bearer|basic|0x[\da-f]{1,8})$/i,
  // An address, a path or a file's name.
  /^[a-z][\w+.-]*:\/\/|^(?:arn|unix|file|env|urn|npm|workspace):|^[\w.+-]+@[a-z][\w-]*\.[a-z.]{2,}$|^(?:~|\.{1,2})\/|^\/[a-z]+$|^[A-Z]:\\/,
  /\.(?:[cm]?[jt]sx?|json|ya?ml|toml|txt|md|py|rb|go|rs|java|php|sh|pem|key|pub|crt|p12|pfx|jks|env|conf|html|com|org)(?::\d+)*$/,
  // A version, a date or an amount.
  /^[v^~<>=]{0,2}\d+(?:\.[\dx]+)+(?:[-+][\w.]+)?$|^\d{4}-\d\d-\d\d|^\d+(?:[.,]\d+)?(?:[smhdwyk%+]|ms|[kmg]i?b|-\d+|-?[a-z]*(?:bit|byte|char|digit|day|hour|min|sec)[a-z]*)$/i,
  // A list of settings, a regular expression or a colour.
  /^[a-z_]+=[^=]+,[a-z]+=|^\/\^|\[[\w-]*[aA0]-[zZ9]|A-Za-z|a-zA-Z|\\[dws]|\(\?[:=!<]|\w\|\w+\||^[a-z]{3,}\|[a-z]{3}|^#[\da-fA-F]{6}$/,
];

const HEX = /^(?=.*[a-f])[\da-f]{8}(?:-?[\da-f]{4}){2,}$/i;

/** Words that are spelled with digits. */
const TERMS =
  /(?:base|sha-?|md|utf-?|latin-?|cp(?=125)|aes-?|rsa-?|[hre]s(?=256|384|512)|ed|x(?=509|25519)|pkcs#?|pbkdf|argon|oauth|auth(?=0)|u?int|float|ipv|http|tls|(?<![a-z])v|ec(?=2)|s(?=3\b))\d+|i18n|k8s|e2e|2fa|1password/gi;

/** The quoted string or the bare word that starts here. */
export function valueAt(text: string, at: number): Value | undefined {
  QUOTED.lastIndex = at;
  const [, quote, inside] = QUOTED.exec(text) ?? [];
  if (quote && inside !== undefined) {
    return { text: inside, start: at + quote.length, end: at + quote.length + inside.length, quoted: true };
  }
  const start = at + (/^\\?["'`]/.exec(text.slice(at, at + 2))?.[0].length ?? 0);
  BARE.lastIndex = start;
  const run = BARE.exec(text)?.[0];
  if (run === undefined) return undefined;
  const cut = run.search(FOLLOWING);
  const word = cut === -1 ? run : run.slice(0, cut);
  if (word.length === SAMPLE) return { text: word, start, end: -1, quoted: start > at };
  const bare = word.replace(/[,;:.?)}\]\\]{1,8}$|\*\*$/, '');
  return { text: bare, start, end: start + bare.length, quoted: false };
}

/** Where a value ends, even one that is longer than its sample. */
export function endOf(text: string, { start, end }: Value): number {
  REST.lastIndex = start;
  return end === -1 && REST.test(text) ? REST.lastIndex : end;
}

export function lookOf(value: string): Look {
  if (INERT.some((pattern) => pattern.test(value)) || isPath(value)) return 'inert';
  if (OPENING.test(value) && (/\s/.test(value) || !isRandom(value))) return 'inert';
  if (/\s/.test(value)) return 'words';
  const plain = value.replace(TERMS, '_');
  const hasRandomPart = (): boolean => (plain.match(/[A-Za-z\d]{16,}/g) ?? []).some(isRandom);
  if (HEX.test(value) || isRandom(plain) || hasRandomPart()) return 'random';
  return value.length >= 6 && /[A-Za-z]/.test(plain) && /\d|[A-Z].*[!@#$%^&]/.test(plain) ? 'chosen' : 'words';
}

/** Base64 has slashes too, but both cases throughout, and no other marks. */
function isPath(value: string): boolean {
  if (!/^\/?[\w.@-]+(?:\/[\w.@-]+)+\/?$/.test(value)) return false;
  return /[._@-]/.test(value) ? !value.split('/').every((part) => part.length < 4 || isRandom(part)) : !isRandom(value);
}

/** Such as `db-credentials-v2`: the way that things are named, and secrets seldom are. */
export const isSlug = (value: string): boolean => /^[a-z\d]+(?:[-_.:][a-z\d]+)+$|^[A-Z\d]+(?:[_-][A-Z\d]+)+$/.test(value);

/** `ACCESS_TOKEN = "access_token"` and `"password": "Your password"` only say the name again. */
export function echoes(value: string, name: string): boolean {
  const named = wordsOf(name).filter((word) => /pass|pw|secret|token|key|cred|auth/.test(word));
  return wordsOf(value).some((word) => named.some((other) => word === other || word === `${other}s` || `${word}s` === other));
}
