import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, runChild } from '../../base/child.ts';
import { isInside, realPath, remove } from '../../base/files.ts';
import { configHome } from '../../base/homes.ts';
import { launcherPath } from '../../base/package.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import { hookScript } from './hook-script.ts';

// Committed wiring calls `clawlike` by name. For a copy that is not on PATH, such as a plugin's, it also looks at a link.

/** A copy inside the repository is that repository's code, which the agent can write and others must not come to run. */
export const isOutside = (top: string): boolean => !isInside(top, realPath(launcherPath()));

/** Says whether the wiring will find the command. */
export function linkCommand(top: string): boolean {
  const onPath = findProgram('clawlike');
  // Claude Code and npx lend their folders to one session or one command.
  if (onPath && !/\/(?:plugins\/cache|\.claude|node_modules\/\.bin)\//.test(onPath)) return true;
  if (!isOutside(top)) return false;
  const link = join(configHome(), 'bin/clawlike');
  mkdirSync(dirname(link), { recursive: true });
  remove(link);
  symlinkSync(launcherPath(), link);
  return true;
}

/** The copy of the package that answers a host's wiring, if any does. */
export async function findWiredCopy(host: HostId, folder: string): Promise<string | undefined> {
  const { stdout } = await runChild('/bin/sh', ['-c', hookScript(host, 'doctor')], { cwd: folder, timeoutMs: 20_000 });
  return stdout.startsWith('/') ? stdout.trimEnd() : undefined;
}
