import { signature, stat } from '../base/files.ts';
import { pastTotal } from '../base/group.ts';
import { clip, clipMiddle, count, oneLine, unique } from '../base/text.ts';
import { MEGABYTE } from '../base/units.ts';
import { branchOut } from '../git/ref-files.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { redact } from '../redact/redact.ts';
import { describeFiles, latestFirst, loadCatalog, type SessionEntry } from '../sessions/catalog.ts';
import { shortSessionId } from '../sessions/session-ref.ts';
import { listSessionFiles, sessionFolders } from '../sessions/store.ts';

export interface RecapEntry
  extends Pick<SessionEntry, 'id' | 'path' | 'ended' | 'branch' | 'author' | 'teammates' | 'summary' | 'threads' | 'scripted'> {
  /** It edited a file or made a commit. */
  changedCode: boolean;
}

interface Cached {
  folders: string;
  builtAt: number;
  entries: [signature: string, entry: RecapEntry][];
}

const KEPT = 40;
const KEPT_OF_BRANCH = 10;
const KEPT_OF_SCRIPTS = 10;
/** How many session files a hook reads for itself while the worker has not caught up. */
const READ_IN_HOOK = 12;
/** A repository can track sessions of any size. */
const BYTES_IN_HOOK = 8 * MEGABYTE;
const SUMMARY_LENGTH = 420;
const THREADS = 4;

const foldersStamp = (project: Project): string => sessionFolders(project).map(signature).join();

const changedCode = ({ files, commits }: SessionEntry): boolean => files.length + commits.length > 0;

export function currentBranch({ repository }: Project): string | undefined {
  return repository && branchOut(repository);
}

/** Picks the sessions that a recap may want out of all of them, which a hook has no time to do. */
export function cacheRecap(project: Project): void {
  const [folders, builtAt] = [foldersStamp(project), Date.now()];
  if (readCache<Cached>(project, 'recap')?.folders === folders) return;
  const summarised = loadCatalog(project).filter(({ summary }) => summary !== '');
  const [people, scripts] = [summarised.filter(({ scripted }) => !scripted), summarised.filter(({ scripted }) => scripted)];
  const current = currentBranch(project);
  const ofBranch = people.filter(({ branch }) => branch === current).slice(0, KEPT_OF_BRANCH);
  const ofScripts = scripts.filter((entry) => people.length === 0 || changedCode(entry)).slice(0, KEPT_OF_SCRIPTS);
  const entries = unique([...people.slice(0, KEPT), ...ofBranch, ...ofScripts]).map((entry): [string, RecapEntry] => [
    signature(entry.path),
    toRecapEntry(entry),
  ]);
  writeCache(project, 'recap', { folders, builtAt, entries } satisfies Cached);
}

/** Recent sessions, quickly. `isCurrent` is false if the worker should look at all of them again. */
export function recentSessions(project: Project): { entries: RecapEntry[]; isCurrent: boolean } {
  const cached = readCache<Cached>(project, 'recap');
  const known = cached?.entries.flatMap(([was, entry]) => (signature(entry.path) === was ? entry : [])) ?? [];
  if (cached?.folders === foldersStamp(project) && known.length === cached.entries.length)
    return { entries: known, isCurrent: true };
  const files = listSessionFiles(project).map((file) => ({ file, changed: stat(file.path)?.ctimeMs ?? 0 }));
  const changed = files.filter((one) => one.changed > (cached?.builtAt ?? 0) - 1_000).sort((a, b) => b.changed - a.changed);
  const latest = changed.slice(0, READ_IN_HOOK).map(({ file }) => file);
  const tooLarge = pastTotal(latest, ({ path }) => stat(path)?.size ?? 0, BYTES_IN_HOOK);
  const read = describeFiles(
    project,
    latest.filter((file) => !tooLarge.includes(file)),
  ).filter(({ summary }) => summary !== '');
  return { entries: withNewer(known, read.map(toRecapEntry)), isCurrent: files.length === 0 };
}

/** Both lists as one, the latest first. */
export function withNewer(entries: RecapEntry[], newer: RecapEntry[]): RecapEntry[] {
  return latestFirst([...new Map([...entries, ...newer].map((entry) => [entry.id, entry])).values()]);
}

export function toRecapEntry(entry: SessionEntry): RecapEntry {
  const { id, path, ended, branch, author, teammates, scripted, summary, threads } = entry;
  return {
    id,
    path,
    ended,
    branch,
    author,
    teammates,
    scripted,
    changedCode: changedCode(entry),
    summary: redact(summary),
    threads: threads.map((thread) => redact(thread)),
  };
}

/**
 * As many of the sessions as fit in `maxLength` characters, this branch's first. `entries` come latest first.
 * Beside people's sessions, a script's run is told only if it changed something, and after them.
 */
export function renderRecap(
  entries: RecapEntry[],
  branch: string | undefined,
  maxLength: number,
): { text: string; shown: RecapEntry[] } {
  const hasPeople = entries.some(({ scripted }) => !scripted);
  const rank = (entry: RecapEntry): number => (entry.scripted ? 2 : 0) + Number(entry.branch !== branch);
  const ordered = entries
    .filter((entry) => !(entry.scripted && hasPeople) || entry.changedCode)
    .sort((a, b) => rank(a) - rank(b));
  const more = (rest: number): string =>
    rest > 0 ? `\n(${count(rest, 'more session')}: "clawlike recap --max-length 10000")` : '';
  const blocks: string[] = [];
  for (const entry of ordered) {
    if ([...blocks, renderEntry(entry)].join('\n').length + more(ordered.length - blocks.length - 1).length > maxLength) break;
    blocks.push(renderEntry(entry));
  }
  const [first] = ordered;
  if (blocks.length === 0 && first) return { text: clip(renderEntry(first), maxLength), shown: [first] };
  return { text: blocks.join('\n') + more(ordered.length - blocks.length), shown: ordered.slice(0, blocks.length) };
}

function renderEntry({ id, ended, branch, author, scripted, summary, threads }: RecapEntry): string {
  const about = [ended.slice(0, 10), branch && `on ${branch}`, scripted ? 'by a script' : author && `with ${author}`]
    .filter(Boolean)
    .join(' ');
  const lines = [
    `- ${about} (session ${shortSessionId(id)}): ${clipMiddle(summary, SUMMARY_LENGTH)}`,
    ...threads.slice(0, THREADS).map((thread) => `Open: ${clip(thread, 160)}`),
  ];
  return lines.map(oneLine).join('\n  ');
}
