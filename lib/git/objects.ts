import { failure } from '../base/errors.ts';
import { git, peekGit, tryGit } from './git.ts';

/** The fields of `format`, an id and perhaps a size, for each name that has an object. */
export async function describeObjects(cwd: string, names: string[], format: string): Promise<(string[] | undefined)[]> {
  if (names.length === 0) return [];
  const output = await git(cwd, ['cat-file', `--batch-check=${format}`], { input: `${names.join('\n')}\n` });
  return output.split('\n', names.length).map((line) => (/^[\da-f]{40,64}(?: \d+)?$/.test(line) ? line.split(' ') : undefined));
}

/** The object id for each name, such as `HEAD`, `REF:PATH` or `:PATH` for the index; `undefined` where there is none. */
export async function resolveObjects(cwd: string, names: string[]): Promise<(string | undefined)[]> {
  return (await describeObjects(cwd, names, '%(objectname)')).map((fields) => fields?.[0]);
}

/** The content of each named blob, in one process. */
export async function readBlobs(cwd: string, names: string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const { code, stdout, stderr } = await tryGit(cwd, ['cat-file', '--batch'], { input: `${names.join('\n')}\n` });
  if (code !== 0) throw failure(`git cat-file: ${stderr.trim()}`, 'git');
  return parseBatch(stdout, names).map((object) => (object?.type === 'blob' ? object.content : undefined));
}

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

/** In a partial clone git stops at the first object that it would have to fetch, so put those that matter most first. */
export function peekObjects(cwd: string, names: string[]): (GitObject | undefined)[] {
  return names.length === 0 ? [] : parseBatch(peekGit(cwd, ['cat-file', '--batch'], `${names.join('\n')}\n`).stdout, names);
}

function parseBatch(output: Buffer, names: string[]): (GitObject | undefined)[] {
  let position = 0;
  return names.map(() => {
    const lineEnd = output.indexOf('\n', position);
    if (lineEnd === -1) return undefined;
    const [, id, type = '', size = -1] = /^([\da-f]+) (\w+) (\d+)$/.exec(output.toString('utf8', position, lineEnd)) ?? [];
    position = lineEnd + Number(size) + 2;
    return id ? { id, type, content: output.subarray(lineEnd + 1, position - 1) } : undefined;
  });
}

/** The blob id of each regular file directly in a tree, by name. */
export function filesOf(tree: GitObject | undefined): Map<string, string> {
  const files = new Map<string, string>();
  if (tree?.type !== 'tree') return files;
  // An entry is "MODE NAME", a zero byte, and the id in binary. Slicing two strings is quicker than decoding each piece.
  const [raw, hex] = [tree.content.toString('latin1'), tree.content.toString('hex')];
  for (let start = 0; start < raw.length; ) {
    const idStart = raw.indexOf('\0', start) + 1;
    const [name, end] = [raw.slice(start + '100644 '.length, idStart - 1), idStart + tree.id.length / 2];
    const decoded = /[\x80-\xff]/.test(name) ? Buffer.from(name, 'latin1').toString('utf8') : name;
    if (raw.startsWith('100', start)) files.set(decoded, hex.slice(2 * idStart, 2 * end));
    start = end;
  }
  return files;
}

/** Stores each text as a blob, in one process, and returns their ids. */
export async function writeBlobs(cwd: string, texts: string[]): Promise<string[]> {
  if (texts.length === 0) return [];
  const script = texts.map((text) => `blob\nmark :1\ndata ${Buffer.byteLength(text)}\n${text}\nget-mark :1\n`);
  return (await git(cwd, ['fast-import', '--quiet', '--done'], { input: `${script.join('')}done\n` })).split('\n', texts.length);
}

/** Every regular file under a tree, by path, with its object id, or with `''` if it is larger than `maxBytes`. */
export async function listTree(cwd: string, tree: string, maxBytes?: number): Promise<Map<string, string>> {
  const output = await git(cwd, ['ls-tree', '-r', '-z', '--full-tree', ...(maxBytes ? ['--long'] : []), tree]);
  const files = new Map<string, string>();
  for (const [, id = '', size, path = ''] of output.matchAll(/(?<=^|\0)100\d{3} blob (\w+)(?: +(\d+))?\t([^\0]+)/g)) {
    files.set(path, maxBytes && Number(size) > maxBytes ? '' : id);
  }
  return files;
}

/** What git would call a blob of this content, in a repository whose ids are as long as `like`. */
export function blobId(content: Buffer, like: string): string {
  const { createHash }: typeof import('node:crypto') = require('node:crypto');
  return createHash(like.length === 40 ? 'sha1' : 'sha256')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex');
}

export const isBlobOf = (id: string | undefined, content: Buffer): boolean => id !== undefined && blobId(content, id) === id;

/** A path as fast-import reads one. */
export const quotedPath = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
