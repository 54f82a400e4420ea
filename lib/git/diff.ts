import { usageError } from '../base/errors.ts';
import { clip, oneLine } from '../base/text.ts';
import { outputOf, peekGit, peekText } from './git.ts';

export interface FileDiff {
  /** From the top of the repository. */
  path: string;
  status: 'added' | 'removed' | 'changed';
  added: { line: number; text: string }[];
  removed: string[];
}

export interface Changes {
  /** The commit that they are made on, unless there is none yet. */
  base: string | undefined;
  files: FileDiff[];
  commits: { id: string; message: string }[];
}

/** A repository's own attributes and drivers could otherwise hide a file's lines. */
const PLAIN = [
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--text',
  '--no-relative',
  '--find-renames',
  '--ignore-submodules=dirty',
];
const MAX_COMMITS = 5_000;
const DEADLINE_MS = 120_000;

const run = (top: string, args: string[], env?: NodeJS.Dict<string>): string =>
  outputOf(args[0], peekGit(top, args, { env, timeoutMs: DEADLINE_MS })).toString('utf8');

const commitOf = (top: string, name: string): string | undefined =>
  peekText(top, ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`]).trim() || undefined;

/** `indexFile` is the one that git names to a pre-commit hook, which for `commit -a` is not the usual one. */
export function stagedChanges(top: string, indexFile: string | undefined): Changes {
  const diff = (args: string[]): string => run(top, ['diff', '--cached', ...args], { GIT_INDEX_FILE: indexFile });
  const [base, merged] = [commitOf(top, 'HEAD'), commitOf(top, 'MERGE_HEAD')];
  const files = readFiles(diff);
  // What a merge merely brings in is not this commit's doing.
  const own = merged && new Set(diff(['--name-only', '--no-renames', '-z', merged]).split('\0'));
  return { base, files: own ? files.filter(({ path }) => own.has(path)) : files, commits: [] };
}

/** `A..B` and `A...B` as `git diff` takes them, or one commit against the working tree. */
export function changesIn(top: string, range: string): Changes {
  const [, left = range, dots, right] = /^(.*?)(\.{2,3})(.*)$/s.exec(range) ?? [];
  const [base, tip] = [left || 'HEAD', right || 'HEAD'].map((name) => {
    const commit = commitOf(top, name);
    if (commit) return commit;
    throw usageError(
      `"${clip(oneLine(name), 80)}" is no commit here. Give a range such as origin/main...HEAD. A shallow clone must fetch it first.`,
    );
  }) as [string, string];
  if (dots === '...' && peekGit(top, ['merge-base', base, tip]).code !== 0)
    throw usageError(
      `The ends of ${clip(oneLine(range), 80)} have no common commit here. In a shallow clone, fetch the history first (fetch-depth: 0).`,
    );
  const log = run(top, ['log', '--no-merges', `--max-count=${MAX_COMMITS}`, '-z', '--format=%H %B', `${base}..${tip}`, '--']);
  return {
    base,
    files: readFiles((args) => run(top, ['diff', ...args, dots ? `${base}${dots}${tip}` : base, '--'])),
    commits: Array.from(log.matchAll(/(\w+) ([^\0]*)\0?/g), ([, id = '', message = '']) => ({ id, message: message.trim() })),
  };
}

function readFiles(diff: (args: string[]) => string): FileDiff[] {
  const output = diff([...PLAIN, '--raw', '-z', '--patch', '--unified=0', '--inter-hunk-context=0', '--submodule=short']);
  const files: FileDiff[] = [];
  const patched: FileDiff[] = [];
  const entry = /:[^\0]* ([A-Z])\d*\0([^\0]*)\0/y;
  let end = 0;
  for (let found = entry.exec(output); found; found = entry.exec(output)) {
    const [, letter, first = ''] = found;
    const hasTwo = letter === 'R' || letter === 'C';
    end = hasTwo ? output.indexOf('\0', entry.lastIndex) + 1 : entry.lastIndex;
    const status = letter === 'A' || hasTwo ? 'added' : letter === 'D' ? 'removed' : 'changed';
    const file: FileDiff = { path: hasTwo ? output.slice(entry.lastIndex, end - 1) : first, status, added: [], removed: [] };
    entry.lastIndex = end;
    files.push(file, ...(letter === 'R' ? [{ path: first, status: 'removed' as const, added: [], removed: [] }] : []));
    // The patches come in the same order. A file that became a link has two, and one in conflict none.
    patched.push(...(letter === 'T' ? [file, file] : letter === 'U' ? [] : [file]));
  }
  for (const [index, patch] of output
    .slice(end)
    .split(/(?:^\0?|\n)diff --git /)
    .slice(1)
    .entries()) {
    const file = patched[index];
    if (file && !patch.includes('\0')) readHunks(patch, file);
  }
  return files;
}

function readHunks(patch: string, { added, removed }: FileDiff): void {
  let line: number | undefined;
  for (const text of patch.split('\n')) {
    if (text.startsWith('@@')) line = Number(/\+(\d+)/.exec(text)?.[1]);
    else if (line !== undefined && text.startsWith('+')) added.push({ line: line++, text: text.slice(1) });
    else if (line !== undefined && text.startsWith('-')) removed.push(text.slice(1));
  }
}
