import { join } from 'node:path';
import { remove, stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/repository.ts';
import { waitUntil } from '../base/wait.ts';
import { repositoryStorePath } from '../project/store.ts';
import { COMMITTER, git } from './git.ts';
import { describeObjects, isBlobOf, listTree, readBlobs, resolveObjects } from './objects.ts';

/** The record of every session in this clone. */
export const SIDE_REF = 'refs/clawlike/sessions';
/** The sessions that may be pushed, in a history of their own, so that no push can carry another along. */
export const SHARED_REF = 'refs/clawlike/shared';
/** The journal: every decision about a team lesson that was made in this clone. */
export const JOURNAL_REF = 'refs/clawlike/lessons';

/** fast-import packs a blob and then unpacks it. From this size on, that costs more than a process which just writes it. */
const LARGE_BYTES = 500_000;

export function sidePath(session: string): string {
  return `sessions/${session.slice(0, 2)}/${session}.md`;
}

export function withRefsLock<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
  return withLock(repositoryStorePath(repository, 'locks', 'side-ref'), work);
}

/** Commits the sessions that differ from the ref, without touching the index or the worktree. Returns their ids. */
export function commitSessions(repository: Repository, ref: string, sessions: Map<string, Buffer>): Promise<string[]> {
  return withRefsLock(repository, async () => {
    const names = [ref, ...[...sessions.keys()].map((id) => `${ref}:${sidePath(id)}`)];
    const [[tip] = [], ...blobs] = await describeObjects(repository.top, names, '%(objectname) %(objectsize)');
    const changed = [...sessions].filter(([, content], index) => {
      // A new turn changes the size, which spares loading the code that hashes.
      const [blob, size] = blobs[index] ?? [];
      return Number(size) !== content.length || !isBlobOf(blob, content);
    });
    if (changed.length === 0) return [];
    const subject = changed.length === 1 ? `Save session ${changed[0]?.[0]}` : `Save ${changed.length} sessions`;
    const script: (string | Buffer)[] = [commitHeader(ref, `${subject} [skip ci]`), tip ? `from ${tip}\n` : ''];
    for (const [id, content] of changed) {
      if (content.length < LARGE_BYTES || changed.length > 1)
        script.push(`M 100644 inline ${sidePath(id)}\ndata ${content.length}\n`, content, '\n');
      else
        script.push(
          `M 100644 ${(await git(repository.top, ['hash-object', '-w', '--stdin'], { input: content })).trim()} ${sidePath(id)}\n`,
        );
    }
    await importCommits(repository, ref, script);
    return changed.map(([id]) => id);
  });
}

/** The blob id of every session on a ref. */
export async function listRefSessions(repository: Repository, ref: string, maxBytes?: number): Promise<Map<string, string>> {
  const [tip] = await resolveObjects(repository.top, [ref]);
  const sessions = new Map<string, string>();
  for (const [path, blob] of tip ? await listTree(repository.top, tip, maxBytes) : []) {
    const id = /^sessions\/[^/]+\/(\w[\w.-]{0,150})\.md$/.exec(path)?.[1];
    if (id) sessions.set(id, blob);
  }
  return sessions;
}

export async function readSideSession(repository: Repository, session: string): Promise<Buffer | undefined> {
  return (await readBlobs(repository.top, [`${SIDE_REF}:${sidePath(session)}`]))[0];
}

export function commitHeader(ref: string, subject: string, seconds: number = Math.floor(Date.now() / 1000)): string {
  return `commit ${ref}\ncommitter ${COMMITTER.name} <${COMMITTER.email}> ${seconds} +0000\ndata ${Buffer.byteLength(subject) + 1}\n${subject}\n\n`;
}

/** fast-import writes the blobs, the trees, the commit and the ref in one process. The caller holds the lock for that ref. */
export async function importCommits(
  repository: Repository,
  ref: string,
  script: (string | Buffer)[],
  flags: string[] = [],
): Promise<string> {
  await clearDeadRefLock(repository, ref);
  const input = Buffer.concat([...script, 'done\n'].map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
  // The pack that it writes is taken apart again at once, so compressing it well is wasted.
  return git(repository.top, ['fast-import', '--quiet', '--done', ...flags], { input, config: ['pack.compression=1'] });
}

/** Only clawlike writes its refs, one process at a time, so a lock file that lingers was left by a killed git. */
export async function clearDeadRefLock(repository: Repository, ref: string): Promise<void> {
  const lock = join(repository.commonDir, `${ref}.lock`);
  if (!(await waitUntil(() => !stat(lock), 1_000))) remove(lock);
}
