import { failure } from '../base/errors.ts';
import { assertNoSymlink } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { bytesInForce } from '../lessons/store.ts';
import { displayPath } from '../project/display-path.ts';
import type { Project } from '../project/project.ts';
import type { CommitOutcome } from './commit-due.ts';
import { type Change, recordChange, type Snapshot } from './record.ts';

/** What it takes to put back every file that a decision wrote. */
export interface Receipt {
  before: Snapshot;
  after: Snapshot;
  change: Change;
}

export function snapshot(project: Project, paths: Iterable<string>): Snapshot {
  return new Map(unique(paths).map((path) => [path, bytesInForce(project, path)]));
}

/** Puts the files back in a decision of its own, since the first may have been pushed. The caller holds the lessons lock. */
export async function restore(project: Project, { before, after, change }: Receipt): Promise<CommitOutcome> {
  const now = snapshot(project, after.keys());
  const touched = [...before].filter(([path, bytes]) => differs(bytes, after.get(path)));
  for (const [path] of touched) {
    assertNoSymlink(path);
    if (differs(now.get(path), after.get(path)))
      throw failure(`It cannot be undone: ${displayPath(project, path)} has changed since. Edit the lesson instead.`);
  }
  // Files are written before any is removed, so that a crash leaves a lesson twice rather than nowhere.
  const files: Snapshot = new Map(
    touched.filter(([path]) => change.files.has(path)).sort(([, a], [, b]) => Number(!a) - Number(!b)),
  );
  const lines: Snapshot = new Map(touched.filter(([path]) => !change.files.has(path)));
  const pending = change.pending && { files: lines, of: { verb: 'Settle' as const, id: change.pending.of.id } };
  return (await recordChange(project, { files, pending, message: undoMessage(change.message), noCommit: change.noCommit }))
    .commit;
}

const differs = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? !one.equals(other) : one !== other;

function undoMessage(message: string): string {
  const [subject, ...rest] = message.split('\n');
  return `Undo "${subject}"\n\n${rest.filter((line) => /^(?:Lesson|Decided-by): /.test(line)).join('\n')}`.trimEnd().concat('\n');
}
