import { stat } from '../../base/files.ts';
import { findRepository } from '../../base/repository.ts';
import { branchOut } from '../../git/ref-files.ts';

const MAX_ENTRIES = 5000;
const ENTRY = /^HEAD@\{(\d+)\} (?:checkout: moving from (\S+) to )?/gm;

/** For a host that records no branch, or only the first. Nothing unless the folder's reflog reaches back to that time. */
export function branchAt(folder: string | undefined, time: number): string | undefined {
  const repository = folder && stat(folder) ? findRepository(folder) : undefined;
  if (!repository) return undefined;
  let branch = branchOut(repository);
  for (const [, seconds, left] of readReflog(repository.top).matchAll(ENTRY)) {
    if (Number(seconds) * 1000 <= time) return branch;
    if (left) branch = /^[\da-f]{40,64}$/.test(left) ? undefined : left;
  }
  return undefined;
}

function readReflog(top: string): string {
  const { peekText }: typeof import('../../git/git.ts') = require('../../git/git.ts');
  const format = ['--no-show-signature', '--date=unix', '--format=%gd %gs'];
  try {
    return peekText(top, ['log', '-g', `-${MAX_ENTRIES}`, ...format, 'HEAD', '--']);
  } catch {
    // A git that is slow or missing costs the session only its branch.
    return '';
  }
}
