import type * as SimpleGit from 'simple-git';
import { environmentWithout } from '../base/child.ts';
import { failure, messageOf } from '../base/errors.ts';
import { clip, oneLine } from '../base/text.ts';
import { MEGABYTE } from '../base/units.ts';

export interface GitOptions {
  input?: string | Buffer;
  /** A variable without a value is unset. */
  env?: NodeJS.Dict<string>;
  config?: string[];
}

export type PeekOptions = Omit<GitOptions, 'config'> & { timeoutMs?: number };

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

export const COMMITTER = { name: 'clawlike', email: 'clawlike@localhost' };

/** The code of a git that was killed or never started, and so has not cleaned up after itself. */
export const NO_EXIT_CODE = -1;

const DEADLINE_MS = 30_000;
/** Within the time that a host gives a hook. */
const PEEK_DEADLINE_MS = 4_000;
const MAX_PEEK_BYTES = 256 * MEGABYTE;

/** Nothing that the user configured may run, prompt or start maintenance on our account. */
export const SAFE_CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  // A pull can bring a folder that looks like a bare repository, with a configuration of its own.
  'safe.bareRepository=explicit',
  'core.quotePath=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'log.showSignature=false',
  'log.diffMerges=separate',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  'color.ui=false',
];

/** All of git's variables but those that say where its configuration is. One like `GIT_INDEX_FILE` would redirect a command. */
const REDIRECTING = /^GIT_(?!(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$)/;

/** Commands that write neither a ref nor the index. */
const FIRES_NO_HOOK =
  /^(?:cat-file|check-ignore|commit-tree|config|diff-tree|for-each-ref|hash-object|log|ls-files|ls-tree|merge-base|pack-objects|prune-packed|remote|rev-list|rev-parse|show-index|status|symbolic-ref|var)$/;

/** Returns its output, or throws its own words. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  return outputOf(args[0], await tryGit(cwd, args, options)).toString('utf8');
}

/** The same for a command that has been run. */
export function outputOf(command: string | undefined, { code, stdout, stderr }: GitResult): Buffer {
  if (code !== 0) throw failure(`git ${command}: ${clip(oneLine(stderr), 400) || `exit code ${code}`}`, 'git');
  return stdout;
}

/** A one-line answer, or `undefined` where git says no. */
export async function askGit(cwd: string, args: string[]): Promise<string | undefined> {
  const { code, stdout } = await tryGit(cwd, args);
  return code === 0 ? stdout.toString('utf8').trim() || undefined : undefined;
}

export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { simpleGit }: typeof SimpleGit = require('simple-git');
  const config = [...SAFE_CONFIG, ...trustedFolders(), ...(options.config ?? [])];
  let result: GitResult | undefined;
  try {
    // simple-git sleeps for 50 ms after a command that prints nothing. With tracing on, none is silent.
    const traced = environment({ GIT_TRACE: '2', GIT_TRACE_BARE: '1', ...options.env });
    const env = FIRES_NO_HOOK.test(args[0] ?? '') ? traced : withoutConfiguredHooks(cwd, traced);
    await simpleGit({
      baseDir: cwd,
      config,
      allowConfig: [
        ...config.map((setting) => setting.slice(0, setting.indexOf('='))),
        ...Object.entries(env).flatMap(([name, key = '']) => (name.startsWith('GIT_CONFIG_KEY_') ? key : [])),
      ],
      allowEnvironment: Object.keys(env),
      timeout: { block: DEADLINE_MS },
      // The default gives up on output 50 ms after the exit, which cuts it short on a busy machine.
      completion: { onClose: true, onExit: false },
      input: () => options.input,
      // simple-git takes a silent failure for success, so the exit code is read here instead.
      errors: (_error, { exitCode, stdOut, stdErr }) => {
        const stderr = Buffer.concat(stdErr)
          .toString('utf8')
          .replace(/^trace: .*\n/gm, '');
        result = { code: exitCode ?? NO_EXIT_CODE, stdout: Buffer.concat(stdOut), stderr };
        return undefined;
      },
    })
      .env(env)
      .raw(args);
  } catch (error) {
    return { code: NO_EXIT_CODE, stdout: Buffer.alloc(0), stderr: messageOf(error) };
  }
  return result ?? { code: NO_EXIT_CODE, stdout: Buffer.alloc(0), stderr: 'git gave no result' };
}

