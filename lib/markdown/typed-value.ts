// YAML misreads commands, globs and prose without an error: it cuts `issue #12` short, makes `&mut self` an anchor,
// `Error: x` a mapping, `0755` the number 493 and `"\bword"` a backspace. This reads such a value as it was meant.

/** In prose a lone `#` is a word. Among patterns it starts a comment, as it does in a shell. */
export type TextKind = 'prose' | 'patterns';

const QUOTED = String.raw`(?<![^\s,[])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|“[^“”]*”|\x60[^\x60]*\x60)`;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED}|‘[^‘]*’)$`);
const ITEM = new RegExp(String.raw`(?:${QUOTED}|\{[^{}]*\}|\[[^[\]]*\]|[^,])+`, 'g');
const COMMENT: Record<TextKind, RegExp> = {
  prose: new RegExp(String.raw`${QUOTED}|((?<=^\s?|\s\s|\t|["'\]] )#(?:\s|$))`, 'g'),
  patterns: new RegExp(String.raw`${QUOTED}|((?<!\S)#(?:\s|$))`, 'g'),
};
const BULLET = /^[-*•](?:\s+|$)/;

/** Reads what follows a key's colon, on that line and the ones under it. Gives nothing for a `|` or `>` block. */
export function typedValue(typed: string, kind: TextKind): string | string[] | null | undefined {
  // Text copied from a web page has no-break spaces, which no command has.
  const spaced = typed.replaceAll('\u00a0', ' ');
  const [first = '', ...below] = spaced.split('\n').map((line, index) => withoutComment(line, index > 0, kind));
  if (/^[|>][+\-\d]{0,2}$/.test(first)) return undefined;
  const lines = [first, ...below].filter(Boolean);
  if (BULLET.test(lines[0] ?? '') && (first === '' || first.startsWith('- '))) return bulletedItems(lines).map(unquote);
  const text = lines.join(' ');
  if (/^(?:|~|null)$/.test(text)) return null;
  return isBracketed(text) ? splitList(text.slice(1, -1)).map(unquote) : unquote(text);
}

/** Splits at commas that are outside quotes, braces and brackets. */
export function splitList(text: string): string[] {
  return (text.match(ITEM) ?? []).map((item) => item.trim()).filter(Boolean);
}

export function unquote(text: string): string {
  if (!WHOLLY_QUOTED.test(text)) return text;
  const inner = text.slice(1, -1);
  if (text.startsWith("'")) return inner.replaceAll("''", "'");
  if (!text.startsWith('"')) return inner;
  // A backslash before anything else shows that the writer was not thinking of escapes.
  const hasOnlyEscapes = !inner.replace(/\\(?:["\\nrt]|u[\da-fA-F]{4})/g, '').includes('\\');
  if (!hasOnlyEscapes) return inner.replaceAll('\\"', '"');
  return inner.replace(/\\(?:u.{4}|.)/g, (sequence) => JSON.parse(`"${sequence}"`) as string);
}

export function withoutComment(line: string, isBelowKey: boolean, kind: TextKind): string {
  if (isBelowKey && line.startsWith('#')) return '';
  for (const match of line.matchAll(COMMENT[kind])) if (match[1]) return line.slice(0, match.index).trim();
  return line.trim();
}

function bulletedItems(lines: string[]): string[] {
  const items: string[] = [];
  for (const line of lines) items.push(BULLET.test(line) ? line.replace(BULLET, '') : `${items.pop()} ${line}`.trim());
  return items;
}

/** `[a, b]` is a list, while `[ERROR] failed [x]` is one text. */
function isBracketed(text: string): boolean {
  if (!text.startsWith('[') || !text.endsWith(']')) return false;
  return !/^[^[\]]*\]/.test(text.slice(1, -1).replace(new RegExp(QUOTED, 'g'), ''));
}
