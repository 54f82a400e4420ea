// RE2 in JavaScript is twenty times slower than V8's own engine, and decoding a file takes longer than searching it. So the common
// part of RE2's syntax is put into a RegExp that finds the same lines in UTF-8 which has been read as Latin-1.

const SPACE = '\\t\\f\\r ';
const CLASSES: Record<string, string> = {
  '\\d': '0-9',
  '\\w': '0-9A-Za-z_',
  '\\s': SPACE,
  '[:alnum:]': '0-9A-Za-z',
  '[:alpha:]': 'A-Za-z',
  '[:digit:]': '0-9',
  '[:lower:]': 'a-z',
  '[:upper:]': 'A-Z',
  '[:xdigit:]': '0-9A-Fa-f',
  '[:space:]': `\\v${SPACE}`,
};

const ESCAPED = /\\[!-/:-@[-`{-~]/.source;
const PLAIN_MEMBER = `(?:${ESCAPED}|[ -,.-Z^-~])`;
const MEMBER = `(?:${PLAIN_MEMBER}(?:-${PLAIN_MEMBER})?|\\\\[dws]|\\[:[a-z]+:\\])`;
const CLASS = `\\[\\^?-?${MEMBER}+-?\\]`;
/** Each token, and the repetition that follows it. */
const TOKEN = new RegExp(`(${CLASS}|\\\\.|\\(\\?:|.)((?:[*+?]|\\{\\d+(?:,\\d*)?\\})\\??)?`, 'gsu');

/** Nothing for a pattern that has more in it. It must be valid in RE2. */
export function bytePattern(source: string, ignoreCase: boolean): RegExp | undefined {
  const folds = ignoreCase || source.startsWith('(?i)');
  const tokens = Array.from(source.replace(/^\(\?i\)/, '').matchAll(TOKEN), ([, token = '', times = '']) =>
    translate(token, times, folds),
  );
  try {
    return tokens.includes(undefined) ? undefined : new RegExp(tokens.join(''), folds ? 'gim' : 'gm');
  } catch {
    // RE2 lets `^` be repeated, for one.
    return undefined;
  }
}

function translate(token: string, times: string, folds: boolean): string | undefined {
  if (token === '.') return anyBut('', times);
  if (/^\\[DWS]$/.test(token)) return anyBut(CLASSES[token.toLowerCase()] ?? '', times);
  if (/^\\[dws]$/.test(token)) return `[${CLASSES[token]}]${times}`;
  if (token.startsWith('[')) {
    const members = token
      .slice(token[1] === '^' ? 2 : 1, -1)
      .replace(/\\.|\[:\w+:\]|^-|-$/g, (name) => CLASSES[name] ?? (name === '-' ? '\\-' : name));
    if (token === '[' || /\[:/.test(members)) return undefined;
    return token[1] === '^' ? anyBut(members, times) : `[${members}]${times}`;
  }
  // A `?` after a bracket starts a flag or a name.
  if (token === '(') return times === '' ? '(?:' : undefined;
  if (token.startsWith('\\')) return new RegExp(`${ESCAPED}|\\\\[bt]`).test(token) ? token + times : undefined;
  if (/^[ -~]+$/.test(token)) return /[{*+?]$/.test(token) ? undefined : token + times;
  // As Latin-1, some bytes of UTF-8 are each other's capitals.
  return token < ' ' || folds ? undefined : `(?:${Buffer.from(token).toString('latin1')})${times}`;
}

/** A character outside a class. Beyond ASCII it has several bytes, which only a `*` need not count. */
function anyBut(members: string, times: string): string {
  const [one, more] = [`[^\\n\\x80-\\xbf${members}]`, `[^\\n${members}]*`];
  if (times.startsWith('*')) return more;
  return times.startsWith('+') ? one + more : `(?:${one}[\\x80-\\xbf]*)${times}`;
}
