import { basename, join, resolve } from 'node:path';
import { isExecutable } from '../base/child.ts';
import { stat } from '../base/files.ts';
import { expandHome } from '../base/homes.ts';
import { listProcesses, pathOfProcess, visibleSince } from '../base/processes.ts';
import type { Repository } from '../base/repository.ts';
import { HOUR } from '../base/units.ts';
import { peekGit, peekText } from './git.ts';

// While `git commit` waits for an editor or a hook it holds no lock, and it fails if the branch has moved by then.
// The other commands below likewise let go of the index between their steps.

export const RUNNING = 'a git command of yours is running';
const MAYBE_COMMITTING = 'a commit of yours may be waiting for its hooks or its message, which cannot be seen from here';

const MOVING = new Set('commit merge pull rebase checkout switch reset stash cherry-pick revert am'.split(' '));
const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg'];

export function userAtWork(repository: Repository): string | undefined {
  const processes = listProcesses();
  const isHere = (pid: number): boolean => {
    const cwd = pathOfProcess(pid, 'cwd');
    return cwd === repository.top || (cwd === undefined && process.platform !== 'linux');
  };
  if (processes?.some(({ pid, args }) => isMoving(args) && isHere(pid))) return RUNNING;
  const seesAll = processes !== undefined && visibleSince() <= changedAt(repository, 'index');
  return !seesAll && mayBeCommitting(repository) ? MAYBE_COMMITTING : undefined;
}

function isMoving([program = '', ...args]: string[]): boolean {
  if (basename(program) !== 'git') return false;
  const at = args.findIndex((word, index) => !word.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
  return MOVING.has(args[at] ?? '') && !/^stash (?:show|list)$/.test(`${args[at]} ${args[at + 1]}`);
}

const changedAt = ({ gitDir }: Repository, name: string): number => stat(join(gitDir, name))?.mtimeMs ?? 0;

/** Without a view of the processes, goes by what a waiting commit leaves on disk. */
function mayBeCommitting(repository: Repository): boolean {
  const asked = changedAt(repository, 'COMMIT_EDITMSG');
  const moved = Math.max(changedAt(repository, 'logs/HEAD'), changedAt(repository, 'reftable'));
  if (moved > 0 && asked > moved && Date.now() - asked < HOUR) return true;
  // Nothing is written before the first hook has passed, so staged changes are the only sign.
  return hasCommitHooks(repository) && peekGit(repository.top, ['diff-index', '--cached', '--quiet', 'HEAD', '--']).code === 1;
}

function hasCommitHooks({ top, commonDir }: Repository): boolean {
  const settings = peekText(top, ['config', '-z', '--get-regexp', '^(core\\.hookspath|hook\\..*\\.event)$'])
    .split('\0')
    .map((entry) => entry.split('\n'));
  // The last is clawlike's own.
  const chosen = settings.filter(([key]) => key === 'core.hookspath').at(-2)?.[1];
  const folder = chosen ? resolve(top, expandHome(chosen)) : join(commonDir, 'hooks');
  return COMMIT_HOOKS.some((hook) => isExecutable(join(folder, hook)) || settings.some(([, value]) => value === hook));
}
