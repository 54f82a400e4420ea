import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { remove } from '../../lib/base/files.ts';
import { Transcript } from './transcript.ts';

export const PACKAGE = resolve(__dirname, '../..');

/**
 * A scratch home and git repository, with an environment made from nothing.
 * No real model is within reach: the provider is `none`, and any `claude` gets a dummy key and a closed loopback port.
 */
export class Sandbox {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'clawlike-')));
  readonly home = join(this.dir, 'home');
  readonly bin = join(this.dir, 'bin');
  package = PACKAGE;
  repo: string;
  env: Record<string, string | undefined> = {
    PATH: [this.bin, process.env.TEST_TOOLS, '/usr/bin', '/bin'].filter(Boolean).join(':'),
    HOME: this.home,
    TMPDIR: join(this.dir, 'tmp'),
    CLAUDE_CONFIG_DIR: join(this.home, '.claude'),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    ANTHROPIC_API_KEY: 'dummy-key-for-the-local-mock-only',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAWLIKE_PROVIDER: 'none',
  };

  constructor(repoName = 'app') {
    this.repo = join(this.home, repoName);
    for (const folder of [this.repo, this.bin, this.env.TMPDIR]) mkdirSync(folder, { recursive: true });
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.write(join(this.home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n');
    this.git(['init', '-q']);
    this.git(['commit', '-q', '--allow-empty', '-m', 'Start']);
  }

  /** Runs `clawlike init` without touching Claude Code, and commits the starter files. */
  async init(...flags) {
    const { code, stderr } = await this.clawlike(['init', '--no-wire', ...flags]);
    if (code !== 0) throw new Error(stderr);
    this.git(['add', '-A']);
    this.git(['commit', '-q', '-m', 'Add memory']);
    return this;
  }

  write(path, content) {
    mkdirSync(dirname(resolve(this.repo, path)), { recursive: true });
    writeFileSync(resolve(this.repo, path), content);
  }

  read(path) {
    return readFileSync(resolve(this.repo, path), 'utf8');
  }

  git(args, cwd = this.repo) {
    return execFileSync('git', args, { cwd, env: this.env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 30 }).trimEnd();
  }

  run(program, args, { cwd = this.repo, env = {}, input = '' } = {}): Promise<{ code: number; stdout: string; stderr: string }> {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env }, timeout: 300_000 });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (data) => {
        output[name] += data;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    return new Promise((done, fail) => child.on('error', fail).on('close', (code) => done({ code, ...output })));
  }

  clawlike(args, options?) {
    return this.run(join(this.package, 'bin/clawlike'), args, options);
  }

  async json(args, options?) {
    const { stdout, stderr } = await this.clawlike([...args, '--json'], options);
    if (stdout === '') throw new Error(`clawlike ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout);
  }

  transcript({ session = randomUUID(), cwd = this.repo, time = undefined } = {}) {
    const folder = join(this.env.CLAUDE_CONFIG_DIR, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'));
    return new Transcript(join(folder, `${session}.jsonl`), session, cwd, time);
  }

  /** Runs all of an event's commands at once, as the host does, and returns what they printed, parsed. */
  async hook(event, transcript, fields = {}, env = {}) {
    const { hooks } = JSON.parse(readFileSync(join(this.package, 'hooks/hooks.json'), 'utf8'));
    const { session: session_id, path: transcript_path, cwd, lastReply } = transcript;
    const usual = { SessionStart: { source: 'startup' }, Stop: { stop_hook_active: false, last_assistant_message: lastReply } };
    const input = JSON.stringify({ session_id, transcript_path, cwd, hook_event_name: event, ...usual[event], ...fields });
    const options = { cwd, input, env: { CLAUDE_PLUGIN_ROOT: this.package, CLAUDE_PROJECT_DIR: cwd, ...env } };
    const commands = hooks[event].flatMap((group) => group.hooks);
    const results = await Promise.all(commands.map(({ command }) => this.run('/bin/sh', ['-c', command], options)));
    const failed = results.find(({ code, stderr }) => code !== 0 || stderr !== '');
    if (failed) throw new Error(`${event} exited with ${failed.code}: ${failed.stderr}`);
    return results.filter(({ stdout }) => stdout !== '').map(({ stdout }) => JSON.parse(stdout));
  }

  /** Waits for the worker, then deletes everything. */
  async close() {
    await this.clawlike(['sync']).catch(() => {});
    remove(this.dir);
  }
}

/** A sandbox with an initialised memory, which is removed when the test ends. */
export async function memory(test, ...flags) {
  const sandbox = new Sandbox();
  test.after(() => sandbox.close());
  return sandbox.init(...flags);
}

/** The text that hook outputs add to the model's context. */
export function contextOf(outputs) {
  return outputs.flatMap((output) => output.hookSpecificOutput?.additionalContext ?? []).join('\n');
}
