import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readOwn, realPath } from '../base/files.ts';
import { findRepository, type Repository } from '../base/repository.ts';
import { findIgnored } from './git.ts';

/** Whether a file, which need not exist, is in no repository, or is ignored and not tracked by the one it is in. */
export async function staysOutOfGit(path: string): Promise<boolean> {
  const real = realPath(path);
  const repository = findRepository(dirname(real));
  return !repository || (await findIgnored(repository.top, [real])).length > 0;
}

/** Has git ignore a pattern in this clone alone. */
export function excludeInClone({ commonDir }: Repository, pattern: string): void {
  const path = join(commonDir, 'info/exclude');
  const text = readOwn(path) ?? '';
  if (text.includes(pattern)) return;
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${/[^\n]$/.test(text) ? '\n' : ''}${pattern}\n`);
}
