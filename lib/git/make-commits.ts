import { git } from './git.ts';
import { quotedPath } from './objects.ts';
import type { Person } from './person.ts';
import { signCommits } from './person.ts';
import { commitHeader } from './side-ref.ts';

export interface NewCommit {
  message: string;
  /** A path without a blob is deleted. */
  changes: { path: string; mode?: string; blob?: string }[];
}

/** fast-import commits only to a ref, and does not write one that is reset before the end. */
const UNSAVED_REF = 'refs/clawlike/unsaved';

/**
 * Makes a chain of commits on `parent`, as clawlike unless a person is given, and moves no ref.
 * fast-import reads only the trees on the way to each path. `write-tree` would make a partial clone fetch every blob that it lacks.
 */
export async function makeCommits(top: string, parent: string, commits: NewCommit[], person?: Person): Promise<string[]> {
  if (commits.length === 0) return [];
  const script = commits.flatMap(({ message, changes }, index) => [
    commitHeader(UNSAVED_REF, message.trimEnd()).replace(
      /^committer .*/m,
      (own) => `mark :${index + 1}\n${person ? `author ${person.author}\ncommitter ${person.committer}` : own}`,
    ),
    index === 0 ? `from ${parent}\n` : '',
    ...changes.map(({ path, mode = '100644', blob }) =>
      blob ? `M ${mode} ${blob} ${quotedPath(path)}\n` : `D ${quotedPath(path)}\n`,
    ),
    `\nget-mark :${index + 1}\n`,
  ]);
  const output = await git(top, ['fast-import', '--quiet', '--done'], {
    input: `${script.join('')}reset ${UNSAVED_REF}\n\ndone\n`,
  });
  const made = output.trim().split('\n');
  return person?.signs ? signCommits(top, made, parent) : made;
}
