import { readFileSync } from 'node:fs';
import { realPath, stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { isBlobOf, readBlobs } from '../git/objects.ts';
import { listRefSessions, SHARED_REF, SIDE_REF } from '../git/side-ref.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { clearFlag, hasFlag, removedSessions, setFlag } from '../sessions/flags.ts';
import { belongsElsewhere, recordHome } from '../sessions/home.ts';
import { listTrackedSessions } from '../sessions/recorded.ts';
import { draftsFolder, listSessionFiles, type SessionFile, writeUntracked } from '../sessions/store.ts';
import { commitBacklog, refsFor, sessionLock } from './save.ts';

const BATCH = 100;

export interface Reconciliation {
  restored: string[];
  committed: string[];
}

/** Makes the folder and the side ref agree: restores files that are missing, and commits those the ref lacks. */
export async function reconcileSessions(
  project: Project,
  settings: Settings,
  shareAll: boolean = false,
): Promise<Reconciliation> {
  const result: Reconciliation = { restored: [], committed: [] };
  const { repository } = project;
  if (!repository) return result;
  const recorded = await listRefSessions(repository, SIDE_REF);
  const tracked = listTrackedSessions(project);
  const listOwn = (): SessionFile[] => listSessionFiles(project).filter(({ teammates }) => !teammates);
  const files = listOwn();

  const present = new Set([...files.map(({ id }) => id), ...removedSessions(project)]);
  const missing = [...recorded].filter(
    ([id]) => !present.has(id) && !tracked.has(`${project.sessions}/${id}.md`) && !belongsElsewhere(project, id),
  );
  const isThere = (id: string): boolean => [project.sessions, draftsFolder(project)].some((folder) => stat(`${folder}/${id}.md`));
  for (let start = 0; start < missing.length; start += BATCH) {
    const batch = missing.slice(start, start + BATCH);
    const blobs = await readBlobs(
      repository.top,
      batch.map(([, blob]) => blob),
    );
    for (const [index, [id]] of batch.entries()) {
      await withLock(sessionLock(project, id), () => {
        const content = blobs[index];
        if (content && !isThere(id) && !hasFlag(project, 'purged', id)) writeUntracked(project, id, content);
      });
      result.restored.push(id);
    }
  }

  if (shareAll) shareAllSessions(project);
  const onRef = new Map([
    [SIDE_REF, recorded],
    [SHARED_REF, await listRefSessions(repository, SHARED_REF)],
  ]);
  for (const { id, path } of shareAll ? listOwn() : files) {
    const refs = refsFor(project, settings, id);
    const own = /^\w[\w.-]*$/.test(id) && !tracked.has(path) && realPath(path) === path && stat(path)?.isFile();
    if (!own || refs.every((ref) => isBlobOf(onRef.get(ref)?.get(id), readFileSync(path)))) continue;
    // A file that was copied or restored here has not been through a turn, which is what says where a session belongs.
    if (!recorded.has(id)) recordHome(project, id);
    result.committed.push(id);
  }
  await commitBacklog(project, settings, result.committed);
  return result;
}

function shareAllSessions(project: Project): void {
  for (const { id, teammates } of listSessionFiles(project)) {
    if (teammates) continue;
    clearFlag(project, 'unshared', id);
    setFlag(project, 'shared', id);
  }
}
