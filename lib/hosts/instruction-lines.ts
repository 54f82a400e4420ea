import { dirname, join } from 'node:path';
import { listFolder, realPath } from '../base/files.ts';
import { readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import type { WrittenLine } from '../curation/written-lines.ts';
import { finderIn } from '../markdown/find-lines.ts';
import { displayPath } from '../project/display-path.ts';
import type { Project } from '../project/project.ts';
import { readSource } from '../transfer/import/source.ts';
import { readStatements } from '../transfer/import/statements.ts';
import { DEFAULT_HOST } from './registry.ts';
import { SETUPS } from './setups.ts';

/** What any of the team's agents may load. */
const SHARED = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];
const MAX_NOTES = 200;

/** What the project's instruction files say and, for Claude Code, what it loads from elsewhere and has noted for itself. */
export async function readWrittenLines(project: Project, host: string): Promise<WrittenLine[]> {
  const texts = new Map<string, string>();
  let notes: string | undefined;
  const add = (path: string, within: string): void => {
    try {
      texts.set(realPath(path), readTextFile(path, MEGABYTE, within));
    } catch {
      // Most are not there.
    }
  };
  for (const folder of [project.workFolder, project.boundary])
    for (const name of SHARED) add(join(folder, name), project.boundary);
  if (host === DEFAULT_HOST) {
    const { instructions, ownMemory } = SETUPS[DEFAULT_HOST].files;
    for (const [path, text] of instructions(project)) texts.set(path, text);
    notes = ownMemory.isOn(project) ? await ownMemory.folder(project) : undefined;
    if (notes) for (const name of listFolder(notes, '.md').slice(0, MAX_NOTES)) add(join(notes, name), notes);
  }
  return [...texts].flatMap(([path, text]) => linesOf(displayPath(project, path), path, text, dirname(path) === notes));
}

function linesOf(name: string, path: string, text: string, isNote: boolean): WrittenLine[] {
  try {
    const finder = finderIn(text);
    const { body, session } = readSource({ path, text, siblings: [], parentSiblings: [] });
    return readStatements(body).map((statement) => {
      const number = finder.next(statement.own)?.number;
      return { name: number ? `${name}:${number}` : name, text: statement.text, note: isNote ? { path, session } : undefined };
    });
  } catch {
    // It is data, or no text.
    return [];
  }
}
