import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { isInside, readState, realPath } from '../../base/files.ts';
import type { Project } from '../../project/project.ts';
import { claudeConfigFolder } from './environment.ts';

// The host's own records are read, since `claude plugin list` leaves out a plugin that is enabled but not installed.

const Installed = z.object({
  plugins: z.record(z.string(), z.array(z.object({ installPath: z.string(), projectPath: z.optional(z.string()) }))),
});
const Marketplace = z.object({ source: z.object({ source: z.literal('directory'), path: z.string() }) });
const Catalogue = z.object({ plugins: z.array(z.object({ name: z.string(), source: z.unknown() })) });

const pluginsHome = (): string => join(claudeConfigFolder(), 'plugins');

/** The folder of each installed plugin that reaches this project, by `plugin@marketplace`. */
export function installedPlugins({ workFolder, repository }: Project): Map<string, string> {
  const { plugins = {} } = Installed.safeParse(readState(join(pluginsHome(), 'installed_plugins.json'))).data ?? {};
  const isHere = (path: string | undefined): boolean =>
    path !== undefined && (isInside(realPath(path), workFolder) || realPath(path) === repository?.mainTop);
  return new Map(
    Object.entries(plugins).flatMap(([id, installs]): [string, string][] => {
      const install = installs.find(({ projectPath }) => isHere(projectPath)) ?? installs.find(({ projectPath }) => !projectPath);
      return install ? [[id, install.installPath]] : [];
    }),
  );
}

/** A plugin of a `directory` marketplace runs from that folder, not from its copy in the cache. */
export function folderInPlace(id: string): string | undefined {
  const [plugin, marketplace = ''] = id.split('@');
  const known = readState<Record<string, unknown>>(join(pluginsHome(), 'known_marketplaces.json'));
  const folder = Marketplace.safeParse(known?.[marketplace]).data?.source.path;
  if (folder === undefined) return undefined;
  const catalogue = Catalogue.safeParse(readState(join(folder, '.claude-plugin/marketplace.json'))).data;
  const source = catalogue?.plugins.find(({ name }) => name === plugin)?.source;
  return typeof source === 'string' ? resolve(folder, source) : undefined;
}

/** The host replaces whatever is there when it updates a plugin. */
export function isManagedByHost(path: string): boolean {
  return isInside(realPath(pluginsHome()), realPath(path));
}
