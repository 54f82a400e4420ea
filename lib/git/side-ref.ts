import { join } from 'node:path';
import { remove, stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/project.ts';
import { waitUntil } from '../base/wait.ts';
import { COMMITTER, git } from './git.ts';
import { isBlobOf, listTree, readBlobs, resolveObjects } from './objects.ts';

export const SIDE_REF = 'refs/clawlike/sessions';

export function sidePath(session: string): string {
  return `sessions/${session.slice(0, 2)}/${session}.md`;
}

/** Commits the sessions that differ from the ref, without touching the index or the worktree. Returns their ids. */
export function commitSessions(repository: Repository, sessions: Map<string, Buffer>): Promise<string[]> {
  return withLock(join(repository.commonDir, 'clawlike/locks/side-ref'), async () => {
    const ids = [...sessions.keys()];
    const [tip, ...blobs] = await resolveObjects(repository.top, [SIDE_REF, ...ids.map((id) => `${SIDE_REF}:${sidePath(id)}`)]);
    const changed = [...sessions].filter(([, content], index) => !isBlobOf(blobs[index], content));
    if (changed.length === 0) return [];
    await clearDeadRefLock(repository);
    const subject = changed.length === 1 ? `Save session ${changed[0]?.[0]}` : `Save ${changed.length} sessions`;
    const script = [
      `commit ${SIDE_REF}\ncommitter ${COMMITTER.name} <${COMMITTER.email}> ${Math.floor(Date.now() / 1000)} +0000\n`,
      ...data(Buffer.from(`${subject} [skip ci]\n`)),
      tip ? `from ${tip}\n` : '',
      ...changed.flatMap(([id, content]) => [`M 100644 inline ${sidePath(id)}\n`, ...data(content)]),
      'done\n',
    ];
    // fast-import writes the blob, the trees, the commit and the ref in one process, and only ever fast-forwards.
    await git(repository.top, ['fast-import', '--quiet', '--done'], {
      input: Buffer.concat(script.map((part) => Buffer.from(part))),
    });
    return changed.map(([id]) => id);
  });
}

/** The blob id of every session on the ref. */
export async function listSideSessions(repository: Repository): Promise<Map<string, string>> {
  const [tip] = await resolveObjects(repository.top, [SIDE_REF]);
  const files = tip ? [...(await listTree(repository.top, tip))] : [];
  return new Map(
    files.flatMap(
      ([path, blob]) =>
        /^sessions\/[^/]+\/(\w[\w.-]*)\.md$/
          .exec(path)
          ?.slice(1)
          .map((id) => [id, blob] as const) ?? [],
    ),
  );
}

export async function readSideSession(repository: Repository, session: string): Promise<Buffer | undefined> {
  return (await readBlobs(repository.top, [`${SIDE_REF}:${sidePath(session)}`]))[0];
}

function data(content: Buffer): (string | Buffer)[] {
  return [`data ${content.length}\n`, content, '\n'];
}

/** Only clawlike writes this ref, and the caller holds its lock, so a lock file that lingers was left by a killed git. */
async function clearDeadRefLock(repository: Repository): Promise<void> {
  const lock = join(repository.commonDir, `${SIDE_REF}.lock`);
  if (!(await waitUntil(() => !stat(lock), 1_000))) remove(lock);
}
