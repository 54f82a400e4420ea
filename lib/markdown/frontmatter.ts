import type Matter from 'gray-matter';
import { isRecord, recordOf } from '../base/json.ts';
import { typedTree } from './typed-tree.ts';
import { type TextKind, typedValue } from './typed-value.ts';

export type Fields = Record<string, unknown>;

/** The fields that are taken as typed: each holds a text or a list of texts, or a `tree` of lists and maps of them. */
export type TypedFields = Record<string, TextKind | 'tree'>;

export interface Document {
  fields: Fields;
  body: string;
  /** Set when the front matter, or a part of it, could not be read. */
  problem?: string;
}

const OPENING = /^\s*-{3,}[ \t]*(?:(\w[\w-]*)[ \t]*)?\n/;
const CLOSING = /^(?:-{3,}|\.{3})[ \t]*(?:\n|$)/m;
const KEY = /^["']?([\w-]+)["']?[ \t]*[:：]/;
const NOT_A_FIELD = /^(?![\w-]+[ \t]*:|[ \t]+\S|- )/m;
const MAX_KEYS = 200;
const MAX_BLOCK = 256 * 1024;

// Loaded on first use: hooks mostly answer from the cache, and gray-matter takes 15 ms to load.
const matter = (): typeof Matter => require('gray-matter');

/** The one front matter reader. It reads YAML as people type it, and never runs `---js`. */
export function parseDocument(text: string, texts: TypedFields = {}): Document {
  const document = splitDocument(text, texts);
  if (document.problem || Object.keys(document.fields).length > 0) return document;
  const misplaced = /^---\n(\w+):/m.exec(text.slice(0, 500))?.[1] ?? '';
  if (!Object.hasOwn(texts, misplaced)) return document;
  return { ...document, problem: 'its front matter is read as text; remove what stands above it' };
}

function splitDocument(text: string, texts: TypedFields): Document {
  const opening = OPENING.exec(text);
  if (!opening) return { fields: {}, body: text };
  const [fence, language = ''] = opening;
  const rest = text.slice(fence.length);
  const closing = CLOSING.exec(rest);
  const end = closing?.index ?? (KEY.test(rest) ? (NOT_A_FIELD.exec(rest)?.index ?? rest.length) : undefined);
  if (end === undefined) return { fields: {}, body: text };
  const [block, body] = [rest.slice(0, end), rest.slice(end + (closing?.[0].length ?? 0))];
  if (!/^(ya?ml)?$/i.test(language)) return { fields: {}, body, problem: `"---${language}" front matter is ignored; write YAML` };
  if (block.length > MAX_BLOCK) return { fields: {}, body, problem: 'its front matter is over 256 KB and is ignored' };

  const { fields, repeated } = parseFields(block, texts);
  // Prose between two horizontal rules is not front matter.
  if (Object.keys(fields).length === 0 && /^[ \t]*[^#\s]/m.test(block)) return { fields: {}, body: text };
  if (!closing) return { fields, body, problem: 'its front matter is not closed; add a line of "---" under it' };
  if (repeated) return { fields, body, problem: `"${repeated}" is set twice, and only the last one counts; merge them` };
  return { fields, body };
}

/** The lists and maps named in `spread` get a line for each item, which a diff shows better. */
export function renderDocument(fields: Fields, body: string, spread: string[] = []): string {
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${renderValue(key)}:${(spread.includes(key) && renderItems(value)) || ` ${renderValue(value)}`}\n`);
  return `---\n${lines.join('')}---\n${body}`;
}

function renderItems(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => `\n  - ${renderValue(item)}`).join('');
  return Object.entries(recordOf(value))
    .map(([key, item]) => `\n  ${renderValue(key)}: ${renderValue(item)}`)
    .join('');
}

/** One line of YAML. A string goes unquoted only when no parser could read it as anything else. */
function renderValue(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('.000Z', 'Z');
  if (Array.isArray(value)) return `[${value.map(renderValue).join(', ')}]`;
  if (isRecord(value)) {
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return `{${entries.map(([key, inner]) => `${renderValue(key)}: ${renderValue(inner)}`).join(', ')}}`;
  }
  if (typeof value !== 'string') return JSON.stringify(value) ?? 'null';
  const word = /^[A-Za-z_][\w./-]*$/.test(value) && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(value);
  const isTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/.test(value) && value >= '1' && textField(new Date(value)) === value;
  if (word || isTime || /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(value)) return value;
  const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // `\b` and `\f` are not written, so that a reader can take them for part of a typed pattern.
  const spelledOut: Record<string, string> = { '\\b': '\\u0008', '\\f': '\\u000c' };
  return JSON.stringify(value)
    .replace(/\\./g, (sequence) => spelledOut[sequence] ?? sequence)
    .replace(/[\u007f-\u00a0\u2028\u2029\ufffe\uffff]/g, unicodeEscape);
}

/** If the block is not valid YAML, each key stands alone: an unquoted colon or `*` is common. */
function parseFields(block: string, texts: TypedFields): { fields: Fields; repeated?: string } {
  const whole = parseYaml(block);
  const fields = new Map(Object.entries(whole ?? {}).map(([key, value]) => [lowerIfWord(key), value]));
  const seen = new Set<string>();
  let repeated: string | undefined;
  for (const [key, typed] of splitEntries(block)) {
    if (seen.has(key)) repeated = key;
    seen.add(key);
    const kind = Object.hasOwn(texts, key) ? texts[key] : undefined;
    const asTyped = kind === 'tree' ? typedTree(typed) : kind && typedValue(typed, kind);
    if (asTyped !== undefined) fields.set(key, asTyped);
    else if (!whole) {
      const alone = parseYaml(`value: ${typed.replace(/\n\t+/g, '\n  ')}`);
      fields.set(key, alone ? alone.value : (typedValue(typed, 'patterns') ?? typed.replace(/^.*/, '').trim()));
    }
  }
  return { fields: Object.fromEntries(fields), repeated };
}

function splitEntries(block: string): [key: string, typed: string][] {
  const entries: [string, string][] = [];
  const indent = /^[ \t]*(?=[^\s#])/m.exec(block)?.[0] ?? '';
  for (const indented of block.split('\n')) {
    const line = indented.startsWith(indent) ? indented.slice(indent.length) : indented;
    const [start, key] = KEY.exec(line) ?? [];
    const last = entries.at(-1);
    if (start && key) entries.push([lowerIfWord(key), line.slice(start.length)]);
    else if (last) last[1] += `\n${line}`;
  }
  return entries.slice(0, MAX_KEYS);
}

function parseYaml(block: string): Fields | undefined {
  try {
    // gray-matter takes quadratic time on a run of blank lines, and YAML has no no-break space.
    const yaml = block.replace(/\s+/g, (run) => run.slice(-200).replaceAll('\u00a0', ' '));
    // The fence is rebuilt without a language, and passing options keeps gray-matter from caching a failed parse.
    const { data } = matter()(`---\n${yaml}\n---\n`, { language: 'yaml' });
    return isRecord(data) && isSmall(data, 4 * block.length + 100) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** A few YAML aliases can stand for billions of values. */
function isSmall(root: unknown, limit: number): boolean {
  const values = [root];
  let size = 0;
  for (const value of values) {
    size += typeof value === 'string' ? value.length : 0;
    if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) values.push(inner);
    if (size + values.length > limit) return false;
  }
  return true;
}

function lowerIfWord(key: string): string {
  return /^([A-Z][a-z]+|[A-Z]+)$/.test(key) ? key.toLowerCase() : key;
}

/** A field as text. YAML reads an unquoted time as a date and `1.0` as a number. */
export function textField(value: unknown): string | undefined {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : renderValue(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
}

/** A field as a list of texts. A single value is a list of one. */
export function listField(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).flatMap((item) => textField(item) ?? []);
}
