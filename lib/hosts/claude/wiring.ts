import * as z from 'zod/mini';
import { type ChildResult, runChild } from '../../base/child.ts';
import { stat } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { packageRoot } from '../../base/package.ts';
import { clip, oneLine, shellWord } from '../../base/text.ts';
import { findClaude } from '../../model/providers/find-claude.ts';
import type { Project } from '../../project/project.ts';
import type { Trace, Wiring } from '../setup.ts';
import { installedPlugins } from './plugins.ts';
import { readHostSettings } from './settings.ts';

const MARKETPLACE = 'clawlike-code';
export const PLUGIN = `clawlike-code@${MARKETPLACE}`;

const Marketplaces = z.array(z.object({ name: z.string(), source: z.string(), path: z.optional(z.string()) }));
const Plugins = z.array(z.object({ id: z.string(), scope: z.string(), enabled: z.boolean() }));

const HERE = ['--scope', 'local'];
const INSTALL = ['plugin', 'install', PLUGIN, ...HERE];
const ENABLE = ['plugin', 'enable', PLUGIN, ...HERE];

/** Switches the plugin on for this repository alone, with its subfolders and worktrees. */
export async function wireHost(root: string): Promise<Wiring> {
  const marketplaces = await listMarketplaces(root);
  const marketplace = marketplaces?.find(({ name }) => name === MARKETPLACE);
  // A user has one marketplace of a name, so adding ours would take the place of the one that brings their updates.
  if (marketplace ? marketplace.source !== 'directory' : isInPluginCache()) {
    const plugins = await list(root, ['plugin'], Plugins);
    if (plugins?.some(({ id, scope, enabled }) => id === PLUGIN && scope === 'user' && enabled)) {
      return { state: 'already', commands: [] };
    }
    return runAll(root, [INSTALL, ENABLE], /already enabled/i);
  }
  // `plugin install` copies the whole folder, though the host runs it in place. In a checkout with its test tools that is
  // 800 MB, so there the plugin is only enabled, which is enough for a host that lists its marketplaces.
  const spareCopy = marketplaces !== undefined && stat(`${packageRoot()}/test/node_modules`) !== undefined;
  const add = ['plugin', 'marketplace', 'add', packageRoot(), ...HERE];
  return runAll(root, spareCopy ? [add, ENABLE] : [add, INSTALL, ENABLE], /already enabled/i);
}

/** The marketplace stays: removing it, even with `--scope local`, takes the plugin from every other repository too. */
export function unwireHost(root: string): Promise<Wiring> {
  return runAll(root, [['plugin', 'disable', PLUGIN, ...HERE]], /already disabled|not (?:found|installed)/i);
}

export function listTraces(project: Project): Trace[] {
  const [setting, copy] = [readHostSettings(project).plugins.get(PLUGIN), installedPlugins(project).get(PLUGIN)];
  const remove = `claude plugin marketplace remove ${MARKETPLACE}`;
  return [
    ...(setting ? [{ path: setting.file, holds: "the plugin's entry among Claude Code's settings", remove }] : []),
    ...(copy && stat(copy) ? [{ path: copy, holds: "Claude Code's copy of the plugin, for all your repositories" }] : []),
  ];
}

/** Where the host gets the plugin from: a `directory` with its `path`, or a git source. */
export async function findMarketplace(root: string): Promise<z.infer<typeof Marketplaces>[number] | undefined> {
  return (await listMarketplaces(root))?.find(({ name }) => name === MARKETPLACE);
}

function listMarketplaces(root: string): Promise<z.infer<typeof Marketplaces> | undefined> {
  return list(root, ['plugin', 'marketplace'], Marketplaces);
}

/** Such a copy's path changes with every update, so it cannot serve as a marketplace. */
function isInPluginCache(): boolean {
  return /\/plugins\/cache\/[^/]+\/clawlike-code\//.test(packageRoot());
}

/** Nothing if the host cannot say. The commands that follow then report what is wrong with it. */
async function list<T>(cwd: string, subject: string[], schema: z.ZodMiniType<T[]>): Promise<T[] | undefined> {
  const claude = findClaude();
  if (!claude) return undefined;
  const { stdout } = await runClaude(claude, [...subject, 'list', '--json'], cwd);
  return schema.safeParse(parseJson(stdout)).data;
}

async function runAll(cwd: string, steps: string[][], harmless: RegExp): Promise<Wiring> {
  const commands = steps.map((args) => ['claude', ...args].map(shellWord).join(' '));
  const claude = findClaude();
  if (!claude) return { state: 'no-claude', commands };
  for (const [index, args] of steps.entries()) {
    const { code, stdout, stderr, timedOut } = await runClaude(claude, args, cwd);
    if (code === 0 || harmless.test(stderr + stdout)) continue;
    const error = timedOut ? 'it did not answer in two minutes' : clip(oneLine(stderr || stdout), 300);
    return { state: 'failed', commands: commands.slice(index), error };
  }
  return { state: 'done', commands: [] };
}

function runClaude(claude: string, args: string[], cwd: string): Promise<ChildResult> {
  return runChild(claude, args, { cwd, timeoutMs: 120_000 });
}
