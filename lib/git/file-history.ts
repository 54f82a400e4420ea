import { relative } from 'node:path';
import { isInside, realPath, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { unique } from '../base/text.ts';
import { tryGit } from './git.ts';
import { type Comparison, shareOfLinesLost } from './lost-lines.ts';
import { readPathHistory, type Version } from './path-history.ts';

export type FileChange = { kind: 'deleted' } | { kind: 'renamed'; to: string } | { kind: 'rewritten' };

/** A moment on this branch: the last commit of `file` if it is here and committed as it stands, and otherwise `time`. */
export interface Since {
  file: string | undefined;
  time: number;
  /** Whether a commit in the same second came before. */
  inclusive: boolean;
}

export interface Question {
  file: string;
  since: Since;
}

/** The share of its lines that a file must have lost. */
const REWRITTEN = 0.5;
/** `git status` takes paths only as arguments. Past this many, it is asked about the whole worktree. */
const MAX_ARGUMENTS = 500;
const RENAMES = ['--no-ext-diff', '--no-textconv', '--find-renames', '--diff-filter=R', '--name-status', '-z'];

/** What has become of each file in the worktree since a moment, if it is more than an ordinary edit. At most 9 git processes. */
export async function findChanges(repository: Repository, questions: Question[]): Promise<(FileChange | undefined)[]> {
  const { top } = repository;
  const pathOf = (file: string | undefined): string[] =>
    file && isInside(top, file) && !/[\0\n]/.test(file) && !stat(file)?.isDirectory() ? [relative(top, file)] : [];
  const asked = questions.map(({ file, since }) => ({
    file,
    since,
    path: pathOf(file)[0],
    beside: since.file && stat(since.file) ? pathOf(since.file)[0] : undefined,
  }));
  const paths = unique(asked.flatMap(({ path, beside }) => (path ? [path, beside ?? path] : [])));
  if (paths.length === 0) return [];
  const [history, edited] = await Promise.all([readPathHistory(top, paths), listEdited(top, paths)]);

  const changes: (FileChange | undefined)[] = [];
  const gone: { index: number; path: string; commit: string }[] = [];
  const compared: (Comparison & { index: number })[] = [];
  for (const [index, { file, since, path, beside }] of asked.entries()) {
    if (!path) continue;
    const versions = history.versionsOf(path);
    const [last] = versions;
    if (!stat(file)) {
      if (last) gone.push({ index, path, commit: last.commit });
      else if (history.hadFolder(path)) changes[index] = { kind: 'deleted' };
      continue;
    }
    const [moment] = beside && !edited.has(beside) ? history.versionsOf(beside) : [];
    const base = (moment?.blob ? history.versionsOf(path, moment.commit)[0] : undefined) ?? versionAt(versions, since);
    const after = edited.has(path) ? undefined : last?.blob;
    if (!base?.blob || !base.isFile || base.blob === after) continue;
    // What a symlink leads to is not read.
    if (realPath(file) !== file || !stat(file)?.isFile()) changes[index] = { kind: 'rewritten' };
    else compared.push({ index, path, before: base.blob, after });
  }

  const [renames, shares] = await Promise.all([
    findRenames(top, unique(gone.map(({ commit }) => commit))),
    shareOfLinesLost(repository, compared),
  ]);
  for (const { index, path, commit } of gone) {
    const to = renames.get(` ${path}`) ?? renames.get(`${commit} ${path}`);
    changes[index] = to ? { kind: 'renamed', to } : { kind: 'deleted' };
  }
  for (const [place, { index }] of compared.entries())
    if ((shares[place] ?? 0) > REWRITTEN) changes[index] = { kind: 'rewritten' };
  return changes;
}

/** The last version before that time, or else the first. */
function versionAt(versions: Version[], { time, inclusive }: Since): Version | undefined {
  return versions.find(({ seconds }) => seconds < Math.floor(time / 1000) + Number(inclusive)) ?? versions.at(-1);
}

async function listEdited(top: string, paths: string[]): Promise<Set<string>> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules'];
  const { stdout } = await tryGit(top, ['status', ...flags, '--', ...(paths.length > MAX_ARGUMENTS ? [] : paths)]);
  const lines = stdout.toString('utf8').split('\0');
  return new Set(lines.map((line) => line.slice(3)));
}

/** Each new name by `COMMIT OLD-NAME`, with no commit for what is staged. */
async function findRenames(top: string, commits: string[]): Promise<Map<string, string>> {
  const renames = new Map<string, string>();
  if (commits.length === 0) return renames;
  const outputs = await Promise.all([
    tryGit(top, ['diff', ...RENAMES, '--cached']),
    tryGit(top, ['diff-tree', ...RENAMES, '-r', '-m', '--stdin'], { input: `${commits.join('\n')}\n` }),
  ]);
  for (const { stdout } of outputs) {
    const fields = stdout.toString('utf8').split('\0').values();
    let commit = '';
    for (const field of fields) {
      if (field.startsWith('R')) renames.set(`${commit} ${fields.next().value}`, fields.next().value ?? '');
      else commit = field;
    }
  }
  return renames;
}
