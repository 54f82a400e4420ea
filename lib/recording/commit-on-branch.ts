import { join, relative } from 'node:path';
import { readOwn, remove, stat, writeAtomic } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import type { Repository } from '../base/repository.ts';
import { fingerprint } from '../base/text.ts';
import { commitPaths, settleBranch } from '../git/branch-commit.ts';
import { isBlobOf, readBlobs, resolveObjects } from '../git/objects.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { clearFlag, hasFlag, listFlagged, readFlag, setFlag } from '../sessions/flags.ts';
import { belongsElsewhere } from '../sessions/home.ts';
import { draftsFolder, writeToFolder } from '../sessions/store.ts';
import { sessionLock } from './save.ts';

// In branch mode a session is kept in the clone's store, where the background may change it. Only a Stop or `sync`
// copies it into the worktree, and commits it in the same breath.

interface Outgoing {
  id: string;
  path: string;
  text: string;
  /** What the branch has. */
  committed: string | undefined;
}

const LOCK_WAIT_MS = 5_000;

/** Commits this worktree's changed sessions on the current branch. Returns why some are still waiting, if any are. */
export async function commitSessionsOnBranch(project: Project, current?: string): Promise<string | undefined> {
  const { repository } = project;
  if (!repository || project.borrowed || listFlagged(project, 'unpublished').length === 0) return undefined;
  return withLock(storePath(project, 'locks', 'publish'), () => publish(project, repository, current), LOCK_WAIT_MS);
}

async function publish(project: Project, repository: Repository, current: string | undefined): Promise<string | undefined> {
  const folder = join(project.root, '.clawlike/sessions');
  const { obstacle } = await settleBranch(repository);
  const { outgoing, edited } = await findOutgoing(project, repository, current);
  const waiting = edited && `you have uncommitted edits in ${edited}`;
  for (const { id, text, committed } of outgoing) {
    // An untracked copy is ignored by git, so it can be there while the commit waits, unless a rebase may be about to add it.
    if (obstacle && (committed !== undefined || hasFlag(project, 'published', id))) continue;
    setFlag(project, 'copied', id, fingerprint(text));
    writeToFolder(folder, id, text);
  }
  if (obstacle || outgoing.length === 0) return outgoing.length > 0 ? obstacle : waiting;

  const subject = outgoing.length === 1 ? `Save session ${outgoing[0]?.id}` : `Save ${outgoing.length} sessions`;
  const message = `${subject} [skip ci]\n\n${outgoing.map(({ id }) => `Session: ${id}\n`).join('')}`;
  const result = await commitPaths(
    repository,
    outgoing.map(({ path }) => path),
    message,
  );
  if (result.state === 'left') {
    await putBack(repository, outgoing);
    return result.reason;
  }
  for (const { id, text } of outgoing) await markPublished(project, id, text);
  return waiting;
}

async function findOutgoing(
  project: Project,
  repository: Repository,
  current: string | undefined,
): Promise<{ outgoing: Outgoing[]; edited?: string }> {
  const isHere = (id: string): boolean => {
    const root = readFlag(project, 'unpublished', id) ?? '';
    return id === current || root === project.root || (!stat(root) && !belongsElsewhere(project, id));
  };
  const ids = listFlagged(project, 'unpublished').filter(isHere);
  const pathOf = (id: string): string => relative(repository.top, join(project.root, '.clawlike/sessions', `${id}.md`));
  const blobs = await resolveObjects(
    repository.top,
    ids.map((id) => `HEAD:${pathOf(id)}`),
  );
  const outgoing: Outgoing[] = [];
  let edited: string | undefined;
  for (const [index, id] of ids.entries()) {
    const [path, committed, text] = [pathOf(id), blobs[index], readOwn(join(draftsFolder(project), `${id}.md`))];
    const working = readOwn(join(repository.top, path))?.replaceAll('\r\n', '\n');
    const isUntouched =
      working !== undefined &&
      (isBlobOf(committed, Buffer.from(working)) || readFlag(project, 'copied', id) === fingerprint(working));
    if (text === undefined) clearFlag(project, 'unpublished', id);
    else if (isBlobOf(committed, Buffer.from(text))) await markPublished(project, id, text);
    else if (committed !== undefined && !isUntouched) edited = path;
    // A session that is over belongs to the branch that it was committed on. Adding it to another would make them conflict.
    else if (committed !== undefined || id === current || !hasFlag(project, 'published', id))
      outgoing.push({ id, path, text, committed });
  }
  return { outgoing, edited };
}

function markPublished(project: Project, id: string, text: string): Promise<void> {
  return withLock(sessionLock(project, id), () => {
    setFlag(project, 'published', id);
    if (readOwn(join(draftsFolder(project), `${id}.md`)) === text) clearFlag(project, 'unpublished', id);
  });
}

/** A changed file would stop the user's next rebase or checkout. HEAD may have moved meanwhile, so the index says what belongs. */
async function putBack({ top }: Repository, outgoing: Outgoing[]): Promise<void> {
  const staged = await readBlobs(
    top,
    outgoing.map(({ path }) => `:${path}`),
  );
  for (const [index, { path, committed }] of outgoing.entries()) {
    const content = staged[index];
    if (content) writeAtomic(join(top, path), content);
    else if (committed !== undefined) remove(join(top, path));
  }
}
