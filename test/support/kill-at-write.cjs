// A preload that kills KILL_PROGRAM, such as "stop", at its KILL_AT-th change to a file or start of a child process.
// Each such call is a line in the file KILL_TRACE, whose last line is "killed" or "exited".
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { basename } = require('node:path');

const { KILL_PROGRAM, KILL_AT, KILL_TRACE } = process.env;
const CHANGES = ['writeFileSync', 'appendFileSync', 'renameSync', 'unlinkSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'utimesSync'];

if (basename(process.argv[1] ?? '') === `${KILL_PROGRAM}.cjs`) {
  const trace = fs.openSync(KILL_TRACE, 'w');
  const note = (line) => fs.writeSync(trace, `${line}\n`);
  let calls = 0;
  let isNested = false;

  const watch = (owner, name) => {
    const original = owner[name];
    owner[name] = (...args) => {
      // Compiled code is written by the first few runs only, which would shift the count.
      const isIdle = String(args[0]).includes('dist.code') || (name === 'mkdirSync' && fs.existsSync(args[0]));
      if (isNested || isIdle) return original(...args);
      isNested = true;
      try {
        note(`${name} ${name === 'renameSync' ? args[1] : name === 'spawn' ? args[1].filter((word) => !/^-c$|=/.test(word)) : args[0]}`);
        if (++calls !== Number(KILL_AT)) return original(...args);
        try {
          // The worst moment in a write is when the file has been opened, and holds nothing yet.
          if (name.endsWith('FileSync')) original(args[0], '', args[2]);
        } finally {
          note('killed');
          process.kill(process.pid, 'SIGKILL');
        }
      } finally {
        isNested = false;
      }
    };
  };
  for (const name of CHANGES) watch(fs, name);
  watch(childProcess, 'spawn');
  process.on('exit', () => note('exited'));
}
