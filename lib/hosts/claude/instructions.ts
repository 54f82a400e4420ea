import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isInside, realPath, stat } from '../../base/files.ts';
import { expandHome } from '../../base/homes.ts';
import { ancestors } from '../../base/repository.ts';
import { readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import { importsIn } from '../../markdown/imports.ts';
import type { Project } from '../../project/project.ts';
import { claudeConfigFolder } from './environment.ts';

// The instruction files that Claude Code loads by itself.

const NAMES = ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md'];
/** How many `@path` imports in a row the host follows. */
const MAX_HOPS = 5;
/** The text of each, by real path. The host loads those in `subfolders` once it works there. */
export function readInstructions(project: Project, subfolders: string[] = []): Map<string, string> {
  const folders = [...subfolders, ...ancestors(project.workFolder)];
  let paths = [
    ...folders.flatMap((folder) => [...NAMES.map((name) => join(folder, name)), ...rulesIn(join(folder, '.claude/rules'))]),
    join(claudeConfigFolder(), 'CLAUDE.md'),
    ...rulesIn(join(claudeConfigFolder(), 'rules')),
  ];
  const texts = new Map<string, string>();
  for (let hop = 0; hop <= MAX_HOPS; hop++) {
    paths = paths.flatMap((path) => {
      const text = texts.has(realPath(path)) ? undefined : readIfPossible(path);
      if (text === undefined) return [];
      texts.set(realPath(path), text);
      // An import from outside needs the user's approval in the host, which a clone's file does not have.
      const mayFollow = (target: string): boolean =>
        !isInside(project.boundary, path) || isInside(project.boundary, realPath(target));
      return importsIn(text)
        .map((name) => resolve(dirname(path), expandHome(name)))
        .filter(mayFollow);
    });
  }
  return texts;
}

function rulesIn(folder: string): string[] {
  if (!stat(folder)?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? rulesIn(path) : entry.name.endsWith('.md') ? path : [];
  });
}

function readIfPossible(path: string): string | undefined {
  try {
    return readTextFile(path, MEGABYTE);
  } catch {
    return undefined;
  }
}
