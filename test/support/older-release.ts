import { execFileSync, spawnSync } from 'node:child_process';
import { PACKAGE } from './sandbox.ts';
import { scratchFolder } from './scratch.ts';

// Importing this unpacks release 0.1 and installs its dependencies. That needs the caller's npm registry, so it has to come
// before loopback-only.ts, whose second run of the test file inherits the folder.

const COMMIT = 'f49a5bd';

export const skip =
  spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: PACKAGE }).status !== 0 && `this clone lacks commit ${COMMIT}`;

if (!skip) process.env.TEST_OLDER_RELEASE ??= install();

export const OLDER_RELEASE = process.env.TEST_OLDER_RELEASE;

/** Writes the files of 0.1 into the folder. */
export function unpackOlderRelease(folder) {
  const input = execFileSync('git', ['archive', COMMIT], { cwd: PACKAGE, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x', '--no-same-owner', '-m', '-C', folder], { input });
  return folder;
}

function install() {
  const cwd = unpackOlderRelease(scratchFolder());
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], { cwd, stdio: 'pipe' });
  return cwd;
}
