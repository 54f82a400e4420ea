import { basename, isAbsolute, join } from 'node:path';
import { findProgram, isExecutable } from '../../base/child.ts';
import { readState, writeState } from '../../base/files.ts';
import { cacheHome, userHome } from '../../base/homes.ts';
import { pathOfProcess } from '../../base/processes.ts';

interface Noted {
  pid: number;
  path?: string;
}

const noteFile = (): string => join(cacheHome(), 'claude.json');

/** A client that was started as `node cli.js` resolves to Node, and the native one can be named for its version. */
const isClaude = (path: unknown): path is string =>
  typeof path === 'string' && isAbsolute(path) && /^(claude|\d+\.\d+\.\d+)/.test(basename(path)) && isExecutable(path);

/** The user's Claude Code: the one on PATH, or else the one that runs or last ran a hook, or else one where its installers put it. */
export function findClaude(): string | undefined {
  return findProgram('claude') ?? running() ?? [readState<Noted>(noteFile())?.path, ...usualPlaces()].find(isClaude);
}

/** For a hook to call while the host still runs: the worker may outlive it. */
export function noteClaude(): void {
  const pid = Number(process.env.CLAUDE_PID);
  if (!(pid > 0 || process.env.CLAUDE_CODE_EXECPATH) || findProgram('claude')) return;
  const noted = readState<Noted>(noteFile());
  try {
    if (noted?.pid !== pid) writeState(noteFile(), { pid, path: running() ?? noted?.path } satisfies Noted);
  } catch {
    // The worker still has the usual places.
  }
}

function running(): string | undefined {
  const [named, pid] = [process.env.CLAUDE_CODE_EXECPATH, Number(process.env.CLAUDE_PID)];
  return isClaude(named) ? named : [pid > 0 && pathOfProcess(pid, 'exe')].find(isClaude);
}

/** The native installer's, the older local install's, and the prefix that npm's manual suggests. */
const usualPlaces = (): string[] =>
  ['.local/bin', '.claude/local', '.npm-global/bin'].map((folder) => join(userHome(), folder, 'claude'));
