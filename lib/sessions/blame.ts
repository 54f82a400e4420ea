import { join, relative } from 'node:path';
import { HOUR } from '../base/units.ts';
import { type Commit, trailerOf } from '../git/log.ts';
import type { Project } from '../project/project.ts';
import { loadCatalog, type SessionEntry } from './catalog.ts';
import { readSessions } from './store.ts';
import { toolCallsOf } from './turn-body.ts';

export interface Involvement {
  entry: SessionEntry;
  how: string;
}

/** The sessions that edited a file, or anything in a folder. `path` is relative to the project. */
export function sessionsEditing(project: Project, path: string): Involvement[] {
  return loadCatalog(project).flatMap((entry) => {
    const edited = entry.files.filter((file) => path === '' || file === path || file.startsWith(`${path}/`));
    return edited.length > 0 ? { entry, how: `edited ${listed(edited)}` } : [];
  });
}

/** The sessions that made a commit or, where a person made it, that edited its files since `previous` (the commit before). */
export function sessionsBehind(project: Project, commit: Commit, previous: string): Involvement[] {
  const catalog = loadCatalog(project);
  const named = trailerOf(commit, 'Session');
  const made = catalog.filter(
    ({ id, commits }) => id === named || commits.some((short) => short.length >= 7 && commit.id.startsWith(short)),
  );
  if (made.length > 0) return made.map((entry) => ({ entry, how: 'made this commit' }));

  // A rebase or an amend changes the id, and `git commit -q` never prints it. The subject and the date stay.
  const time = Date.parse(commit.at);
  const during = catalog.filter(
    ({ started, ended }) => Date.parse(started) - HOUR <= time && time <= Date.parse(ended) + 12 * HOUR,
  );
  const ranIt = new Set<string>();
  for (const { id, turns } of readSessions(project, during)) {
    const calls = turns.flatMap(toolCallsOf).filter(({ error, rejected }) => error === undefined && !rejected);
    if (commit.subject && calls.some(({ subject }) => /\bgit\b.*\bcommit\b/.test(subject) && subject.includes(commit.subject)))
      ranIt.add(id);
  }
  if (ranIt.size > 0)
    return during.filter(({ id }) => ranIt.has(id)).map((entry) => ({ entry, how: 'made a commit with this subject' }));

  const paths = new Set(
    commit.changes.map(({ path }) => relative(project.workFolder, join(project.repository?.top ?? '', path))),
  );
  return catalog.flatMap((entry) => {
    const edited = entry.files.filter((file) => paths.has(file));
    const inTime = Date.parse(entry.started) <= time + HOUR && Date.parse(entry.ended) + HOUR >= (Date.parse(previous) || 0);
    return edited.length > 0 && inTime ? { entry, how: `edited ${listed(edited)} before it` } : [];
  });
}

const listed = (files: string[]): string =>
  `${files.slice(0, 3).join(', ')}${files.length > 3 ? ` and ${files.length - 3} more` : ''}`;
