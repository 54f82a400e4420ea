import { isAbsolute, join } from 'node:path';
import { isInside, realPath } from '../../base/files.ts';
import { expandHome } from '../../base/homes.ts';
import { readJsonFile } from '../../base/json-file.ts';
import type { OwnMemory } from '../../context/host-files.ts';
import { staysOutOfGit } from '../../git/visibility.ts';
import type { Project } from '../../project/project.ts';
import { claudeConfigFolder } from './environment.ts';
import { readHostSettings } from './settings.ts';
import { encodeFolder } from './transcript/files.ts';

// Claude Code's own memory: a folder with an index, of which the start is loaded, and topic files that are read on demand.

export const ownMemory: OwnMemory = { folder: autoMemoryFolder, isOn, index: 'MEMORY.md', loadedLines: 200, loadedBytes: 25_000 };

function isOn(project: Project): boolean {
  const { autoMemoryEnabled, env } = readHostSettings(project);
  const switchedOff = String(env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? process.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY);
  return autoMemoryEnabled && !/^(?:1|true|yes|on)$/i.test(switchedOff);
}

/** The folder, which need not exist. All worktrees of a repository share it. */
async function autoMemoryFolder(project: Project): Promise<string> {
  const local = join(project.workFolder, '.claude/settings.local.json');
  for (const file of [local, join(project.workFolder, '.claude/settings.json')]) {
    const folder = chosenFolder(file);
    // Settings that came with the clone must not choose where, outside it, files are read and written.
    if (folder && (isInside(project.boundary, folder) || (file === local && (await staysOutOfGit(local))))) return folder;
  }
  const usual = join(claudeConfigFolder(), 'projects', encodeFolder(project.repository?.mainTop ?? project.root), 'memory');
  return chosenFolder(join(claudeConfigFolder(), 'settings.json')) ?? realPath(usual);
}

function chosenFolder(settingsFile: string): string | undefined {
  try {
    const { autoMemoryDirectory } = readJsonFile(settingsFile);
    const path = typeof autoMemoryDirectory === 'string' ? expandHome(autoMemoryDirectory) : '';
    return isAbsolute(path) ? realPath(path) : undefined;
  } catch {
    // The host passes over settings that it cannot read.
    return undefined;
  }
}
