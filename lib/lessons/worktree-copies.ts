import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { listFolder, readOwn, realPath, remove, stat, writeAtomic } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { fingerprint, timestamp } from '../base/text.ts';
import { DAY } from '../base/units.ts';
import { askGit } from '../git/git.ts';
import { listWorktrees, worktreeName } from '../git/worktrees.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

// A team lesson is committed on one worktree's branch. So that the other worktrees have it before that branch is
// merged, and still have it if the worktree is thrown away, the clone's store carries a copy.

export interface WorktreeCopy {
  id: string;
  /** The worktree in which it was accepted. */
  origin: string;
  path: string;
}

export const copiesFolder = (project: Project): string => storePath(project, 'carried');

/** The copies that other worktrees left. A worktree goes by its own files, so that a revert there unlearns at once. */
export function listCopiesHere(project: Project): WorktreeCopy[] {
  const { repository } = project;
  return repository ? listCopies(project, repository).filter(({ origin }) => origin !== worktreeName(repository)) : [];
}

/** Brings the copy of a lesson into line with a decision that was just made about it here. */
export function copyForWorktrees(project: Project, id: string): void {
  const { repository } = project;
  if (!repository) return;
  for (const copy of listCopies(project, repository)) if (copy.id === id) remove(copy.path);
  const file = join(project.lessons, `${id}.md`);
  if (project.borrowed || !stat(file) || listWorktrees(repository).size < 2) return;
  writeAtomic(
    join(copiesFolder(project), `${id}@${worktreeName(repository)}@${projectKey(project, repository)}.md`),
    readFileSync(file),
  );
}

/** Follows edits of the originals, and drops a copy once its lesson was reverted or has reached every worktree. */
export async function settleCopies(project: Project): Promise<void> {
  const { repository } = project;
  const copies = repository ? listCopies(project, repository) : [];
  if (!repository || copies.length === 0) return;
  const worktrees = listWorktrees(repository);
  const inside = join(relative(repository.top, project.workFolder), '.clawlike/lessons');
  for (const { id, origin, path } of copies) {
    const fileIn = (top: string): string => join(top, inside, `${id}.md`);
    const home = worktrees.get(origin);
    const original = home && realPath(fileIn(home)) === fileIn(home) ? readOwn(fileIn(home)) : undefined;
    if (original !== undefined && original !== readOwn(path)) writeAtomic(path, readFileSync(fileIn(home as string)));
    const lacking = [...worktrees.values()].filter((top) => !stat(fileIn(top)));
    const since = `--since=${timestamp((stat(path)?.mtimeMs ?? 0) - DAY)}`;
    const deletions = await Promise.all(
      lacking.map((top) => askGit(top, ['rev-list', '--max-count=1', since, 'HEAD', '--', fileIn(top)])),
    );
    if (lacking.length === 0 || deletions.some(Boolean)) remove(path);
  }
}

function listCopies(project: Project, repository: Repository): WorktreeCopy[] {
  const folder = copiesFolder(project);
  return listFolder(folder, `@${projectKey(project, repository)}.md`).map((name) => {
    const parts = name.split('@');
    return { id: parts.slice(0, -2).join('@'), origin: parts.at(-2) ?? '', path: join(folder, name) };
  });
}

/** One repository can hold several projects. */
function projectKey(project: Project, repository: Repository): string {
  return fingerprint(relative(repository.top, project.workFolder)).slice(0, 6);
}
