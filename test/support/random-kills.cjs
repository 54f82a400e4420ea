// Preloaded into the product's processes. While the file KILL_LOG exists, each sends SIGKILL to itself, to a git that it
// started or to both, at points drawn from KILL_SEED, and notes that in the file.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { basename } = require('node:path');
const { seededRandom } = require('./seeded-random.cjs');

const { KILL_LOG, KILL_SEED } = process.env;
const program = basename(process.argv[1] ?? '');
const random = seededRandom(`${KILL_SEED} ${program}`);
const CHANCE = { file: 0.004, git: 0.01, lockingGit: 0.2 };

function strike(where, victims) {
  if (!fs.existsSync(KILL_LOG)) return;
  fs.writeFileSync(KILL_LOG, `${program} ${where}\n`, { flag: fs.constants.O_APPEND | fs.constants.O_WRONLY });
  for (const victim of victims) victim();
}

const killSelf = () => process.kill(process.pid, 'SIGKILL');

for (const name of ['renameSync', 'rmSync', 'linkSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (random() < CHANCE.file) strike(name, [killSelf]);
    return original(...args);
  };
}

const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  const child = spawn(command, args, options);
  const locking = args.find((word) => ['update-ref', 'update-index', 'fast-import', 'push', 'fetch'].includes(word));
  if (command !== process.execPath && random() < (locking ? CHANCE.lockingGit : CHANCE.git)) {
    const killChild = () => child.kill('SIGKILL');
    const victims = [[killChild], [killSelf], [killChild, killSelf]][Math.floor(random() * 3)];
    // A timer could not aim within the few milliseconds for which git runs.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, random() * 6);
    strike(locking ?? 'git', victims);
  }
  return child;
};
