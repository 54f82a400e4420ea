import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { failure, messageOf } from '../../base/errors.ts';
import { isInside, listFolder, realPath, stat } from '../../base/files.ts';
import { unique } from '../../base/text.ts';
import { readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import { git } from '../../git/git.ts';
import type { Project } from '../../project/project.ts';
import { TOOL_FOLDERS, toolByPlace } from './rule-tools.ts';
import { isRecognised, isRuleFile, type SourceFile, usualName } from './source.ts';

export type Found = { path: string; named: boolean } & ({ file: SourceFile } | { fault: string } | { unrecognised: true });

const MAX_BYTES = MEGABYTE;
const MAX_DEPTH = 8;
const NOT_SEARCHED = /^(?:node_modules|vendor|third_party|testdata|fixtures|worktrees|skills|commands|plugins)$/;
const MARKDOWN = /\.mdc?$/i;

/** The rule files of the project, an openclaw workspace at its top, and the topic files of the host's memory of it. */
export async function findSources(project: Project, memoryFolder: string): Promise<Found[]> {
  const top = project.workFolder;
  const atTop = readdirSync(top).map((name) => join(top, name));
  const byGit = async (): Promise<string[]> =>
    (await git(top, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']))
      .split('\0')
      .filter(
        (name) =>
          isRuleFile(name) &&
          dirname(name)
            .split('/')
            .every((folder) => folder === '.' || isSearched(folder)),
      )
      .map((name) => join(top, name));
  // Rule files at the top are often kept out of git.
  const listed = [
    ...atTop,
    ...TOOL_FOLDERS.flatMap((name) => walk(join(top, name))),
    ...(project.repository ? await byGit() : walk(top)),
  ];
  const workspace = stat(join(top, 'SOUL.md')) ? atTop : [];
  const memory = [memoryFolder, join(top, '.claude/memory')].flatMap((folder) => walk(folder));
  const paths = [...listed.filter((path) => isInUse(relative(top, path))), ...workspace, ...memory];
  return once(paths.filter((path) => stat(path)?.isFile() && (MARKDOWN.test(path) || isRuleFile(path))))
    .map((path) => load(project, path, isInside(memoryFolder, path) ? memoryFolder : project.boundary))
    .filter((found) => !('unrecognised' in found));
}

/** The files that somebody typed, whatever they hold, and the rule files in the folders among them. */
export function namedSources(project: Project, typed: string[]): Found[] {
  const found = typed.flatMap((name) => {
    const path = join(realPath(dirname(resolve(name))), basename(resolve(name)));
    if (stat(path)?.isFile()) return load(project, path, undefined);
    if (!stat(path)?.isDirectory())
      throw failure(`${name} is not a file or a folder. Name a rule file, a folder of them, or a backup.`);
    const folder = realPath(path);
    return walk(folder)
      .filter((file) => MARKDOWN.test(usualName(file)) || isRuleFile(file))
      .map((file) => load(project, file, isInside(project.boundary, folder) ? project.boundary : folder));
  });
  const paths = new Set(once(found.map(({ path }) => path)));
  return found.filter(({ path }) => paths.delete(path));
}

/** With `within`, the file was come upon rather than named, and may not lead out of that folder. */
function load(project: Project, path: string, within: string | undefined): Found {
  const named = within === undefined;
  const inProject = isInside(project.workFolder, path);
  try {
    if (isInside(join(project.root, '.clawlike'), path)) throw failure('it is part of this memory already');
    const text = readTextFile(path, MAX_BYTES, within ?? (inProject ? project.boundary : undefined));
    if (text.includes('\0')) throw failure('it is not text; name a markdown file');
    const subfolder = (inProject && relative(project.workFolder, dirname(path))) || undefined;
    const file = { path, text, subfolder, siblings: namesIn(dirname(path)), parentSiblings: namesIn(dirname(dirname(path))) };
    return named || isRecognised(file) ? { path, named, file } : { path, named, unrecognised: true };
  } catch (error) {
    return { path, named, fault: messageOf(error) };
  }
}

/** Of a file and the symlinks to it, the file. */
function once(paths: string[]): string[] {
  const byTarget = new Map<string, string>();
  for (const path of unique(paths))
    if (!byTarget.has(realPath(path)) || realPath(path) === path) byTarget.set(realPath(path), path);
  return [...byTarget.values()];
}

/** A rule file that was renamed to `.txt` is a copy, except where Cline reads it. */
const isInUse = (path: string): boolean => isRuleFile(path) && (!path.endsWith('.txt') || toolByPlace(path) === 'cline');

const isSearched = (name: string): boolean => TOOL_FOLDERS.includes(name) || !(name.startsWith('.') || NOT_SEARCHED.test(name));

/** Symlinks to folders are not followed. */
function walk(folder: string, depth: number = 0): string[] {
  if (depth > MAX_DEPTH || !stat(folder)?.isDirectory()) return [];
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    return !entry.isDirectory() ? path : isSearched(entry.name) ? walk(path, depth + 1) : [];
  });
}

function namesIn(folder: string): string[] {
  try {
    return listFolder(folder);
  } catch {
    // A file can be readable in a folder that is not.
    return [];
  }
}
