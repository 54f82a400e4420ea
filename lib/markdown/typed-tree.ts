import { unquote, withoutComment } from './typed-value.ts';

// Lists and maps of patterns, as people type them. YAML refuses an unquoted `*.ts`, `!main` or `@ts-ignore`, and misreads others
// (see typed-value.ts). Here every value is a text.

export type Tree = string | Tree[] | { [key: string]: Tree };

interface Line {
  indent: number;
  text: string;
}

const KEY = /^["']?([A-Za-z][\w-]*)["']?[ \t]*[:：](?:\s+|$|(?=["'[{]))/;
const BULLET = /^[-*•](?:\s+|$)/;
const QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|“[^“”]*”|‘[^‘’]*’|`[^`]*`)(?=\s*(?:[,\]}]|$))/s;
const MAX_DEPTH = 8;

/** Reads what follows a key's colon. Gives nothing where there is a `|` or `>` block, which is YAML's to read. */
export function typedTree(typed: string): Tree | undefined {
  const lines = typed
    .replaceAll('\u00a0', ' ')
    .split('\n')
    .map((line, index, all): Line => {
      const indent = index === 0 ? -1 : (/^\s*/.exec(line)?.[0].replaceAll('\t', '  ').length ?? 0);
      // In `adds: # noqa` the key has no other value, so that is no comment.
      const isValue = /^\s*(?:[-*•] )?[\w-]+: #/.test(line) && !opensList(line, all[index + 1] ?? '');
      return { indent, text: isValue ? line.trim() : withoutComment(line.trim(), index > 0, 'patterns') };
    })
    .filter(({ text }) => text !== '');
  return lines.some(({ text }) => /(?:^-|:) [|>][+-]?$/.test(text)) ? undefined : readBlock(lines, 0);
}

const opensList = (line: string, next: string): boolean => BULLET.test(next.trim()) && next.search(/\S/) >= line.search(/\w/);

function readBlock(lines: Line[], depth: number): Tree {
  const [first] = lines;
  const isList = BULLET.test(first?.text ?? '');
  if (!first || depth > MAX_DEPTH || !(isList || (KEY.test(first.text) && (first.indent >= 0 || depth === 0))))
    return readFlow(lines.map(({ text }) => text).join(' '), depth);
  const parts: [key: string, lines: Line[]][] = [];
  for (const { indent, text } of lines) {
    const [opening, key = ''] = (indent <= first.indent + 1 && (isList ? BULLET : KEY).exec(text)) || [];
    if (opening === undefined) parts.at(-1)?.[1].push({ indent, text });
    else
      parts.push([
        key.toLowerCase(),
        text === opening ? [] : [{ indent: isList ? indent + opening.length : -1, text: text.slice(opening.length) }],
      ]);
  }
  const values = parts.map(([key, inner]): [string, Tree] => [key, readBlock(inner, depth + 1)]);
  return isList ? values.map(([, value]) => value) : mapOf(values);
}

function readFlow(text: string, depth: number): Tree {
  const closer = { '[': ']', '{': '}' }[text.charAt(0)];
  const items = closer && depth <= MAX_DEPTH && text.endsWith(closer) ? splitItems(text.slice(1, -1)) : undefined;
  if (!items || (closer === '}' && !KEY.test(items[0] ?? 'a:'))) return unquote(text);
  if (closer === ']') return items.map((item) => readFlow(item, depth + 1));
  let key = '';
  // In `{write: a, b}` both are the key's.
  return mapOf(
    items.map((item) => {
      const [opening = '', named] = KEY.exec(item) ?? [];
      key = named?.toLowerCase() ?? key;
      return [key, readFlow(item.slice(opening.length), depth + 1)];
    }),
  );
}

/** A key that comes twice keeps both values. */
function mapOf(entries: [string, Tree][]): Tree {
  const map = new Map<string, Tree>();
  for (const [key, value] of entries) map.set(key, map.has(key) ? [map.get(key) as Tree, value].flat() : value);
  return Object.fromEntries(map);
}

/** Splits at the commas outside quotes and brackets. Gives nothing for `a] b [c`, which is no inside of a list. */
function splitItems(text: string): string[] | undefined {
  const items: string[] = [];
  let [start, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const mayQuote = `"'“‘\``.includes(character) && (at === 0 || /[\s,:[{]/.test(text.charAt(at - 1)));
    const quoted = mayQuote ? QUOTED.exec(text.slice(at))?.[0] : undefined;
    if (quoted) at += quoted.length - 1;
    else if (character === '\\') at++;
    else if ('[{'.includes(character)) depth++;
    else if (']}'.includes(character) && --depth < 0) return undefined;
    else if (character === ',' && depth === 0) {
      items.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...items, text.slice(start)].map((item) => item.trim()).filter(Boolean);
}
