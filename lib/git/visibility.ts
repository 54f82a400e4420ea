import { dirname } from 'node:path';
import { realPath } from '../base/files.ts';
import { findRepository } from '../base/repository.ts';
import { findIgnored } from './git.ts';

/** Whether a file, which need not exist, is in no repository, or is ignored and not tracked by the one it is in. */
export async function staysOutOfGit(path: string): Promise<boolean> {
  const real = realPath(path);
  const repository = findRepository(dirname(real));
  return !repository || (await findIgnored(repository.top, [real])).length > 0;
}
