import { basename, dirname } from 'node:path';
import { isInside, readOwn, remove, writeAtomic } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/repository.ts';
import { fingerprint, unique } from '../base/text.ts';
import { eraseBlobs, listVersions, rewriteHistory } from '../git/erase.ts';
import { askGit } from '../git/git.ts';
import { writeBlobs } from '../git/objects.ts';
import { SHARED_REF } from '../git/side-ref.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { dropCachedWords } from '../project/state-files.ts';
import { storePath } from '../project/store.ts';
import { sessionLock } from '../recording/save.ts';
import { dropFromIndex } from '../search/index/update.ts';
import { readFlag, setFlag } from '../sessions/flags.ts';
import { owesRewrite, shareLock } from '../sharing/share-state.ts';
import { forgetPushes } from './erase-session.ts';
import { sweepHalfWritten } from './half-written.ts';
import { type RemoteState, removeOtherCaches, replaceRemote } from './purge.ts';
import { changeOfFile, changesOfHistory, OWN_REFS, type RedactionPlan } from './redaction-plan.ts';

export interface Redaction {
  /** The refs whose history was rewritten. */
  refs: string[];
  remote: RemoteState;
  /** Changed files that a branch of the user's tracks. Its commits are never rewritten. */
  tracked: string[];
  /** Old versions that are still in git's object store. */
  objectsLeft: number;
}

/** An earlier run was cut short, or could not reach the remote. */
export const isUnfinished = (project: Project): boolean =>
  readOwn(storePath(project, 'replaced')) !== undefined || owesRewrite(project);

/** The files go first, so that whatever a session commits in the meantime is clean already. */
export async function redactSessions(project: Project, settings: Settings, { sessions }: RedactionPlan): Promise<Redaction> {
  const tracked: string[] = [];
  for (const { session, files } of sessions) {
    await withLock(sessionLock(project, session), () => {
      for (const path of files) rewriteFile(project, session, path);
    });
    for (const path of project.repository ? files.filter((file) => !isInside(project.store, file)) : []) {
      if (await askGit(dirname(path), ['ls-files', '--', basename(path)])) tracked.push(path);
    }
  }
  const ids = sessions.map(({ session }) => session);
  sweepHalfWritten(project);
  dropCachedWords(project, ids);
  removeOtherCaches(project);
  await dropFromIndex(project, ids);

  const { repository } = project;
  const history = repository && (await withLock(shareLock(project), () => redactHistory(project, repository), 180_000));
  return { refs: [], objectsLeft: 0, ...history, tracked, remote: await replaceRemote(project, settings) };
}

function rewriteFile(project: Project, id: string, path: string): void {
  const change = changeOfFile({ id, path });
  if (!change) return;
  writeAtomic(path, change.after);
  // In `branch` mode the change would otherwise pass for an edit of the user's, and hold up the session's next commit.
  if (readFlag(project, 'copied', id) === fingerprint(change.before)) setFlag(project, 'copied', id, fingerprint(change.after));
}

async function redactHistory(project: Project, repository: Repository): Promise<Pick<Redaction, 'refs' | 'objectsLeft'>> {
  const replacements = new Map<string, string | undefined>();
  for await (const changes of changesOfHistory(repository)) {
    const written = await writeBlobs(
      repository.top,
      Array.from(changes.values(), ({ after }) => after),
    );
    for (const [index, blob] of [...changes.keys()].entries()) replacements.set(blob, written[index]);
  }
  // Recorded first, as nothing would lead to them if this were cut short after the rewrite.
  const record = storePath(project, 'replaced');
  const doomed = unique([...(readOwn(record)?.match(/\w+/g) ?? []), ...replacements.keys()]);
  if (doomed.length === 0) return { refs: [], objectsLeft: 0 };
  writeAtomic(record, doomed.join('\n'));

  const refs: string[] = [];
  for (const ref of OWN_REFS) {
    if (!(await listVersions(repository, ref)).some(({ blob }) => replacements.has(blob))) continue;
    if (ref === SHARED_REF) await forgetPushes(project, repository);
    await rewriteHistory(repository, ref, (_path, blob) => replacements.get(blob) ?? blob);
    refs.push(ref);
  }
  const left = await eraseBlobs(repository, doomed);
  remove(record);
  return { refs, objectsLeft: left.length };
}
