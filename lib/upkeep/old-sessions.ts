import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { realPath, remove, signature, stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { unique } from '../base/text.ts';
import { git } from '../git/git.ts';
import { isBlobOf } from '../git/objects.ts';
import { listRefSessions, SHARED_REF, SIDE_REF } from '../git/side-ref.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { commitSession, refsFor, sessionLock } from '../recording/save.ts';
import { loadCatalog } from '../sessions/catalog.ts';
import { clearFlag, setFlag } from '../sessions/flags.ts';
import { sessionFolders } from '../sessions/store.ts';

export type KeepReason = 'cited' | 'running' | 'tracked' | 'symlink' | 'only-copy';

export interface OldSession {
  id: string;
  ended: number;
  /** Its file, and any older copies that this one hides. */
  paths: string[];
  bytes: number;
  /** What holds it once the file is gone. `uncommitted`: the side ref will, after a commit. */
  held: 'side-ref' | 'uncommitted' | 'teammate' | 'nowhere';
  kept?: KeepReason;
  signature: string;
}

export interface CleanRequest {
  before: number;
  /** Sessions that must stay, for reasons that lie outside their files. */
  needed: Map<string, KeepReason>;
  /** Remove even the only copy. */
  force: boolean;
}

/** The sessions that ended before a time, the latest first, each with its fate. */
export async function findOldSessions(project: Project, settings: Settings, request: CleanRequest): Promise<OldSession[]> {
  const { repository } = project;
  const recorded = repository ? await listRefSessions(repository, SIDE_REF) : new Map<string, string>();
  const shared = repository ? await listRefSessions(repository, SHARED_REF) : new Map<string, string>();
  const tracked = await trackedNames(project);
  return loadCatalog(project).flatMap(({ id, path, teammates, ended: lastTurn }): OldSession[] => {
    const ended = Date.parse(lastTurn) || (stat(path)?.mtimeMs ?? Date.now());
    if (ended >= request.before) return [];
    const paths = copiesOf(project, id);
    const refs = repository && /^\w[\w.-]{0,150}$/.test(id) ? refsFor(project, settings, id) : [];
    const content = readFileSync(path);
    const isOn = (ref: string): boolean => isBlobOf((ref === SIDE_REF ? recorded : shared).get(id), content);
    const held = teammates ? 'teammate' : whereHeld(refs, isOn);
    const reasons: [KeepReason, boolean][] = [
      ['tracked', tracked.has(basename(path))],
      ['symlink', paths.some((file) => realPath(file) !== file)],
      ['only-copy', held === 'nowhere' && !request.force],
    ];
    const kept = request.needed.get(id) ?? reasons.find(([, holds]) => holds)?.[0];
    const bytes = paths.reduce((sum, file) => sum + (stat(file)?.size ?? 0), 0);
    return [{ id, ended, paths, bytes, held, kept, signature: paths.map(signature).join() }];
  });
}

/** Says whether it was removed. One that has been resumed since it was looked at is not. */
export async function removeSession(project: Project, settings: Settings, session: OldSession): Promise<boolean> {
  const { id, paths } = session;
  if (session.held === 'uncommitted') await commitSession(project, settings, id);
  return withLock(sessionLock(project, id), () => {
    const now = copiesOf(project, id);
    if (now.map(signature).join() !== session.signature) return false;
    // Flagged first, so that a `sync` that is running does not restore it.
    setFlag(project, 'cleaned', id);
    clearFlag(project, 'unpublished', id);
    paths.forEach(remove);
    return true;
  });
}

const copiesOf = (project: Project, id: string): string[] =>
  sessionFolders(project)
    .map((folder) => join(folder, `${id}.md`))
    .filter(stat);

/** `refs` are those that the settings would commit it to. */
function whereHeld(refs: string[], isOn: (ref: string) => boolean): OldSession['held'] {
  if (!refs.includes(SIDE_REF) && !isOn(SIDE_REF)) return 'nowhere';
  return refs.every(isOn) ? 'side-ref' : 'uncommitted';
}

/** In this worktree or in the main checkout. */
async function trackedNames({ repository, sessions, workFolder }: Project): Promise<Set<string>> {
  const names = new Set<string>();
  if (!repository) return names;
  for (const top of unique([repository.mainTop, repository.top])) {
    const folder = top === repository.mainTop ? sessions : join(workFolder, '.clawlike/sessions');
    for (const path of (await git(top, ['ls-files', '-z', '--', folder])).split('\0')) names.add(basename(path));
  }
  return names;
}
