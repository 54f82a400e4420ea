import { timestamp } from '../base/text.ts';
import { peekGit, peekText, tryGit } from './git.ts';

export interface Commit {
  id: string;
  at: string;
  author: string;
  subject: string;
  body: string;
  /** A blob id is `undefined` on the side where the file does not exist. Paths are from the top. */
  changes: { path: string; before: string | undefined; after: string | undefined }[];
}

const LOG = [
  ...['log', '--root', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-relative', '--no-follow'],
  '--format=%x00%x00%H%n%at%n%aN%n%s%n%b',
];

/** Commits with the files that they change, newest first. None in a repository with no commit yet. */
export async function readCommits(cwd: string, args: string[]): Promise<Commit[]> {
  return parseCommits((await tryGit(cwd, [...LOG, ...args])).stdout);
}

export const peekCommits = (cwd: string, args: string[]): Commit[] => parseCommits(peekGit(cwd, [...LOG, ...args]).stdout);

function parseCommits(output: Buffer): Commit[] {
  return output
    .toString('utf8')
    .split(/\0\0(?=[\da-f]{40,64}\n)/)
    .slice(1)
    .map((entry) => {
      const [message = '', ...fields] = entry.split('\0');
      const [id = '', seconds, author = '', subject = '', ...body] = message.split('\n');
      const changes = parseChanges(fields);
      return { id, at: timestamp(Number(seconds) * 1000), author, subject, body: body.join('\n').trim(), changes };
    });
}

function parseChanges(fields: string[]): Commit['changes'] {
  return fields.flatMap((field, index) => {
    const [, before, after] = /^\n?:\d+ \d+ (\w+) (\w+) \w+$/.exec(field) ?? [];
    return before && after ? { path: fields[index + 1] ?? '', before: existing(before), after: existing(after) } : [];
  });
}

/** What differs under these paths between two commits. */
export function peekChanges(cwd: string, from: string, to: string, paths: string[]): Commit['changes'] {
  return parseChanges(peekText(cwd, ['diff-tree', '-r', '-z', '--no-renames', from, to, '--', ...paths]).split('\0'));
}

/** A commit counts as its own ancestor. */
export async function isAncestor(cwd: string, older: string, newer: string): Promise<boolean> {
  return older === newer || (await tryGit(cwd, ['merge-base', '--is-ancestor', older, newer])).code === 0;
}

export function trailerOf({ body }: Commit, name: string): string | undefined {
  return body
    .split('\n')
    .findLast((line) => line.startsWith(`${name}: `))
    ?.slice(name.length + 2);
}

/** A commit that a reflog names, with when and how a branch came to it. */
export interface Move {
  commit: string;
  seconds: number;
  /** Such as `commit (amend): Fix it` or `pull: Fast-forward`. */
  how: string;
}

/** The latest moves of this worktree's HEAD and of every branch, newest first. */
export function peekMoves(cwd: string, limit: number): Move[] {
  const args = ['log', '--walk-reflogs', `--max-count=${limit}`, '--date=unix', '--format=%H %gd %gs', '--ignore-missing'];
  const output = peekText(cwd, [...args, 'HEAD', '--branches', '--']);
  return Array.from(output.matchAll(/^(\w+) \S+@\{(\d+)\} (.*)$/gm), ([, commit = '', seconds, how = '']) => ({
    commit,
    seconds: Number(seconds),
    how,
  }));
}

const existing = (blob: string): string | undefined => (/^0+$/.test(blob) ? undefined : blob);
