import { runChild } from '../base/child.ts';
import { packageRoot } from '../base/project.ts';
import { clip, oneLine, shellWord } from '../base/text.ts';
import { findClaude } from './executable.ts';

const MARKETPLACE = 'clawlike-code';
export const PLUGIN = `clawlike-code@${MARKETPLACE}`;

export interface Wiring {
  state: 'done' | 'already' | 'no-claude' | 'failed';
  /** What is left for the user to run. */
  commands: string[];
  error?: string;
}

/** Installs the plugin for this repository alone. */
export async function wireHost(root: string): Promise<Wiring> {
  // A copy in the host's plugin cache was installed from a marketplace, and its path changes with every update.
  if (/\/plugins\/cache\/[^/]+\/clawlike-code\//.test(packageRoot())) return { state: 'already', commands: [] };
  return runAll(root, [
    ['plugin', 'marketplace', 'add', packageRoot(), '--scope', 'local'],
    ['plugin', 'install', PLUGIN, '--scope', 'local'],
  ]);
}

export function unwireHost(root: string): Promise<Wiring> {
  const steps = [
    ['plugin', 'uninstall', PLUGIN, '--scope', 'local'],
    ['plugin', 'marketplace', 'remove', MARKETPLACE, '--scope', 'local'],
  ];
  return runAll(root, steps, /not (?:found|installed|declared)/i);
}

async function runAll(cwd: string, steps: string[][], harmless?: RegExp): Promise<Wiring> {
  const commands = steps.map((args) => ['claude', ...args].map(shellWord).join(' '));
  const claude = findClaude();
  if (!claude) return { state: 'no-claude', commands };
  for (const [index, args] of steps.entries()) {
    const { code, stdout, stderr, timedOut } = await runChild(claude, args, { cwd, timeoutMs: 120_000 });
    if (code === 0 || harmless?.test(stderr + stdout)) continue;
    const error = timedOut ? 'it did not answer in two minutes' : clip(oneLine(stderr || stdout), 300);
    return { state: 'failed', commands: commands.slice(index), error };
  }
  return { state: 'done', commands: [] };
}