/**
 * For what a hook reads before it can answer: loading simple-git would take longer than these commands do.
 * It never goes to the network, not even for an object that a partial clone lacks.
 */
export function peekGit(
  cwd: string,
  args: string[],
  { input, env: own, timeoutMs = PEEK_DEADLINE_MS }: PeekOptions = {},
): GitResult {
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  const config = [...SAFE_CONFIG, ...trustedFolders()].flatMap((setting) => ['-c', setting]);
  const env = environment({ GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_FLUSH: '0', ...own });
  const options = { cwd, env, input, timeout: timeoutMs, maxBuffer: MAX_PEEK_BYTES };
  const { status, stdout, stderr, error } = spawnSync('git', [...config, ...args], options);
  if (status === null) throw failure(`git ${args[0]}: ${error ? messageOf(error) : 'it was killed'}`, 'git');
  return { code: status, stdout, stderr: stderr.toString('utf8') };
}

/** What `peekGit` prints, which is nothing where git says no. */
export function peekText(cwd: string, args: string[], options?: PeekOptions): string {
  return peekGit(cwd, args, options).stdout.toString('utf8');
}

/**
 * Since 2.54 git also runs the hooks that its configuration names, whatever `core.hooksPath` says. Each has to be switched
 * off by its name, which may hold a `=` and so cannot be given with `-c`.
 */
export function withoutConfiguredHooks(cwd: string, env: NodeJS.Dict<string>): NodeJS.Dict<string> {
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  const trusted = trustedFolders().flatMap((setting) => ['-c', setting]);
  const args = [...trusted, 'config', '-z', '--name-only', '--get-regexp', '^hook\\..*\\.event$'];
  const keys =
    spawnSync('git', args, { cwd, env, encoding: 'utf8', timeout: DEADLINE_MS }).stdout?.split('\0').slice(0, -1) ?? [];
  if (keys.length === 0) return env;
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const settings = keys.flatMap((key, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key.replace(/event$/, 'enabled')],
    [`GIT_CONFIG_VALUE_${first + index}`, 'false'],
  ]);
  return { ...env, ...Object.fromEntries(settings), GIT_CONFIG_COUNT: String(first + keys.length) };
}

function environment(own: NodeJS.Dict<string>): NodeJS.Dict<string> {
  const all = {
    ...environmentWithout(REDIRECTING),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_AUTHOR_NAME: COMMITTER.name,
    GIT_AUTHOR_EMAIL: COMMITTER.email,
    GIT_COMMITTER_NAME: COMMITTER.name,
    GIT_COMMITTER_EMAIL: COMMITTER.email,
    ...own,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** Containers and CI often say through the environment that a repository of another owner may be used. */
function trustedFolders(): string[] {
  return Object.entries(process.env).flatMap(([name, key]) =>
    /^GIT_CONFIG_KEY_\d+$/.test(name) && key === 'safe.directory'
      ? `${key}=${process.env[name.replace('KEY', 'VALUE')] ?? ''}`
      : [],
  );
}

/** The person at this clone, as their own commits name them. */
export async function gitAuthor(cwd: string): Promise<string | undefined> {
  const name = await askGit(cwd, ['config', '--get', 'user.name']);
  return oneLine(process.env.GIT_AUTHOR_NAME || name || '') || undefined;
}

/** Those of the untracked `paths` that git ignores. */
export async function findIgnored(cwd: string, paths: string[]): Promise<string[]> {
  // check-ignore refuses the setting that makes paths literal, and takes them literally anyway.
  const options = { input: `${paths.join('\0')}\0`, env: { GIT_LITERAL_PATHSPECS: '0' } };
  return (await tryGit(cwd, ['check-ignore', '-z', '--stdin'], options)).stdout.toString('utf8').split('\0').filter(Boolean);
}
