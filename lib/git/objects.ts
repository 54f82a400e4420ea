import { pastTotal } from '../base/group.ts';
import { findRepository } from '../base/repository.ts';
import { unique } from '../base/text.ts';
import { git, outputOf, peekGit, peekText, tryGit } from './git.ts';
import { hasRef } from './ref-files.ts';

/** No ref can have this name. */
const NO_SUCH_NAME = 'refs/.none';

/** Where a ref is missing git takes a tag of that name, such as `refs/tags/refs/clawlike/lessons`, which any fetch can bring. */
function batchOf(cwd: string, names: string[]): string {
  const refOf = (name: string): string | undefined => /^refs\/[^:~^]+/.exec(name)?.[0];
  const refs = unique(names.flatMap((name) => refOf(name) ?? []));
  const repository = refs.length > 0 ? findRepository(cwd) : undefined;
  const missing = new Set<string | undefined>(refs.filter((ref) => repository && !hasRef(repository, ref)));
  // A line break in a path would put every later answer out of step.
  return names.map((name) => `${missing.has(refOf(name)) || name.includes('\n') ? NO_SUCH_NAME : name}\n`).join('');
}

/** The fields of `format`, an id and perhaps a size, for each name that has an object. */
export async function describeObjects(cwd: string, names: string[], format: string): Promise<(string[] | undefined)[]> {
  if (names.length === 0) return [];
  const output = await git(cwd, ['cat-file', `--batch-check=${format}`], { input: batchOf(cwd, names) });
  return output.split('\n', names.length).map((line) => (/^[\da-f]{40,64}(?: \d+)?$/.test(line) ? line.split(' ') : undefined));
}

/** The object id for each name, such as `HEAD`, `REF:PATH` or `:PATH` for the index; `undefined` where there is none. */
export async function resolveObjects(cwd: string, names: string[]): Promise<(string | undefined)[]> {
  return (await describeObjects(cwd, names, '%(objectname)')).map((fields) => fields?.[0]);
}

/** The content of each named blob, in one process. */
export async function readBlobs(cwd: string, names: string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const output = outputOf('cat-file', await tryGit(cwd, ['cat-file', '--batch'], { input: batchOf(cwd, names) }));
  return parseBatch(output, names).map((object) => (object?.type === 'blob' ? object.content : undefined));
}

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

/** In a partial clone git stops at the first object that it would have to fetch, so put those that matter most first. */
export function peekObjects(cwd: string, names: string[]): (GitObject | undefined)[] {
  if (names.length === 0) return [];
  return parseBatch(peekGit(cwd, ['cat-file', '--batch'], { input: batchOf(cwd, names) }).stdout, names);
}

/** The content of those blobs that are no larger than `most`, the smallest first up to `total`. A remote chooses their size. */
export function peekBlobs(cwd: string, names: string[], most: number, total: number): Map<string, Buffer> {
  if (names.length === 0) return new Map();
  const sizes = peekText(cwd, ['cat-file', '--batch-check=%(objecttype) %(objectsize)'], { input: batchOf(cwd, names) }).split(
    '\n',
  );
  const small = names
    .map((name, index) => ({ name, size: Number(/^blob (\d+)$/.exec(sizes[index] ?? '')?.[1]) }))
    .filter(({ size }) => size <= most);
  const skipped = new Set(pastTotal(small, ({ size }) => size, total));
  const wanted = small.flatMap((blob) => (skipped.has(blob) ? [] : blob.name));
  return new Map(
    peekObjects(cwd, wanted).flatMap((object, index) => (object ? [[wanted[index] as string, object.content]] : [])),
  );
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

/** The full path of each file under `folder` that is in the index. */
export function listTracked(top: string, folder: string): string[] {
  const paths = String(outputOf('ls-files', peekGit(top, ['ls-files', '-z', '--', folder]))).split('\0');
  return paths.slice(0, -1).map((path) => `${top}/${path}`);
}
