import { join } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { recordOf } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { unique } from '../../base/text.ts';
import type { Project } from '../../project/project.ts';
import { claudeConfigFolder } from './environment.ts';

/** What Claude Code's own settings say about this project. */
export interface HostSettings {
  /** Each plugin that they name, with the file that has the last word on it. */
  plugins: Map<string, { enabled: boolean; file: string }>;
  /** The file that sets `disableAllHooks`. */
  hooksOffIn: string | undefined;
  autoMemoryEnabled: boolean;
  /** The variables that they set for the host. */
  env: Record<string, unknown>;
  problems: string[];
}

export function readHostSettings({ workFolder, repository }: Project): HostSettings {
  // `--scope local` writes to the main checkout, from any subfolder or worktree.
  const folders = unique([repository?.mainTop ?? workFolder, repository?.top ?? workFolder, workFolder]);
  const weakestFirst = [
    join(claudeConfigFolder(), 'settings.json'),
    join(workFolder, '.claude/settings.json'),
    ...folders.map((folder) => join(folder, '.claude/settings.local.json')),
  ];
  const settings: HostSettings = { plugins: new Map(), hooksOffIn: undefined, autoMemoryEnabled: true, env: {}, problems: [] };
  for (const file of weakestFirst) {
    try {
      const { enabledPlugins, disableAllHooks, autoMemoryEnabled, env } = readJsonFile(file);
      for (const [id, value] of Object.entries(recordOf(enabledPlugins)))
        settings.plugins.set(id, { enabled: Boolean(value), file });
      if (typeof disableAllHooks === 'boolean') settings.hooksOffIn = disableAllHooks ? file : undefined;
      if (typeof autoMemoryEnabled === 'boolean') settings.autoMemoryEnabled = autoMemoryEnabled;
      Object.assign(settings.env, recordOf(env));
    } catch (error) {
      settings.problems.push(messageOf(error));
    }
  }
  return settings;
}
