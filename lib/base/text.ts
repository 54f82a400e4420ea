// Terminal escape sequences, control characters but tab and newline, and the marks that reverse text.
const UNPRINTABLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: removing them is the point
  /\u001b\[[0-9;?]{0,40}[A-Za-z]|[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that is safe in a file, a commit message or a terminal, with `\n` as its only line end. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(UNPRINTABLE, '');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

/** Editors, phones and models curl and straighten quotation marks as they please. */
export function straightQuotes(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** The first `length` UTF-16 units, less one if that would split a surrogate pair. */
export function head(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1).trimEnd()}…`;
}

/** Shortens from the middle: a long message states its ask at one end or the other. */
export function clipMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor((length - 5) / 2);
  return `${head(text, half)} […] ${text.slice(-half).replace(/^[\udc00-\udfff]/, '')}`;
}

export function estimateTokens(text: string): number {
  return Math.ceil(tokenWeight(text));
}

/** About four ASCII characters to a token, and a token for each other character. Unrounded, so that lines add up. */
export function tokenWeight(text: string): number {
  if (Buffer.byteLength(text) === text.length) return text.length / 4;
  let wide = 0;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 127) wide++;
  return (text.length - wide) / 4 + wide;
}

export function count(amount: number, singular: string, plural: string = `${singular}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? singular : plural}`;
}

/** "a", "a and b", "a, b and c". */
export function inWords(items: string[], word: string = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}` : (items[0] ?? '');
}

/** ISO 8601 in UTC, to the second. */
export function timestamp(time: number = Date.now()): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}

/** A short, stable fingerprint (two FNV-style lanes). Loading `node:crypto` would cost a hook several milliseconds. */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
  }
  return [high ^ (low >>> 13), low].map((lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
}

/** Quotes a word so that it can be pasted into a shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** Orders ids and ISO times. The first `localeCompare` in a process takes 10 ms. */
export function compareText(one: string, other: string): number {
  return one < other ? -1 : Number(one > other);
}
