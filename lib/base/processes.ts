import { readlinkSync } from 'node:fs';
import { codeOf } from './errors.ts';
import { listFolder, readOwn, realPath } from './files.ts';

/** Linux gives this number to the PID namespace that it boots with. */
const FIRST_NAMESPACE = 'pid:[4026531836]';
const TICKS_PER_SECOND = 100;
const DEADLINE_MS = 3_000;

export interface Running {
  pid: number;
  /** Where the system joins them with spaces, an argument that holds one comes in pieces. */
  args: string[];
}

export interface ProcessDetails extends Running {
  parent: number;
  hasTerminal: boolean;
}

export function isRunning(pid: number): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false;
  }
  // A container without an init process never reaps a killed worker.
  return !/\) Z /.test(readOwn(`/proc/${pid}/stat`) ?? '');
}

/**
 * Names the sandbox or container within which this process's ids hold, and is empty outside one.
 * The kernel uses a namespace's number again, so the name also has the time at which it began.
 */
export function processSpace(): string {
  const namespace = targetOf('/proc/self/ns/pid');
  return namespace === '' || namespace === FIRST_NAMESPACE ? '' : `${namespace}${firstProcessTicks()}`;
}

/** A process that started before this time is outside the sandbox or container, and cannot be seen. */
export function visibleSince(): number {
  if (processSpace() === '') return 0;
  const uptime = Number.parseFloat(readOwn('/proc/uptime') ?? '');
  return Date.now() - 1000 * (uptime - firstProcessTicks() / TICKS_PER_SECOND) || Date.now();
}

const firstProcessTicks = (): number => Number((readOwn('/proc/1/stat') ?? '').replace(/^.*\) /s, '').split(' ')[19]);

/** Nothing where the system does not show them. On Linux `ps` would only read /proc too. */
export function listProcesses(): Running[] | undefined {
  const listed =
    process.platform === 'linux'
      ? listFolder('/proc')
          .filter((name) => /^\d+$/.test(name))
          .map((pid) => ({ pid: Number(pid), args: argsOf(pid) }))
      : Array.from(
          ask('ps', ['-xww', '-o', 'pid=', '-o', 'command=']).matchAll(/^ *(\d+) +(.*)$/gm),
          ([, pid, command = '']) => ({
            pid: Number(pid),
            args: command.split(' '),
          }),
        );
  return listed.length > 0 ? listed : undefined;
}

/** Nothing if it has gone, or the system does not tell. */
export function describeProcess(pid: number): ProcessDetails | undefined {
  if (process.platform !== 'linux') {
    const said = ask('ps', ['-ww', '-o', 'ppid=', '-o', 'tty=', '-o', 'args=', '-p', String(pid)]);
    const [parent, terminal, ...args] = said.trim().split(/\s+/);
    return terminal ? { pid, parent: Number(parent), args, hasTerminal: !terminal.startsWith('?') } : undefined;
  }
  const parent = /^PPid:\s*(\d+)/m.exec(readOwn(`/proc/${pid}/status`) ?? '')?.[1];
  const hasTerminal = [0, 1].every((fd) => /^\/dev\/(?:pts|tty)/.test(targetOf(`/proc/${pid}/fd/${fd}`)));
  return parent === undefined ? undefined : { pid, parent: Number(parent), args: argsOf(pid), hasTerminal };
}

const argsOf = (pid: number | string): string[] => (readOwn(`/proc/${pid}/cmdline`) ?? '').split('\0');

function targetOf(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    return '';
  }
}

/** A process's working folder or its executable, if the system tells. */
export function pathOfProcess(pid: number, which: 'cwd' | 'exe'): string | undefined {
  const link = `/proc/${pid}/${which}`;
  if (process.platform === 'linux') return realPath(link).startsWith('/proc/') ? undefined : realPath(link);
  return /^n(\/.*)/m.exec(ask('lsof', ['-a', '-p', String(pid), '-d', which === 'exe' ? 'txt' : 'cwd', '-Fn']))?.[1];
}

function ask(program: string, args: string[]): string {
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  // macOS keeps lsof in /usr/sbin, which not every PATH has.
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, LC_ALL: 'en_US.UTF-8' };
  return spawnSync(program, args, { cwd: '/', env, encoding: 'utf8', timeout: DEADLINE_MS, maxBuffer: 2 ** 26 }).stdout ?? '';
}
