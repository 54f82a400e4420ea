import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../base/encoding.ts';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink, signature, stat, writeAtomic } from '../base/files.ts';
import { type Release, tryLock, withLock } from '../base/lock.ts';
import { MEGABYTE } from '../base/units.ts';
import { resolveObjects } from '../git/objects.ts';
import { commitSessions, readSideSession, SHARED_REF, SIDE_REF } from '../git/side-ref.ts';
import { readCache, writeCache } from '../project/cache.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { clearFlag, hasFlag, setFlag } from '../sessions/flags.ts';
import { recordHome } from '../sessions/home.ts';
import { sessionMode } from '../sessions/mode.ts';
import { emptySession, encodeSession, isNewerFormat, parseSession, type Session } from '../sessions/session-file.ts';
import {
  draftsFolder,
  findSessionFile,
  readSessionText,
  type SessionFile,
  trackedPath,
  writeUntracked,
} from '../sessions/store.ts';

/** What one commit of a backlog holds in memory. */
const MAX_COMMIT_BYTES = 64 * MEGABYTE;

/** Reads, changes and writes one session under its lock. */
export function updateSession(
  project: Project,
  id: string,
  change: (stored: Session) => Session | Promise<Session>,
  whenWritten?: () => void,
): Promise<Session> {
  return withLock(sessionLock(project, id), async () => {
    if (hasFlag(project, 'purged', id)) return emptySession(id);
    const file = findOwnFile(project, id);
    const before = file ? readSessionText(file) : await recover(project, id);
    const stored = parseSession(id, before);
    if (isNewerFormat(stored))
      throw failure(`Session ${id} was written by a newer clawlike, and is left as it is. Update clawlike.`);
    const session = await change(stored);
    if (session.turns.length === 0) return session;
    const after = encodeSession(session);
    if (!file || after.length !== Buffer.byteLength(before) || !after.equals(Buffer.from(before)))
      await write(project, id, after);
    whenWritten?.();
    return session;
  });
}

/** Commits the session, as its file now stands, to the refs that it belongs on. The branch is `commitSessionsOnBranch`' to change. */
export async function commitSession(project: Project, settings: Settings, id: string): Promise<void> {
  if (!project.repository || refsFor(project, settings, id).length === 0) return;
  await withLock(sessionLock(project, id), () => commitLocked(project, settings, [id]));
}

/** The same for many sessions, in one commit on each ref. One that is being written just now follows in a commit of its own. */
export async function commitBacklog(project: Project, settings: Settings, ids: string[]): Promise<void> {
  const busy: string[] = [];
  const waiting = ids.toReversed();
  while (waiting.length > 0) {
    const held = new Map<string, Release>();
    try {
      for (let bytes = 0; bytes < MAX_COMMIT_BYTES && waiting.length > 0; ) {
        const id = waiting.pop() as string;
        // Waiting for one session's lock while holding others could deadlock.
        const release = tryLock(sessionLock(project, id));
        if (release) held.set(id, release);
        else busy.push(id);
        bytes += stat(findOwnFile(project, id)?.path ?? '')?.size ?? 0;
      }
      await commitLocked(project, settings, [...held.keys()]);
    } finally {
      for (const release of held.values()) release();
    }
  }
  for (const id of busy) await commitSession(project, settings, id);
}

async function commitLocked(project: Project, settings: Settings, ids: string[]): Promise<void> {
  const sessions = ids.flatMap((id) => {
    const file = findOwnFile(project, id);
    if (!file) return [];
    assertNoSymlink(file.path);
    return { id, content: readFileSync(file.path), refs: refsFor(project, settings, id) };
  });
  for (const ref of [SIDE_REF, SHARED_REF]) {
    const contents = new Map(sessions.filter(({ refs }) => refs.includes(ref)).map(({ id, content }) => [id, content]));
    if (project.repository && contents.size > 0) await commitSessions(project.repository, ref, contents);
  }
}

export function refsFor(project: Project, settings: Settings, id: string): string[] {
  const mode = sessionMode(project, settings);
  const isShared = settings.share && mode !== 'off' && !project.inCloud && hasFlag(project, 'shared', id);
  return [...(mode === 'side' ? [SIDE_REF] : []), ...(isShared ? [SHARED_REF] : [])];
}

function findOwnFile(project: Project, id: string): SessionFile | undefined {
  const file = findSessionFile(project, id);
  return file?.teammates ? undefined : file;
}

export const sessionLock = (project: Project, id: string): string => storePath(project, 'locks', `session-${id}`);

async function write(project: Project, id: string, text: Buffer): Promise<void> {
  const draft = join(draftsFolder(project), `${id}.md`);
  const onBranch = project.repository !== undefined && sessionMode(project, loadSettings(project)) === 'branch';
  recordHome(project, id);
  clearFlag(project, 'cleaned', id);
  if (onBranch) setFlag(project, 'unpublished', id, project.root);
  if (onBranch || stat(draft) || (await isTracked(project, id))) return writeAtomic(draft, text);
  try {
    writeUntracked(project, id, text);
  } catch (error) {
    writeAtomic(draft, text);
    logError(project, 'sessions', `saved in ${draft} instead of the sessions folder: ${messageOf(error)}`);
  }
}

// Without a working git there is nothing tracked and nothing to recover. The commit that follows reports the fault.

async function isTracked(project: Project, id: string): Promise<boolean> {
  if (!project.repository) return false;
  // The answer holds until the index changes, which saves most turns a process.
  const index = signature(join(project.repository.commonDir, 'index'));
  if (index !== '' && readCache<string>(project, `untracked/${id}`) === index) return false;
  const [blob] = await resolveObjects(project.repository.mainTop, [`:${trackedPath(project, id)}`]).catch(() => []);
  if (blob === undefined) writeCache(project, `untracked/${id}`, index);
  return blob !== undefined;
}

async function recover(project: Project, id: string): Promise<string> {
  const blob = project.repository && (await readSideSession(project.repository, id).catch(() => undefined));
  return blob ? decodeText(blob) : '';
}
