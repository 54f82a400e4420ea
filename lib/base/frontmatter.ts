import type Matter from 'gray-matter';
import { isRecord } from './errors.ts';

export type Fields = Record<string, unknown>;

export interface Document {
  fields: Fields;
  body: string;
  /** Set when the front matter, or a part of it, could not be read. */
  problem?: string;
}

const BLOCK = /^\s*---[ \t]*([\w-]*)[ \t]*\n(?:([\s\S]*?)\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const KEY = /^([\w-]+)[ \t]*:(.*)$/s;
const MAX_BLOCK = 256 * 1024;
const MAX_VALUES = 20_000;

// Loaded on first use: hooks mostly answer from the cache, and gray-matter takes 15 ms to load.
const matter = (): typeof Matter => require('gray-matter');

/** The one front matter reader. It reads YAML as people type it, and never runs `---js`. */
export function parseDocument(text: string): Document {
  const match = BLOCK.exec(text);
  if (!match) return { fields: {}, body: text };
  const [whole, language = '', block = ''] = match;
  const body = text.slice(whole.length);
  if (!/^(ya?ml)?$/i.test(language)) return { fields: {}, body, problem: `"---${language}" front matter is ignored; write YAML` };
  if (block.length > MAX_BLOCK) return { fields: {}, body, problem: 'its front matter is over 256 KB and is ignored' };
  const fields = parseYaml(block) ?? parseKeyByKey(block);
  // Prose between two horizontal rules is not front matter.
  if (Object.keys(fields).length === 0 && /^\s*[^#\s]/m.test(block)) return { fields: {}, body: text };
  return { fields: Object.fromEntries(Object.entries(fields).map(([key, value]) => [lowerIfWord(key), value])), body };
}

export function renderDocument(fields: Fields, body: string): string {
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${renderValue(key)}: ${renderValue(value)}\n`);
  return `---\n${lines.join('')}---\n${body}`;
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
  const uuidOrTime = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)$/.test(value);
  if (word || uuidOrTime) return value;
  const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g, unicodeEscape);
}

function parseYaml(block: string): Fields | undefined {
  try {
    // The fence is rebuilt without a language, and passing options keeps gray-matter from caching a failed parse.
    const { data } = matter()(`---\n${block}\n---\n`, { language: 'yaml' });
    return isRecord(data) && isSmall(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** A few YAML aliases can stand for billions of values. */
function isSmall(root: unknown): boolean {
  const values = [root];
  for (const value of values) {
    if (typeof value === 'object' && value !== null) values.push(...Object.values(value));
    if (values.length > MAX_VALUES) return false;
  }
  return true;
}

/** Keeps every key that is valid alone, and takes the others as typed: an unquoted colon or `*` is common. */
function parseKeyByKey(block: string): Fields {
  const fields: Fields = {};
  const indent = /^[ \t]*(?=\S)/m.exec(block)?.[0] ?? '';
  const flush = indent ? block.replace(new RegExp(`^${indent}`, 'gm'), '') : block;
  for (const entry of flush.split(/\n(?=[\w-]+[ \t]*:)/).slice(0, 200)) {
    const [, key, rest = ''] = KEY.exec(entry.replace(/^(?:\s*#.*\n)*\s*/, '')) ?? [];
    if (key === undefined || key === '__proto__') continue;
    const parsed = parseYaml(`${key}: ${rest.replace(/\n\t+/g, '\n  ')}`);
    fields[key] = parsed ? parsed[key] : looseValue(rest.trim());
  }
  return fields;
}

function looseValue(text: string): string | string[] {
  if (/^\[.*\]$/s.test(text)) return splitList(text.slice(1, -1)).map(unquote);
  if (text.startsWith('- ')) return text.split('\n').map((item) => unquote(item.trim().replace(/^- /, '')));
  return unquote(text.replace(/\s*\n\s*/g, ' '));
}

/** Splits at commas that are outside quotes and braces. */
export function splitList(text: string): string[] {
  const items = text.match(/(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^,])+/g) ?? [];
  return items.map((item) => item.trim()).filter(Boolean);
}

function unquote(text: string): string {
  return /^(".*"|'.*'|“.*”)$/s.test(text) ? text.slice(1, -1) : text;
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
