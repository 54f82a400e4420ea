import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeProject } from '../../lib/project/project.ts';
import { indexFolder } from '../../lib/search/index/folder.ts';
import { searchSessions } from '../../lib/search/search.ts';
import { emptySession, renderSession } from '../../lib/sessions/session-file.ts';
import { LoggedErrors } from './logged-errors.ts';

export const NOW = Date.parse('2026-05-20T12:00:00Z');

/** Turns alternate, starting with the user's. */
export function sessionText(bodies: string | string[], { at = '2026-01-15T12:00:00Z', summary = '', ...fields } = {}): string {
  const turns = [bodies].flat().map((body, index) => ({ role: index % 2 ? 'assistant' : 'user', at, body }));
  return renderSession({ ...emptySession(''), fields: { format: 1, started: at, ...fields }, summary, turns });
}

/** A project outside git, with a scratch cache, that is searched in this process. */
export function library(t, sessions: Record<string, string | string[]> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'clawlike-')));
  const errors = new LoggedErrors();
  t.after(() => {
    errors.collect(root);
    rmSync(root, { recursive: true, force: true });
    errors.check();
  });
  const project = { ...describeProject(root, root, undefined), cache: join(root, 'cache') };
  mkdirSync(project.sessions, { recursive: true });
  const notices: string[] = [];
  const path = (id: string) => join(project.sessions, `${id}.md`);
  const add = (id: string, bodies, fields?) => writeFileSync(path(id), sessionText(bodies, fields));
  const hits = async (query: string, options = {}) =>
    (await searchSessions(project, query, { limit: 10, now: NOW, notify: (text) => notices.push(text), ...options })).hits;
  const ids = async (query: string, options?) => (await hits(query, options)).map(({ session }) => session);
  const segments = () => readdirSync(indexFolder(project)).map((name) => join(indexFolder(project), name));
  for (const [id, bodies] of Object.entries(sessions)) add(id, bodies);
  return { project, notices, path, add, hits, ids, segments, expectError: (pattern) => errors.expect(pattern) };
}
