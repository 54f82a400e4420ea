import { isAbsolute, join, relative, resolve } from 'node:path';
import type * as Braces from 'brace-expansion';
import type Ignore from 'ignore';
import { isInside, realPath } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { globProblem } from '../lessons/patterns.ts';
import { spend } from '../lessons/work.ts';

const MAX_ALTERNATIVES = 32;
/** A glob that has been tried holds kilobytes of compiled code. */
const MOST_KEPT = 20_000;
const kept = { matchers: new Map<string, ReturnType<typeof Ignore>>(), globs: 0 };

export const absolutePath = (path: string, cwd: string): string =>
  resolve(cwd, path.replace(/^~(?=\/|$)/, process.env.HOME ?? '~'));

/** A path as globs see it: relative to the project, or absolute if it lies outside. */
export function projectPath(path: string, cwd: string, folders: string[]): string {
  const absolute = absolutePath(path, cwd);
  const within = (candidate: string): string | undefined =>
    folders.filter((folder) => isInside(folder, candidate)).map((folder) => relative(folder, candidate))[0];
  const direct = within(absolute);
  if (direct !== undefined) return direct;
  // The project may be reached through a symlink above it, as /tmp is on macOS.
  const linked = within(realPath(absolute));
  return linked !== undefined && absolute.endsWith(linked) ? linked : absolute;
}

/** A path as it is named and, behind a symlink, as it really is. */
export const namesOf = (path: string, roots: string[]): string[] =>
  unique([path, realPath(path)].map((one) => projectPath(one, '/', roots).normalize()));

/** The glob that selects a file under either of its names. One that names a symlink also selects what is behind that. */
export function globOfFile(globs: string[], path: string, roots: string[]): string | undefined {
  const names = namesOf(path, roots);
  const direct = names.map((name) => matchingGlob(globs, name)).find(Boolean);
  if (direct || globs.some((glob) => glob.startsWith('!'))) return direct;
  return globs.find((glob) => {
    const real = behindLink(glob, roots[0] ?? '/');
    return real && names.some((name) => matchingGlob([real], name));
  });
}

/** The glob with its leading folders or its file as they really are, where one of them is a symlink. */
export function behindLink(glob: string, root: string): string | undefined {
  const plain = /^\.?\/?((?:[^*?[{\\/!~]+(?:\/|$))+)/.exec(glob.replace(/^\.(?!\/)/, './.'));
  if (!plain?.[1]) return undefined;
  const [top, named] = [realPath(root), plain[1].replace(/\/$/, '')];
  const real = realPath(join(top, named));
  const rest = plain.input.slice(plain[0].replace(/\/$/, '').length);
  return real === join(top, named) ? undefined : `${isInside(top, real) ? `/${relative(top, real)}` : real}${rest}`;
}

/** Whether removing this folder takes a glob's files with it. */
export function holdsGlob(folder: string, glob: string): boolean {
  return (
    folder !== '' &&
    /\/./.test(glob) &&
    glob
      .normalize()
      .replace(/^\.?\//, '')
      .startsWith(`${folder}/`)
  );
}

/** The gitignore-style glob that selects the path. Outside the project, only one that starts with `/`, `~/` or `**` does. */
export function matchingGlob(globs: string[], path: string): string | undefined {
  const ignore: typeof Ignore = require('ignore');
  spend(0);
  const outside = isAbsolute(path);
  const usable = globs.filter((glob) => !globProblem(glob) && (!outside || /^!?(?:\/|~\/|\*\*)/.test(glob)));
  const name = outside ? path.slice(1) : path;
  if (usable.length === 0 || !ignore.isPathValid(name)) return undefined;
  const selects = (rules: string[]): boolean => {
    const matcher = matcherOf(rules);
    // Glob and Grep name folders without the slash that a rule such as `secrets/` wants.
    return matcher.ignores(name) || (!/\.[^/]+$/.test(name.slice(1)) && matcher.ignores(`${name}/`));
  };
  return selects(usable) ? usable.find((glob) => selects([glob])) : undefined;
}

function matcherOf(globs: string[]): ReturnType<typeof Ignore> {
  const known = kept.matchers.get(globs.join('\0'));
  if (known) return known;
  const ignore: typeof Ignore = require('ignore');
  const rules = globs.flatMap(alternativesOf).map((glob) =>
    glob
      .normalize()
      .replace(/^(!?)\.\//, '$1/')
      .replace(/^~(?=\/)/, process.env.HOME ?? '~'),
  );
  if (kept.globs > MOST_KEPT) Object.assign(kept, { matchers: new Map(), globs: 0 });
  const matcher = ignore({ ignorecase: false }).add(rules);
  kept.matchers.set(globs.join('\0'), matcher);
  kept.globs += rules.length;
  return matcher;
}

/** gitignore has no `*.{pem,key}`, but people and models write it. */
export function alternativesOf(glob: string): string[] {
  if (!/\{[^{}]*,[^{}]*\}/.test(glob)) return [glob];
  const { expand }: typeof Braces = require('brace-expansion');
  return expand(glob, { max: MAX_ALTERNATIVES }).filter((alternative) => !globProblem(alternative));
}

/** The pieces of text that every path which a glob selects must hold. */
export function globPieces(glob: string): string[] {
  // What is in brackets or braces, or follows an escape, is not plainly itself.
  const plain = glob.replace(/^\.\//, '').replace(/[[{\\].*/s, '');
  return plain.normalize().match(/[\w.-]+/g) ?? [];
}
