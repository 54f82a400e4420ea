import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { unique } from '../base/text.ts';
import { tryGit } from './git.ts';

export interface Comparison {
  path: string;
  before: string;
  /** The blob that it is now, or `undefined` for the regular file in the worktree. */
  after: string | undefined;
}

/**
 * For each comparison, the share of its lines that the file has lost, white space aside; 0 for a binary file.
 * Git compares many pairs of blobs only as two trees, so those are made outside the repository.
 */
export async function shareOfLinesLost({ top, commonDir }: Repository, comparisons: Comparison[]): Promise<number[]> {
  const scratch = comparisons.length > 0 && makeScratch();
  if (!scratch) return [];
  // Quoted, since a colon would part two folders.
  const env = { GIT_OBJECT_DIRECTORY: scratch, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(commonDir, 'objects')) };
  const ask = async (args: string[], input?: string): Promise<string> =>
    (await tryGit(top, args, { env, input })).stdout.toString('utf8');
  try {
    const edited = unique(comparisons.flatMap(({ path, after }) => (after ? [] : path)));
    const [hashes, attributes] = await Promise.all([
      edited.length > 0 ? ask(['hash-object', '-w', '--stdin-paths'], edited.map((path) => `./${path}\n`).join('')) : '',
      ask(['check-attr', '-z', '--stdin', 'diff'], comparisons.map(({ path }) => `${path}\0`).join('')),
    ]);
    const hashed = new Map(hashes.split('\n').map((blob, index) => [edited[index], blob]));
    const listing = (blobOf: (comparison: Comparison) => string): string =>
      comparisons.map((comparison, index) => `100644 blob ${blobOf(comparison)}\t${index}\n`).join('');
    const listings = [
      listing(({ before }) => before),
      listing(({ path, before, after }) => after ?? (hashed.get(path) || before)),
    ];
    const [before = '', after = ''] = (await ask(['mktree', '--batch', '--missing'], listings.join('\n'))).split('\n');
    const [changes, lengths] = await Promise.all([
      ask(['diff-tree', '--no-ext-diff', '--no-textconv', '--no-renames', '--numstat', '--ignore-all-space', before, after]),
      ask(['grep', '--count', '-e', '', before]),
    ]);
    const lost = new Map(Array.from(changes.matchAll(/^\d+\t(\d+)\t(\d+)$/gm), ([, lines, index]) => [Number(index), lines]));
    const had = new Map(Array.from(lengths.matchAll(/:(\d+):(\d+)$/gm), ([, index, lines]) => [Number(index), lines]));
    const diffable = attributes.split('\0');
    return comparisons.map((_, index) =>
      diffable[3 * index + 2] === 'unset' ? 0 : Number(lost.get(index)) / Number(had.get(index)) || 0,
    );
  } finally {
    remove(scratch);
  }
}

/** `status` has to work on a full disk, where it is needed most. */
function makeScratch(): string | undefined {
  try {
    return mkdtempSync(join(require('node:os').tmpdir(), 'clawlike-diff-'));
  } catch {
    return undefined;
  }
}
