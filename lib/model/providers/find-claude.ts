import { basename } from 'node:path';
import { findProgram, isExecutable } from '../../base/child.ts';
import { realPath } from '../../base/files.ts';

/** The user's Claude Code: the one on PATH, or else the one that is running this hook. */
export function findClaude(): string | undefined {
  const pid = Number(process.env.CLAUDE_PID);
  const running = [process.env.CLAUDE_CODE_EXECPATH, pid > 0 && realPath(`/proc/${pid}/exe`)];
  // A client that was started as `node cli.js` resolves to Node, and the native one can be named for its version.
  const isClaude = (path: unknown): path is string =>
    typeof path === 'string' && /^(claude|\d+\.\d+\.\d+)/.test(basename(path)) && isExecutable(path);
  return findProgram('claude') ?? running.find(isClaude);
}
