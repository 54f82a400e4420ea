import { signature } from '../base/files.ts';
import { clip, clipMiddle, compareText, fingerprint, oneLine, timestamp } from '../base/text.ts';
import { type Fields, listField, textField } from '../markdown/frontmatter.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { agentOf } from './agent.ts';
import type { Session } from './session-file.ts';
import { listSessionFiles, readSessions, type SessionFile } from './store.ts';
import { parseSummary } from './summary-text.ts';
import { isScriptRun } from './turn-marks.ts';

/** What is known of a session without reading its turns. */
export interface SessionEntry extends SessionFile {
  /** ISO times, or `''` where the file does not say. */
  started: string;
  ended: string;
  /** The same for a session and its forks, which must not count twice. */
  origin: string;
  agent: string;
  branch?: string;
  author?: string;
  summary: string;
  threads: string[];
  files: string[];
  commits: string[];
  prompts: number;
  /** A script ran it, and no person took part. */
  scripted?: true;
  /** The front matter that says how lessons fared. */
  fields: Pick<Fields, 'fired' | 'feedback' | 'injected'>;
}

type Cached = [path: string, known: { signature: string; entry: SessionEntry }][];

/** Every session, the latest first. Only files that changed since the last call are read. */
export function loadCatalog(project: Project): SessionEntry[] {
  const cached = new Map(readCache<Cached>(project, 'catalog'));
  const current: Cached = [];
  let changed = false;
  for (const file of listSessionFiles(project)) {
    const [known, now] = [cached.get(file.path), signature(file.path)];
    const entry = known?.signature === now ? known.entry : describeFiles(project, [file])[0];
    if (entry) current.push([file.path, { signature: now, entry }]);
    changed ||= entry !== undefined && entry !== known?.entry;
  }
  if (changed || current.length !== cached.size) writeCache(project, 'catalog', current);
  return latestFirst(current.map(([, { entry }]) => entry));
}

export function describeFiles(project: Project, files: SessionFile[]): SessionEntry[] {
  return files.flatMap((file) => Array.from(readSessions(project, [file]), (session) => describeSession(file, session)));
}

export function latestFirst<T extends Pick<SessionEntry, 'id' | 'ended'>>(entries: T[]): T[] {
  return entries.sort((a, b) => compareText(b.ended, a.ended) || compareText(a.id, b.id));
}

export function describeSession(file: SessionFile, { fields, summary, turns }: Session): SessionEntry {
  const time = (typed: string | undefined): string => (Date.parse(typed ?? '') ? timestamp(Date.parse(typed ?? '')) : '');
  const short = (value: unknown): string | undefined => clip(oneLine(textField(value) ?? ''), 100) || undefined;
  const started = time(textField(fields.started)) || time(turns[0]?.at);
  const { paragraph, threads } = parseSummary(summary);
  return {
    ...file,
    started,
    ended: time(turns.at(-1)?.at) || started,
    origin: started && turns[0] ? fingerprint(turns[0].at + turns[0].body) : file.id,
    agent: agentOf(fields),
    branch: short(fields.branch),
    author: short(fields.author),
    summary: clipMiddle(paragraph, 1_500),
    threads: threads.slice(0, 10).map((thread) => clip(thread, 300)),
    files: listField(fields.files),
    commits: listField(fields.commits),
    prompts: turns.filter(({ role }) => role === 'user').length,
    scripted: isScriptRun(turns) || undefined,
    fields: JSON.parse(JSON.stringify({ fired: fields.fired, feedback: fields.feedback, injected: fields.injected })),
  };
}
