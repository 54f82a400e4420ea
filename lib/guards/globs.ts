import { isAbsolute, relative, resolve } from 'node:path';
import type * as Braces from 'brace-expansion';
import type Ignore from 'ignore';
import { isInside, realPath } from '../base/files.ts';
import { globProblem } from '../lessons/patterns.ts';

const MAX_ALTERNATIVES = 32;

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

/** The gitignore-style glob that selects the path. Outside the project, only one that starts with `/`, `~/` or `**` does. */
export function matchingGlob(globs: string[], path: string): string | undefined {
  const ignore: typeof Ignore = require('ignore');
  const outside = isAbsolute(path);
  const usable = globs.filter((glob) => !globProblem(glob) && (!outside || /^!?(?:\/|~\/|\*\*)/.test(glob)));
  const name = outside ? path.slice(1) : path;
  if (usable.length === 0 || !ignore.isPathValid(name)) return undefined;
  const selects = (rules: string[]): boolean => {
    const matcher = ignore({ ignorecase: false }).add(
      rules.flatMap(alternativesOf).map((glob) => glob.replace(/^(!?)\.\//, '$1/').replace(/^~(?=\/)/, process.env.HOME ?? '~')),
    );
    // Glob and Grep name folders without the slash that a rule such as `secrets/` wants.
    return matcher.ignores(name) || (!/\.[^/]+$/.test(name.slice(1)) && matcher.ignores(`${name}/`));
  };
  return selects(usable) ? usable.find((glob) => selects([glob])) : undefined;
}

/** gitignore has no `*.{pem,key}`, but people and models write it. */
function alternativesOf(glob: string): string[] {
  if (!/\{[^{}]*,[^{}]*\}/.test(glob)) return [glob];
  const { expand }: typeof Braces = require('brace-expansion');
  return expand(glob, { max: MAX_ALTERNATIVES }).filter((alternative) => !globProblem(alternative));
}
