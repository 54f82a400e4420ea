import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { isInside, realPath } from '../../base/files.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { staysOutOfGit } from '../../git/visibility.ts';
import type { Project } from '../../project/project.ts';
import { claudeConfigFolder, encodeFolder } from './transcript/files.ts';

// Claude Code's own memory: a folder with an index, of which the start is loaded, and topic files that are read on demand.

export const MEMORY_INDEX = 'MEMORY.md';
export const LOADED_LINES = 200;
export const LOADED_BYTES = 25_000;

export const expandHome = (path: string): string => path.replace(/^~(?=\/)/, () => process.env.HOME || homedir());

/** The folder, which need not exist. All worktrees of a repository share it. */
export async function autoMemoryFolder(project: Project): Promise<string> {
  const local = join(project.workFolder, '.claude/settings.local.json');
  for (const file of [local, join(project.workFolder, '.claude/settings.json')]) {
    const folder = chosenFolder(file);
    // Settings that came with the clone must not choose where, outside it, files are read and written.
    if (folder && (isInside(project.boundary, folder) || (file === local && (await staysOutOfGit(local))))) return folder;
  }
  const usual = join(claudeConfigFolder(), 'projects', encodeFolder(project.repository?.mainTop ?? project.root), 'memory');
  return chosenFolder(join(claudeConfigFolder(), 'settings.json')) ?? realPath(usual);
}

/** As much of the index as the host loads. */
export function loadedPart(text: string): string {
  const lines = text.split('\n');
  let bytes = 0;
  const cut = lines.findIndex((line, index) => {
    bytes += Buffer.byteLength(line) + 1;
    return index >= LOADED_LINES || bytes > LOADED_BYTES;
  });
  return cut === -1 ? text : lines.slice(0, cut).join('\n');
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
