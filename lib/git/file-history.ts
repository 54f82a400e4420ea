import { relative } from 'node:path';
import { stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { askGit } from './git.ts';

export type FileChange = { kind: 'deleted' } | { kind: 'renamed'; to: string } | { kind: 'rewritten' };

/** A moment on this branch: the last commit of `file` if it is committed as it stands, and otherwise `time`. */
export interface Since {
  file: string | undefined;
  time: number;
  /** Whether a commit in the same second came before. */
  inclusive: boolean;
}

/** The share of its lines that a file must have lost. */
const REWRITTEN = 0.5;
const PLAIN_DIFF = ['diff', '--no-ext-diff', '--no-textconv'];

/** What has become of a file in the worktree since a moment, if it is more than an ordinary edit. */
export async function findChange({ top }: Repository, file: string, since: Since): Promise<FileChange | undefined> {
  const path = relative(top, file);
  const history =
    (await askGit(top, ['log', '--format=%H %ct', '--max-count=500', '--', path]))?.split('\n').map((line) => line.split(' ')) ??
    [];
  const [last = ''] = history[0] ?? [];
  if (last === '' || stat(file)?.isDirectory()) return undefined;
  if (!stat(file)) {
    const to = (await findRename(top, path, ['--cached'])) ?? (await findRename(top, path, [`${last}^`, last]));
    return to ? { kind: 'renamed', to } : { kind: 'deleted' };
  }
  const isBefore = ([, seconds]: string[]): boolean => Number(seconds) < Math.floor(since.time / 1000) + Number(since.inclusive);
  const base = (await commitBeside(top, path, since.file)) ?? (history.find(isBefore) ?? history.at(-1))?.[0] ?? last;
  const [counts, lines] = await Promise.all([
    askGit(top, [...PLAIN_DIFF, '--numstat', '--ignore-all-space', base, '--', path]),
    askGit(top, ['grep', '--count', '-h', '-e', '', base, '--', path]),
  ]);
  return Number(counts?.split('\t')[1]) > REWRITTEN * Number(lines) ? { kind: 'rewritten' } : undefined;
}

/** The commit that held `path` when `other` was last committed. */
async function commitBeside(top: string, path: string, other: string | undefined): Promise<string | undefined> {
  if (!other || (await askGit(top, ['status', '--porcelain', '--', other]))) return undefined;
  const commit = await askGit(top, ['rev-list', '--max-count=1', 'HEAD', '--', other]);
  return commit && askGit(top, ['rev-list', '--max-count=1', commit, '--', path]);
}

async function findRename(top: string, path: string, range: string[]): Promise<string | undefined> {
  const fields =
    (await askGit(top, [...PLAIN_DIFF, '--find-renames', '--diff-filter=R', '--name-status', '-z', ...range]))?.split('\0') ?? [];
  const place = fields.findIndex((field, index) => index % 3 === 1 && field === path);
  return place === -1 ? undefined : fields[place + 1];
}
