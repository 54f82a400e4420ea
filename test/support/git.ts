import { rmSync } from 'node:fs';
import { join } from 'node:path';

/** A bare repository, which becomes `origin` and gets the current branch. Returns its path. */
export function addRemote(box) {
  const remote = join(box.dir, 'remote.git');
  box.git(['init', '-q', '--bare', '--template=', remote]);
  box.git(['remote', 'add', 'origin', remote]);
  box.git(['push', '-q', '-u', 'origin', 'HEAD']);
  return remote;
}

/** That person's clone of `origin`, in the same home. Returns its path. */
export function cloneAs(box, person, origin = box.repo) {
  const clone = join(box.home, person);
  box.git(['clone', '-q', '-c', `user.name=${person}`, `file://${origin}`, clone]);
  return clone;
}

/** A commit by the user. */
export function commitFile(box, path, content = `${path}\n`) {
  box.write(path, content);
  box.git(['add', '--', path]);
  box.git(['commit', '-q', '-m', `Change ${path}`, '--', path]);
}

/** Every change that is not committed. */
export const gitStatus = (box, cwd = box.repo) => box.git(['status', '--porcelain', '--untracked-files=all'], cwd);
export const lastSubject = (box, cwd = box.repo) => box.git(['log', '-1', '--format=%s'], cwd);
export const branchesOf = (box, remote) => box.git(['for-each-ref', '--format=%(refname:short)'], remote).split('\n');

/** What `act` returns, and how many git processes it starts. */
export async function countGitRuns(box, act) {
  const [spy, log] = [join(box.bin, 'git'), join(box.dir, 'git-runs')];
  box.write(log, '');
  box.write(spy, `#!/bin/sh\necho >>'${log}'\nPATH=\${PATH#*:} exec git "$@"\n`, { mode: 0o755 });
  try {
    return { result: await act(), count: box.read(log).length };
  } finally {
    rmSync(spy);
  }
}
