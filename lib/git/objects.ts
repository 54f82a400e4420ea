import { failure } from '../base/errors.ts';
import { git, tryGit } from './git.ts';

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
  let position = 0;
  return names.map(() => {
    const lineEnd = stdout.indexOf('\n', position);
    const header = /^[\da-f]+ (\w+) (\d+)$/.exec(stdout.toString('utf8', position, lineEnd));
    const size = Number(header?.[2] ?? -1);
    position = lineEnd + size + 2;
    return header?.[1] === 'blob' ? stdout.subarray(lineEnd + 1, lineEnd + 1 + size) : undefined;
  });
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

/** Whether `id` is what git would call a blob of this content. The id's length tells the hash. */
export function isBlobOf(id: string | undefined, content: Buffer): boolean {
  if (id === undefined) return false;
  const { createHash }: typeof import('node:crypto') = require('node:crypto');
  return (
    createHash(id.length === 40 ? 'sha1' : 'sha256')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex') === id
  );
}
