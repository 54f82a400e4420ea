import { resolve } from 'node:path';

/** Where the package is. The launcher says, since the bundles may have been built into the cache. */
export function packageRoot(): string {
  return process.env.CLAWLIKE_PACKAGE ?? resolve(__dirname, '../..');
}
