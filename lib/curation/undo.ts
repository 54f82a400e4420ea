import { readFileSync } from 'node:fs';
import { failure } from '../base/errors.ts';
import { assertNoSymlink, isInside, remove, stat, writeAtomic } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { type Change, type CommitOutcome, commitChange } from '../git/waiting-commits.ts';
import { copiesFolder, copyForWorktrees } from '../lessons/worktree-copies.ts';
import { displayPath } from '../project/display-path.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';

/** The bytes of files, by path. A file that does not exist has none. */
export type Snapshot = Map<string, Buffer | undefined>;

/** What it takes to put back every file that a decision wrote. */
export interface Receipt {
  before: Snapshot;
  after: Snapshot;
  /** The lessons whose copies for other worktrees followed the decision. */
  ids: string[];
  /** The commit that it made or owes, if it did. */
  change?: Change;
}

export function snapshot(paths: Iterable<string>): Snapshot {
  return new Map(unique(paths).map((path) => [path, stat(path)?.isFile() ? readFileSync(path) : undefined]));
}

/** Puts the files back in a commit of its own, since the first may have been pushed. The caller holds the lessons lock. */
export async function restore(project: Project, settings: Settings, receipt: Receipt): Promise<CommitOutcome> {
  const now = snapshot(receipt.after.keys());
  const touched = [...receipt.before.keys()].filter((path) => differs(receipt.before.get(path), receipt.after.get(path)));
  for (const path of touched) {
    assertNoSymlink(path);
    if (differs(now.get(path), receipt.after.get(path)))
      throw failure(`It cannot be undone: ${displayPath(project, path)} has changed since. Edit the lesson instead.`);
  }
  const putBack = (paths: string[]): void => {
    // Files are written before any is removed, so that a crash leaves a lesson twice rather than nowhere.
    for (const [path, bytes] of receipt.before) if (bytes && paths.includes(path)) writeAtomic(path, bytes);
    for (const path of paths) if (!receipt.before.get(path)) remove(path);
  };
  const change = receipt.change ?? { paths: [], message: '' };
  const commit = await commitChange(project, settings, { ...change, message: undoMessage(change.message) }, () =>
    putBack(touched),
  );
  for (const id of receipt.ids) copyForWorktrees(project, id);
  // Carrying drops the copies that other worktrees left.
  putBack(touched.filter((path) => isInside(copiesFolder(project), path)));
  return commit;
}

const differs = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? !one.equals(other) : one !== other;

function undoMessage(message: string): string {
  const [subject, ...rest] = message.split('\n');
  return `Undo "${subject}"\n\n${rest.filter((line) => /^(?:Lesson|Decided-by): /.test(line)).join('\n')}`.trimEnd().concat('\n');
}
