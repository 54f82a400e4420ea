import { basename } from 'node:path';
import { failure } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { clip, oneLine } from '../base/text.ts';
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
  if (!only) throw failure(`No session has the id "${clip(oneLine(typed), 80)}". "clawlike search QUERY" finds sessions.`);
  if (!second) return only;
  const names = matches.slice(0, NAMED_MATCHES).map((file) => oneLine(file.id));
  if (matches.length > NAMED_MATCHES) names.push('…');
  throw failure(`"${oneLine(id)}" starts ${matches.length} ids: ${names.join(', ')}. Type more of it.`);
}
