import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { stat } from './files.ts';
import { MEGABYTE } from './units.ts';

export interface ChildOptions {
  cwd: string;
  timeoutMs: number;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** For a server, which ends with its input: that stays open until the output so far passes this. */
  isAnswered?(stdout: string): boolean;
}

export interface ChildResult {
  code: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

const MAX_OUTPUT = 8 * MEGABYTE;

// The watchdog ends the process group even if the process that set the deadline has been killed.
const WITH_WATCHDOG = '(sleep "$0" && kill -9 0) </dev/null >/dev/null 2>&1 & exec "$@"';

/** Runs a program with no terminal to prompt on. Neither it nor anything it forks outlives the deadline. */
export function runChild(program: string, args: string[], options: ChildOptions): Promise<ChildResult> {
  // Loaded on first use, which most hooks never come to.
  const { spawn }: typeof import('node:child_process') = require('node:child_process');
  const { cwd, env, input = '', timeoutMs, isAnswered } = options;
  const grace = String(Math.ceil(timeoutMs / 1000) + 1);
  const child = spawn('/bin/sh', ['-c', WITH_WATCHDOG, grace, program, ...args], { cwd, env, detached: true });
  const result: ChildResult = { code: null, stdout: '', stderr: '', timedOut: false };
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // Nothing is left of it.
    }
  };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (data: string) => {
      if (result[name].length < MAX_OUTPUT) result[name] += data;
    });
  }
  child.stdin.on('error', () => {})[isAnswered ? 'write' : 'end'](input);
  if (isAnswered) child.stdout.on('data', () => isAnswered(result.stdout) && child.stdin.end());
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(deadline);
      endGroup();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve(result);
    };
    const deadline = setTimeout(() => {
      result.timedOut = result.code === null;
      finish();
    }, timeoutMs);
    child.on('exit', (code) => {
      result.code = code;
      endGroup();
    });
    child.on('error', (error) => {
      result.stderr = error.message;
      finish();
    });
    child.on('close', finish);
  });
}

export function environmentWithout(names: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !names.test(name)));
}

/** Looks on PATH, leaving out relative entries: they would let a repository supply the program. */
export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return stat(path)?.isFile() === true;
  } catch {
    return false;
  }
}
