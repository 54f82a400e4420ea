import { basename, dirname, join } from 'node:path';
import { matchesWildcard } from '../lessons/patterns.ts';
import type { ToolUse } from '../sessions/tool-use.ts';
import { absolutePath, alternativesOf } from './globs.ts';
import { readArguments } from './shell/arguments.ts';
import { type NamedWrite, readBy, writtenBy } from './shell/files.ts';
import { foldersAt } from './shell/folder.ts';
import { readShell, type ShellReading, type Step } from './shell/read-shell.ts';

/** A tool call, read once for all the lessons that look at it. */
export interface Call extends ToolUse {
  cwd: string;
  /** The project's folder, under each name that it has here. */
  roots: string[];
  shell: ShellReading;
}

/** A file that a call acts on, by its absolute path. */
export type Touch = Omit<NamedWrite, 'word' | 'ifFolder'> & { path: string; step?: Step };

/** What a call's files are looked up in. A past call has none. */
export interface Disk {
  kindOf(path: string): 'file' | 'folder' | 'none' | undefined;
  textOf(path: string): string | undefined;
  list(folder: string): string[];
}

export const NO_DISK: Disk = { kindOf: () => undefined, textOf: () => undefined, list: () => [] };

export const readCall = (use: ToolUse, cwd: string, roots: string[]): Call => ({
  ...use,
  cwd,
  roots,
  shell: readShell(use.command ?? ''),
});

const isPath = (word: string): boolean => /^[^-\s\0][^\n\0]{0,1000}$/.test(word);

function pathsAt(word: string, { place }: Step, { cwd }: Call): string[] {
  const spelled = word.replace(/^\$\{?PWD\}?(?=\/)/, '.').replace(/^\$\{?HOME\}?(?=\/)/, '~');
  const names = isPath(word) ? alternativesOf(spelled) : [];
  return foldersAt(place).flatMap((folder) => names.map((name) => absolutePath(name, absolutePath(folder, cwd))));
}

const ownPaths = ({ paths, cwd }: Call): string[] => paths.filter(isPath).map((path) => absolutePath(path, cwd));

/** The folder that a step acts in: where `cd` has led, and then where an option such as `-C` says. */
export function folderOf(step: Step, { cwd }: Call): string {
  const chain: Step[] = [];
  for (let link: Step | undefined = step; link; link = link.runner) chain.unshift(link);
  const folders = [foldersAt(step.place).at(-1) ?? '.', ...chain.flatMap(({ words }) => readArguments(words).folders)];
  return folders.reduce((from, folder) => absolutePath(folder, from), cwd);
}

const known = new WeakMap<Call, Touch[]>();

export function writesOf(call: Call, disk: Disk): Touch[] {
  const { kind, content: text, before, whole, removes, shell } = call;
  if (kind === 'edit') return ownPaths(call).map((path) => ({ path, text, before, whole, removes }));
  const writes =
    known.get(call) ??
    shell.steps.flatMap((step) =>
      writtenBy(step).flatMap(({ word, ifFolder, ...write }) =>
        pathsAt(word, step, call)
          .filter((path) =>
            ifFolder ? disk.kindOf(dirname(path)) === 'folder' : write.removes || disk.kindOf(path) !== 'folder',
          )
          .flatMap((path) => expand(path, disk))
          .map((path) => ({ ...write, path, step })),
      ),
    );
  known.set(call, writes);
  return writes;
}

/** The files that a wildcard in a path's last part stands for, or else the path as it is. */
function expand(path: string, disk: Disk): string[] {
  const [folder, pattern] = [dirname(path), basename(path)];
  const names = pattern.includes('*') ? disk.list(folder) : [];
  const found = names.filter((name) => matchesWildcard(pattern, name) && name.startsWith('.') === pattern.startsWith('.'));
  return found.length > 0 ? found.map((name) => join(folder, name)) : [path];
}

/** The files whose text a call shows. Listing names is no read. */
export function readsOf(call: Call, disk: Disk): Touch[] {
  if (call.kind === 'read') return call.name === 'Glob' ? [] : ownPaths(call).map((path) => ({ path }));
  return call.shell.steps.flatMap((step) =>
    readBy(step)
      .flatMap((word) => pathsAt(word, step, call).flatMap((path) => expand(path, disk)))
      .map((path) => ({ path, step })),
  );
}

/** Every path that a call may name, whatever it does with it. */
export function namedPaths(call: Call): string[] {
  const inShell = call.shell.steps.flatMap((step) =>
    [...step.words.slice(1), ...step.redirects.map(({ target }) => target)].flatMap((word) => pathsAt(word, step, call)),
  );
  return [...ownPaths(call), ...inShell];
}
