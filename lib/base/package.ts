import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Where the package is. The launcher says, since the bundles may have been built into the cache. */
export function packageRoot(): string {
  return process.env.CLAWLIKE_PACKAGE ?? resolve(__dirname, '../..');
}

export const packageVersion = (): string => JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version;

export const launcherPath = (): string => resolve(packageRoot(), 'bin/clawlike');
