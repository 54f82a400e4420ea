import { basename } from 'node:path';
import { failure } from '../base/errors.ts';
import { clip, oneLine } from '../base/text.ts';
import { SIDE_REF, sidePath } from '../git/side-ref.ts';
import type { Project } from '../project/project.ts';
import { listFlagged } from './flags.ts';
import { listSessionFiles, type SessionFile } from './store.ts';

const NAMED_MATCHES = 5;

/** By id, by a prefix that only one id has, or by a path as `search` prints it. Only listed files can be named. */
export function findSession(project: Project, typed: string): SessionFile {
  const id = /\.md(:\d+)?$/.test(typed.trim()) ? basename(typed.trim()).replace(/\.md(:\d+)?$/, '') : typed.trim();
  const files = listSessionFiles(project);
  const exact = files.find((file) => file.id === id);
  if (exact) return exact;
  const matches = id === '' ? [] : files.filter((file) => file.id.toLowerCase().startsWith(id.toLowerCase()));
  const [only, second] = matches;
  if (!only)
    throw failure(
      `No session has the id "${clip(oneLine(typed), 80)}". ${cleanedHint(project, id) ?? '"clawlike search QUERY" finds sessions.'}`,
      'not-found',
    );
  if (!second) return only;
  const names = matches.slice(0, NAMED_MATCHES).map((file) => oneLine(file.id));
  if (matches.length > NAMED_MATCHES) names.push('…');
  throw failure(`"${oneLine(id)}" starts ${matches.length} ids: ${names.join(', ')}. Type more of it.`, 'ambiguous');
}

/** How to read a session that `clean` has removed, if `typed` names one. */
export function cleanedHint(project: Project, typed: string): string | undefined {
  const id = typed === '' ? undefined : listFlagged(project, 'cleaned').find((cleaned) => cleaned.startsWith(typed));
  return id && `It was cleaned. If it was committed, "git show ${SIDE_REF}:${sidePath(id)}" prints it.`;
}
