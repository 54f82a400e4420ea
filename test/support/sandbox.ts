import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { remove } from '../../lib/base/files.ts';
import { Conversation } from './conversation.ts';
import { LoggedErrors } from './logged-errors.ts';
import { scratchFolder } from './scratch.ts';

export { contextOf } from './conversation.ts';

export const PACKAGE = resolve(__dirname, '../..');

const { TEST_GIT, TEST_TOOLS } = process.env;
let templates = process.env.TEST_TEMPLATES;
/** The scripts use the descriptors below this one. */
const LIFELINE = 9;

/** It brings all of lib/ with it, which a run through the scripts does not need. */
const inProcess = () => require('./in-process.ts');

/**
 * A scratch home and git repository, with an environment made from nothing.
 * No real model is within reach: the provider is `none`, and any `claude` gets a dummy key and a closed loopback port.
 * Tests get one from `memory` or `repository`, below.
 */
export class Sandbox {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'clawlike-')));
  readonly home = join(this.dir, 'home');
  readonly bin = join(this.dir, 'bin');
  package = PACKAGE;
  repo: string;
  env: Record<string, string | undefined> = {
    PATH: [this.bin, TEST_GIT, TEST_TOOLS, '/usr/bin', '/bin'].filter(Boolean).join(':'),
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
  #inProcess = { commands: false, hooks: false };
  #errors = new LoggedErrors();
  #lifelines = [];

  constructor(repoName = 'app', template = undefined) {
    this.repo = join(this.home, repoName);
    for (const folder of [this.repo, this.bin, this.env.TMPDIR]) mkdirSync(folder, { recursive: true });
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.write(join(this.home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n');
    if (template) {
      cpSync(template, this.repo, { recursive: true });
      // The copied index describes other files than these.
      this.git(['update-index', '-q', '--refresh']);
    } else {
      this.git(['init', '-q', '--template=']);
      for (const folder of ['hooks', 'info']) mkdirSync(join(this.repo, '.git', folder));
      this.git(['commit', '-q', '--allow-empty', '-m', 'Start']);
    }
  }

  /** From here on, commands and hooks are calls in this process, one at a time, and a hook waits for its worker. */
  useThisProcess() {
    this.#inProcess = { commands: true, hooks: true };
    return this;
  }

  /** From here on, they are bin/clawlike and the commands of hooks.json. For what bash does, and for races and kills. */
  useScripts() {
    this.#inProcess = { commands: false, hooks: false };
    return this;
  }

  /** The same for hooks alone, where commands only set the scene and read the result. */
  useHookScripts() {
    this.#inProcess = { commands: true, hooks: false };
    return this;
  }

  /** Runs `clawlike init` without touching Claude Code, and commits the starter files. */
  async init(...flags) {
    await this.ok(['init', '--no-wire', ...flags]);
    this.git(['add', '-A']);
    this.git(['commit', '-q', '-m', 'Add memory']);
    return this;
  }

  write(path, content, options?) {
    mkdirSync(dirname(resolve(this.repo, path)), { recursive: true });
    writeFileSync(resolve(this.repo, path), content, options);
  }

  read(path) {
    return readFileSync(resolve(this.repo, path), 'utf8');
  }

  /** The project's folder in the cache. */
  get cache() {
    return join(this.home, '.cache/clawlike-code/projects', this.repo, '@');
  }

  git(args, cwd = this.repo) {
    return execFileSync('git', args, { cwd, env: this.env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 30 }).trimEnd();
  }

  run(program, args, { cwd = this.repo, env = {}, input = '' } = {}): Promise<{ code: number; stdout: string; stderr: string }> {
    // A worker inherits one more pipe, which therefore closes only when that has ended too.
    const stdio = Array.from({ length: LIFELINE + 1 }, (_, fd) => (fd <= 2 || fd === LIFELINE ? 'pipe' : 'ignore'));
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env }, stdio, timeout: 300_000 });
    this.#lifelines.push(new Promise((ended) => child.stdio[LIFELINE].on('error', ended).on('close', ended).resume()));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (data) => {
        output[name] += data;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    const ends = [once(child, 'exit'), once(child.stdout, 'close'), once(child.stderr, 'close')];
    return Promise.all(ends).then(([[code]]) => ({ code, ...output }));
  }

  /** Waits until every process that was started through the scripts has ended, workers included. */
  async workersDone() {
    while (this.#lifelines.length > 0) await this.#lifelines.pop();
  }

  /** Calls functions of lib/ with the sandbox's folder and environment, and returns the result. */
  async call(act, options = {}) {
    return (await this.#watched(() => inProcess().asProcess(this.#asLaunched(options), act))).result;
  }

  /** The service's handle, for passing to the functions of lib/memory inside `call`. */
  open(actor = { by: 'user', through: 'command' }) {
    return this.call(() => require('../../lib/memory/open.ts').openMemory(this.repo, actor));
  }

  /** A command's exit code and output. `options` may give `cwd`, more `env`, and `input`. */
  clawlike(args, options = {}) {
    return this.#watched(() =>
      this.#inProcess.commands
        ? inProcess().commandInProcess(args, this.#asLaunched(options))
        : this.run(join(this.package, 'bin/clawlike'), args, options),
    );
  }

  /** The standard output of a command that must succeed. */
  async ok(args, options?) {
    const { code, stdout, stderr } = await this.clawlike(args, options);
    assert.ok(code === 0, `clawlike ${args.join(' ')} exited with ${code}: ${stderr}${stdout}`);
    return stdout;
  }

  /** All the output of a command that must exit with `expected`. */
  async fails(expected, args, options?) {
    const { code, stdout, stderr } = await this.clawlike(args, options);
    assert.ok(code === expected, `clawlike ${args.join(' ')} exited with ${code}, not ${expected}: ${stderr}${stdout}`);
    return stdout + stderr;
  }

  async json(args, options?) {
    const { stdout, stderr } = await this.clawlike([...args, '--json'], options);
    if (stdout === '') throw new Error(`clawlike ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout);
  }

  sync(options?) {
    return this.ok(['sync'], options);
  }

  /** That field of each lesson that `clawlike lessons` lists, sorted. */
  async lessons(field, flags = [], options = {}) {
    return (await this.json(['lessons', ...flags], options)).map((lesson) => lesson[field]).sort();
  }

  /** How many lines of all sessions hold the text. */
  async found(text, options?) {
    return (await this.json(['search', '--fixed', text], options)).length;
  }

  transcript({ session = randomUUID(), cwd = this.repo, time = undefined } = {}) {
    const folder = join(this.env.CLAUDE_CONFIG_DIR, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'));
    return new Conversation(this, join(folder, `${session}.jsonl`), session, cwd, time);
  }

  /** Runs all of an event's commands, at once as the host does if through the scripts. Returns what they printed, parsed. */
  async hook(event, transcript, fields = {}, env = {}) {
    const { hooks } = JSON.parse(readFileSync(join(this.package, 'hooks/hooks.json'), 'utf8'));
    const { session: session_id, path: transcript_path, cwd, lastReply } = transcript;
    const usual = { SessionStart: { source: 'startup' }, Stop: { stop_hook_active: false, last_assistant_message: lastReply } };
    const input = JSON.stringify({ session_id, transcript_path, cwd, hook_event_name: event, ...usual[event], ...fields });
    const options = { cwd, input, env: { CLAUDE_PLUGIN_ROOT: this.package, CLAUDE_PROJECT_DIR: cwd, ...env } };
    const commands = hooks[event].flatMap((group) => group.hooks);
    const results = await this.#watched(() =>
      this.#inProcess.hooks
        ? inProcess().hookInProcess(event, commands.length, this.#asLaunched(options))
        : Promise.all(commands.map(({ command }) => this.run('/bin/sh', ['-c', command], options))),
    );
    const failed = results.find(({ code, stderr }) => code !== 0 || stderr !== '');
    if (failed) throw new Error(`${event} exited with ${failed.code}: ${failed.stderr}`);
    return results.filter(({ stdout }) => stdout !== '').map(({ stdout }) => JSON.parse(stdout));
  }

  /** Sets the product's clock forward. The first call also sets it to noon, so that no test sees the day change by chance. */
  letPass(seconds) {
    const untilNoon = 43_200 - (Math.floor(Date.now() / 1000) % 86_400) + new Date().getTimezoneOffset() * 60;
    this.env.FAKE_CLOCK_SECS = String(Number(this.env.FAKE_CLOCK_SECS ?? untilNoon) + seconds);
    this.env.NODE_OPTIONS = `--require ${JSON.stringify(join(PACKAGE, 'test/support/fake-clock.cjs'))}`;
  }

  /** The product must log an error whose "area: message" holds this text or matches this pattern. Any other fails the test. */
  expectError(pattern) {
    this.#errors.expect(pattern);
  }

  /** For an error that depends on who wins a race or where a kill lands, and so may not happen. */
  tolerateError(pattern) {
    this.#errors.tolerate(pattern);
  }

  /** Waits for the workers, deletes everything, and fails unless the errors that were logged are those that were declared. */
  async close() {
    await this.workersDone();
    this.#errors.collect(this.dir);
    remove(this.dir);
    this.#errors.check();
  }

  #asLaunched({ cwd = this.repo, env = {}, input = '' }) {
    return { cwd, input, env: { ...this.env, CLAWLIKE_PACKAGE: this.package, ...env } };
  }

  /** The log may be deleted by this step, as by purge, or by the test right after it. */
  async #watched(step) {
    const collect = () => this.#errors.collect(join(this.home, '.cache'));
    collect();
    try {
      return await step();
    } finally {
      collect();
    }
  }
}

/** A sandbox with a repository and no memory, which runs the product in this process and is closed when the test ends. */
export function repository(test, template?) {
  const box = new Sandbox('app', template).useThisProcess();
  test.after(() => box.close());
  return box;
}

/** The same after `clawlike init` with these flags. */
export async function memory(test, ...flags) {
  return repository(test, await templateFor(flags));
}

/** An initialised repository to copy, which is built once for the whole run. */
async function templateFor(flags) {
  templates ??= scratchFolder();
  const template = join(templates, `memory${flags.join('')}`);
  if (existsSync(template)) return template;
  const box = new Sandbox();
  // Only the built program has bundles to vendor.
  await (flags.includes('--vendor') ? box : box.useThisProcess()).init(...flags);
  const draft = `${template}-${process.pid}`;
  cpSync(box.repo, draft, { recursive: true });
  await box.close();
  try {
    renameSync(draft, template);
  } catch (error) {
    // Another test file may have been quicker.
    if (!existsSync(template)) throw error;
  }
  return template;
}
