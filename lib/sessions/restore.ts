import { readFileSync } from 'node:fs';
import { realPath, stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { git } from '../git/git.ts';
import { isBlobOf, readBlobs } from '../git/objects.ts';
import { listSideSessions } from '../git/side-ref.ts';
import { commitSession, sessionLock } from './save.ts';
import { findSessionFile, listSessionFiles, writeToFolder } from './store.ts';

const BATCH = 100;

export interface Reconciliation {
  restored: string[];
  committed: string[];
}

/** Makes the folder and the side ref agree: restores files that are missing, and commits those the ref lacks. */
export async function reconcileSessions(project: Project, settings: Settings): Promise<Reconciliation> {
  const result: Reconciliation = { restored: [], committed: [] };
  const { repository } = project;
  if (!repository) return result;
  const recorded = await listSideSessions(repository);
  const tracked = new Set(
    (await git(repository.mainTop, ['ls-files', '-z', '--', project.sessions]))
      .split('\0')
      .map((path) => `${repository.mainTop}/${path}`),
  );
  const files = listSessionFiles(project);

  const present = new Set(files.map(({ id }) => id));
  const missing = [...recorded].filter(([id]) => !present.has(id) && !tracked.has(`${project.sessions}/${id}.md`));
  for (let start = 0; start < missing.length; start += BATCH) {
    const batch = missing.slice(start, start + BATCH);
    const blobs = await readBlobs(
      repository.top,
      batch.map(([, blob]) => blob),
    );
    for (const [index, [id]] of batch.entries()) {
      await withLock(sessionLock(project, id), () => {
        const content = blobs[index];
        if (content && !findSessionFile(project, id)) writeToFolder(project.sessions, id, content);
      });
      result.restored.push(id);
    }
  }

  for (const { id, path } of settings['git.sessions'] === 'side' ? files : []) {
    const own = /^\w[\w.-]*$/.test(id) && !tracked.has(path) && realPath(path) === path && stat(path)?.isFile();
    if (!own || isBlobOf(recorded.get(id), readFileSync(path))) continue;
    await commitSession(project, settings, id);
    result.committed.push(id);
  }
  return result;
}
