import { isAbsolute, relative, resolve } from 'node:path';
import { parseWhen } from '../base/dates.ts';
import { usageError } from '../base/errors.ts';
import { realPath } from '../base/files.ts';
import type { Filters } from '../search/facts.ts';
import { type GrepOptions, type Grepped, grepFiles } from '../search/grep.ts';
import { fixedMatcher, regexMatcher } from '../search/line-matcher.ts';
import type { Results, SearchOptions } from '../search/search.ts';
import { searchSessions } from '../search/search.ts';
import { listSessionFiles } from '../sessions/store.ts';
import type { Memory } from './open.ts';

export interface LineQuery {
  pattern: string;
  syntax: 'fixed' | 'regex';
  ignoreCase: boolean;
}

export type TypedFilters = Omit<Filters, 'since' | 'until'> & { since?: string; until?: string };

export function readFilters({ since, until, branch, author, agent, file, role }: TypedFilters): Filters {
  const from = since === undefined ? undefined : parseWhen(since, 'start');
  const to = until === undefined ? undefined : parseWhen(until, 'end');
  if (from !== undefined && to !== undefined && from > to)
    throw usageError('--since is later than --until, so nothing can match.');
  return { since: from, until: to, branch, author, agent, role, file };
}

/** The sessions that best answer a question. */
export function searchMemory(memory: Memory, query: string, options: SearchOptions): Promise<Results> {
  return searchSessions(memory.project, query, { ...withEditedPath(memory, options), asking: memory.actor.session?.id });
}

/** Each session file that has a matching line, read only a little ahead of being asked for. */
export function matchLines(memory: Memory, { pattern, syntax, ignoreCase }: LineQuery, options: GrepOptions): Generator<Grepped> {
  const matcher = (syntax === 'fixed' ? fixedMatcher : regexMatcher)(pattern, ignoreCase);
  return grepFiles(listSessionFiles(memory.project), matcher, withEditedPath(memory, options));
}

/** Sessions name the files they edited from the project's root. */
function withEditedPath<T extends Filters>({ project, cwd }: Memory, filters: T): T {
  const { file: typed } = filters;
  if (typed === undefined) return filters;
  const located = isAbsolute(typed) || /^\.\.?(\/|$)/.test(typed);
  const inProject = located ? relative(project.workFolder, realPath(resolve(cwd, typed))) : typed;
  const file = (inProject.startsWith('../') ? resolve(cwd, typed) : inProject).replace(/^\/+|\/+$/g, '');
  if (file === '') throw usageError('--file takes a file or folder inside the project.');
  return { ...filters, file };
}
