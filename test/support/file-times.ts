import { spawnSync } from 'node:child_process';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scanTime } from '../../lib/project/cache.ts';
import { eventually } from './assertions.ts';

// BusyBox's find cannot compare change times at all, so there is nothing to wait for there.
const IS_NEWER =
  '[ later -nt earlier ] && ! find earlier -cnewer later | grep -q . && { ! seen=$(find later -cnewer earlier) || [ -n "$seen" ]; }';

/**
 * Returns once the scripts' own tools see what is written from now on, back-dated notes included, as newer than all before.
 * That takes a few milliseconds, or seconds where bash or find compares whole ones. A sleep could only guess which.
 */
export async function letFileTimesPass({ dir, env }) {
  writeFileSync(join(dir, 'earlier'), 'x');
  await eventually(() => {
    writeFileSync(join(dir, 'later'), 'x');
    utimesSync(join(dir, 'later'), scanTime(), scanTime());
    return spawnSync('bash', ['--norc', '-c', IS_NEWER], { cwd: dir, env, stdio: 'ignore' }).status === 0;
  });
}
