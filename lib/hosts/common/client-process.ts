import { readlinkSync } from 'node:fs';
import { readOwn } from '../../base/files.ts';

// Some clients do not tell a hook whether anybody is at the keyboard. Their own command line does.

export interface ClientProcess {
  pid: number;
  args: string[];
  hasTerminal: boolean;
}

const MAX_DEPTH = 12;

/** The nearest process above this one whose program, or the script that its program runs, has such a path. */
export function findClientProcess(program: RegExp): ClientProcess | undefined {
  for (let [pid, depth] = [process.ppid, 0]; pid > 0 && depth < MAX_DEPTH; depth++) {
    const found = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
    if (!found) return undefined;
    const [first = '', ...rest] = found.args;
    const script = /(?:^|\/)node$/.test(first) ? rest.find((word) => !word.startsWith('-')) : undefined;
    if (program.test(script ?? first)) return found;
    pid = found.parent;
  }
  return undefined;
}

export const isAtTerminal = (client: ClientProcess | undefined, headlessFlag: RegExp): boolean =>
  client?.hasTerminal === true && !client.args.some((word) => headlessFlag.test(word));

function fromProc(pid: number): (ClientProcess & { parent: number }) | undefined {
  try {
    const parent = Number(/^PPid:\s*(\d+)/m.exec(readOwn(`/proc/${pid}/status`) ?? '')?.[1]);
    const args = (readOwn(`/proc/${pid}/cmdline`) ?? '').split('\0');
    const hasTerminal = [0, 1].every((fd) => /^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`)));
    return { pid, parent, args, hasTerminal };
  } catch {
    return undefined;
  }
}

function fromPs(pid: number): (ClientProcess & { parent: number }) | undefined {
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  const { stdout } = spawnSync('ps', ['-o', 'ppid=', '-o', 'tty=', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  const [parent, terminal, ...args] = (stdout ?? '').trim().split(/\s+/);
  return terminal ? { pid, parent: Number(parent), args, hasTerminal: !terminal.startsWith('?') } : undefined;
}
