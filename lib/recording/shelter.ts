import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, realPath, remove, stat, writeAtomic } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { listTracked } from '../git/objects.ts';
import { excludeInClone } from '../git/visibility.ts';
import { displayPath } from '../project/display-path.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import { draftsFolder, isExposed, prepareFolder, teamFolder } from '../sessions/store.ts';
import { sessionLock } from './save.ts';

// A repository can track its own `sessions/.gitignore`, and git then overwrites clawlike's without a word.

const RULE = '**/.clawlike/sessions/*';

/** Keeps conversations out of the reach of `git add -A`, whatever the repository says. */
export async function shelterSessions(project: Project): Promise<void> {
  const { repository, sessions } = project;
  if (!repository || !stat(sessions)?.isDirectory() || realPath(sessions) !== sessions) return;
  // This holds from the moment that a pull empties or removes the folder's rule, before any hook has run.
  excludeInClone(repository, RULE);
  prepareFolder(sessions);
  if (!isExposed(sessions)) return;

  // A pattern such as `!*` in the folder outranks the clone's own rule.
  const tracked = new Set(listTracked(repository.mainTop, sessions));
  for (const name of listFolder(sessions, '.md')) {
    const [path, draft] = [join(sessions, name), join(draftsFolder(project), name)];
    if (tracked.has(path) || realPath(path) !== path) continue;
    await withLock(sessionLock(project, name.slice(0, -'.md'.length)), () => {
      if (!stat(path)?.isFile()) return;
      if (!stat(draft)) writeAtomic(draft, readFileSync(path));
      remove(path);
    });
  }
  if (stat(teamFolder(project))) prepareFolder(teamFolder(project));
  const [rule, store] = [join(sessions, '.gitignore'), draftsFolder(project)].map((path) => displayPath(project, path));
  leaveNoticeOnce(
    project,
    `exposed ${rule}`,
    `${rule} no longer hides your conversations from "git add", so they are kept in ${store}. End it with a line "*".`,
  );
}
