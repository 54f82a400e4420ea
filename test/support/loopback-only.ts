import { spawnSync } from 'node:child_process';

// Importing this restarts the test file in a network namespace that has only loopback, where the system allows one.
// Elsewhere the file runs as it is, and the sandbox's environment alone points Claude Code at the mock.

const ENTER = ['-rn', 'sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];

if (!process.env.TEST_LOOPBACK_ONLY && spawnSync('unshare', [...ENTER, 'true']).status === 0) {
  const { status } = spawnSync('unshare', [...ENTER, process.execPath, ...process.execArgv, ...process.argv.slice(1)], {
    env: { ...process.env, TEST_LOOPBACK_ONLY: '1' },
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
