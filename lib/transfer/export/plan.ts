import { lstatSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { failure, messageOf, usageError } from '../../base/errors.ts';
import { isInside, realPath, remove, stat } from '../../base/files.ts';
import { unique } from '../../base/text.ts';
import { editTextFile, readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import type { HostFiles } from '../../context/host-files.ts';
import { staysOutOfGit } from '../../git/visibility.ts';
import { KINDS, type Lesson } from '../../lessons/lesson.ts';
import { listLessonFiles, loadLessons } from '../../lessons/store.ts';
import { conflictProblem } from '../../markdown/prose.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { inExportOrder, layOutMemory, regionLines, topicName } from './layout.ts';
import { hasRegion, withoutRegion, withRegion } from './region.ts';

export interface Export {
  /** The real file, where the one that was named is a symlink. */
  path: string;
  /** How it is named in any worktree: its path from the project, or `memory`. */
  target: string;
  /** Other people may come to read it, so it gets the team's lessons only. */
  shared: boolean;
  lessons: string[];
  /** The personal and global lessons that were left out. */
  withheld: string[];
  /** Lessons that Claude Code will get both from this file and from the envelope. */
  loadedTwice: string[];
  changes: ExportChange[];
}

export interface ExportChange {
  path: string;
  change: 'create' | 'update' | 'remove';
  /** The lines of its region. */
  lines: string[];
}

/** Stands for Claude Code's own memory, wherever that is. */
const AUTO_MEMORY = 'memory';
const LOCAL = 'CLAUDE.local.md';
const USUAL = ['AGENTS.md', 'CLAUDE.md', LOCAL];
const MAX_BYTES = 16 * MEGABYTE;

/** Without `targets`, every file that has a region already, or else AGENTS.md. With `evenEmpty`, a region is started for no lessons too. */
export async function planExports(
  project: Project,
  host: HostFiles,
  targets: string[],
  evenEmpty: boolean = false,
): Promise<Export[]> {
  const index = realPath(join(await host.ownMemory.folder(project), host.ownMemory.index));
  const locate = (target: string): string =>
    target === AUTO_MEMORY || target === host.ownMemory.index || realPath(resolve(target)) === index
      ? index
      : ruleFile(project, target);
  const named = targets.length > 0 ? targets : (await findExported(project, host)).map(({ target }) => target);
  const paths = unique((named.length > 0 ? named : ['AGENTS.md']).map(locate));
  const exports: Export[] = [];
  for (const path of paths) exports.push(await planExport(project, host, path, path === index, evenEmpty));
  return exports;
}

/** Those of the usual targets that have a region. */
export async function findExported(project: Project, host: HostFiles): Promise<Pick<Export, 'path' | 'target'>[]> {
  const index = realPath(join(await host.ownMemory.folder(project), host.ownMemory.index));
  return [...USUAL, AUTO_MEMORY]
    .map((target) => ({ target, path: target === AUTO_MEMORY ? index : join(project.workFolder, target) }))
    .filter(({ path }) => hasRegion(naming(project, path, () => readOrEmpty(path))));
}

/** Brings the target's region up to date. It starts none, so a file or a branch that has no region is left alone. */
export async function refreshExport(project: Project, host: HostFiles, target: string): Promise<void> {
  const isMemory = target === AUTO_MEMORY;
  const path = isMemory ? join(await host.ownMemory.folder(project), host.ownMemory.index) : resolve(project.workFolder, target);
  const text = naming(project, path, () => readOrEmpty(path));
  if (hasRegion(text) && !conflictProblem(text)) (await planExports(project, host, [path])).forEach(applyExport);
}

export function applyExport({ changes }: Export): void {
  for (const { path, change, lines } of changes) {
    if (change === 'remove') remove(path);
    else editTextFile(path, (text) => withRegion(text, lines));
  }
}

async function planExport(
  project: Project,
  host: HostFiles,
  path: string,
  isIndex: boolean,
  evenEmpty: boolean,
): Promise<Export> {
  const topicPath = (name: string): string => join(path, '..', name);
  const written = isIndex ? [path, ...KINDS.map((kind) => topicPath(topicName(kind)))] : [path];
  let shared = !isIndex && basename(path) !== LOCAL;
  for (const file of written) shared ||= !(await staysOutOfGit(file));

  const all = activeLessons(project, false);
  const lessons = shared ? activeLessons(project, true) : all;
  const changeTo = (file: string, lines: string[]): ExportChange[] =>
    naming(project, file, () => planChange(file, lines, file !== path, evenEmpty && file === path));
  const layout = isIndex ? naming(project, path, () => layOutMemory(readOrEmpty(path), lessons, host.ownMemory)) : undefined;
  const topics = KINDS.flatMap((kind) =>
    layout ? changeTo(topicPath(topicName(kind)), regionLines(layout.topics.get(kind) ?? [])) : [],
  );
  const onDemand = new Set([...(layout?.topics.values() ?? [])].flat());
  const isLoaded = isIndex || /^CLAUDE(?:\.local)?\.md$/.test(basename(path)) || host.instructions(project).has(path);
  const ids = (some: Lesson[]): string[] => some.map(({ id }) => id);
  return {
    path,
    target: isIndex ? AUTO_MEMORY : relative(realPath(project.workFolder), path),
    shared,
    lessons: ids(lessons),
    withheld: ids(all.filter(({ scope }) => shared && scope !== 'team')),
    loadedTwice: ids(lessons.filter((lesson) => isLoaded && lesson.target !== undefined && !onDemand.has(lesson))),
    changes: [...topics, ...changeTo(path, layout?.index ?? regionLines(lessons))],
  };
}

/** What the team gets is this memory's team lessons, whatever one person has overridden. */
function activeLessons(project: Project, teamOnly: boolean): Lesson[] {
  const files = listLessonFiles(project).filter(({ path }) => !teamOnly || isInside(project.lessons, path));
  return inExportOrder(loadLessons(project, files).filter(({ status, enforces }) => status === 'active' && !enforces));
}

function planChange(path: string, lines: string[], isTopic: boolean, evenEmpty: boolean): ExportChange[] {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw failure('it is a symlink that cannot be followed. Create the file that it leads to, or replace the link');
  const before = readOrEmpty(path);
  if (lines.length === 0 && !evenEmpty && !hasRegion(before)) return [];
  if (lines.length === 0 && isTopic && withoutRegion(before).trim() === '') return [{ path, change: 'remove', lines }];
  return withRegion(before, lines) === before ? [] : [{ path, change: stat(path) ? 'update' : 'create', lines }];
}

/** A bare name is at the top of the project. A symlink such as CLAUDE.md -> AGENTS.md is followed, inside the repository. */
function ruleFile(project: Project, target: string): string {
  if (!/\.md$/i.test(target))
    throw usageError(
      `"${target}" is not a markdown file. Name ${USUAL.join(', ')} or "${AUTO_MEMORY}"; for a backup, run "clawlike export --json > FILE".`,
    );
  const path = realPath(target.includes('/') ? resolve(target) : join(project.workFolder, target));
  const top = project.repository?.top ?? project.root;
  if (!isInside(top, path) || !/\.md$/i.test(path) || /(?:^|\/)\.(?:git|clawlike)\//i.test(relative(top, path)))
    throw failure(
      `Nothing was exported: ${target} leads to ${path}. Name a markdown file in the repository, outside .clawlike/.`,
    );
  return path;
}

const readOrEmpty = (path: string): string => (stat(path) ? readTextFile(path, MAX_BYTES) : '');

function naming<T>(project: Project, path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw failure(`Nothing was exported, because of ${displayPath(project, path)}: ${messageOf(error)}.`);
  }
}
