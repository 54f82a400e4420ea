import { join } from 'node:path';
import { isInside, realPath, stat } from '../base/files.ts';
import { findRepository, type Repository } from '../base/repository.ts';
import { peekText } from '../git/git.ts';
import { peekTips } from '../git/tips.ts';
import { matchesWildcard } from '../lessons/patterns.ts';
import { type Call, type Disk, folderOf, writesOf } from './call.ts';
import { absolutePath } from './globs.ts';
import { type Progress, TICKS_A_SECOND, timeOf } from './progress.ts';
import { type Arguments, operandWords, readArguments } from './shell/arguments.ts';
import { gitArguments } from './shell/git-steps.ts';
import type { Step } from './shell/read-shell.ts';

// What guards' conditions ask of git. Paths are absolute.

const answers = new WeakMap<object, string[] | undefined>();

function listed({ top }: Repository, args: string[], input?: string): string[] {
  return peekText(top, args, { input }).split('\0').filter(Boolean);
}

const changedIn = (repository: Repository, ...args: string[]): string[] =>
  listed(repository, ['diff', '--name-only', '--no-renames', '--no-ext-diff', '-z', ...args, '--']).map((path) =>
    join(repository.top, path),
  );

function uncommitted(repository: Repository): { path: string; isStaged: boolean; isTracked: boolean }[] {
  return listed(repository, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules']).map(
    (line) => ({
      path: join(repository.top, line.slice(3)),
      isStaged: /^[^ ?]/.test(line),
      isTracked: !line.startsWith('?'),
    }),
  );
}

/** The files that a commit would hold, or that a push or a pull request brings to the default branch. */
export function takenBy(step: Step, call: Call, disk: Disk): string[] | undefined {
  if (!answers.has(step)) {
    const repository = findRepository(realPath(folderOf(step, call)));
    const args = readArguments(step.words);
    const isSent = gitArguments(step, 'push') || (args.name === 'gh' && operandWords(args)[0] === 'pr');
    answers.set(
      step,
      repository &&
        (gitArguments(step, 'commit')
          ? committedBy(step, call, disk, repository)
          : isSent
            ? sentBy(call, repository)
            : undefined),
    );
  }
  return answers.get(step);
}

function committedBy(step: Step, call: Call, disk: Disk, repository: Repository): string[] {
  const commit = readArguments(step.words);
  const adds = call.shell.steps.filter((other) => other.moment < step.moment && gitArguments(other, 'add', 'rm', 'mv'));
  const amended = commit.options.has('--amend') ? changedIn(repository, 'HEAD^', 'HEAD') : [];
  if (adds.length === 0 && !commit.options.has('--all') && commit.operands.length === 1)
    return [...amended, ...changedIn(repository, '--cached')];

  const names = (other: Step, args: Arguments, path: string): boolean =>
    operandWords(args)
      .slice(1)
      .some((word) => {
        const named = realPath(absolutePath(word, folderOf(other, call)));
        return other.unknown.includes(word) || word.startsWith(':') || isInside(named, path) || matchesWildcard(named, path);
      });
  const isAdded = (path: string, isTracked: boolean): boolean =>
    adds.some((add) => {
      const args = readArguments(add.words);
      return (isTracked || !args.options.has('--update')) && (args.operands.length === 1 || names(add, args, path));
    });
  const written = writesOf(call, disk)
    .filter((write) => (write.step?.moment ?? 0) < step.moment)
    .map(({ path }) => ({ path: realPath(path), isStaged: false, isTracked: disk.kindOf(path) === 'file' }));
  const taken = [...uncommitted(repository), ...written].filter(({ path, isStaged, isTracked }) =>
    commit.operands.length > 1
      ? names(step, commit, path)
      : isStaged || (isTracked && commit.options.has('--all')) || isAdded(path, isTracked),
  );
  return [...amended, ...taken.map(({ path }) => path)];
}

function sentBy({ shell }: Call, repository: Repository): string[] | undefined {
  const base = peekTips(repository).main?.remote?.commit;
  const sent = base ? changedIn(repository, `${base}...HEAD`) : [];
  const commits = shell.steps.some((step) => gitArguments(step, 'commit'));
  const all = [...sent, ...(commits ? uncommitted(repository).map(({ path }) => path) : [])];
  return all.length > 0 ? all : undefined;
}

export function changedDuringTurn(repository: Repository, progress: Progress): string[] {
  const start = timeOf(progress, 'prompted');
  const isNew = (path: string): boolean =>
    (stat(path)?.mtimeMs ?? Number.POSITIVE_INFINITY) >= (start / TICKS_A_SECOND) * 1000 - 1000;
  const committed = timeOf(progress, 'committed') > start ? changedIn(repository, 'HEAD^', 'HEAD') : [];
  return [
    ...uncommitted(repository)
      .map(({ path }) => path)
      .filter(isNew),
    ...committed,
  ];
}

export function ignoredAmong(repository: Repository, paths: string[]): string[] {
  const own = paths.filter((path) => isInside(repository.top, realPath(path)));
  // check-ignore refuses the setting that makes paths literal, and takes them literally anyway.
  const input = own.map((path) => `${realPath(path)}\0`).join('');
  const ignored = listed(repository, ['--no-literal-pathspecs', 'check-ignore', '-z', '--stdin'], input);
  return own.filter((path) => ignored.includes(realPath(path)));
}
