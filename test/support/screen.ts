import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { waitUntil } from '../../lib/base/wait.ts';

const PATIENCE_MS = 120_000;

/** A shell in a small window of a private tmux server, with `clawlike` on its PATH. */
export class Screen {
  #tmux;
  #isClosed = false;

  constructor(sandbox, { shell = ['bash', '--noprofile', '--norc'], env = {} } = {}) {
    const socket = join(sandbox.dir, `${randomUUID().slice(0, 8)}.sock`);
    const variables = { ...sandbox.env, PATH: `${join(sandbox.package, 'bin')}:${sandbox.env.PATH}`, PS1: '$ ', ...env };
    this.#tmux = (...args) =>
      execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env: variables, encoding: 'utf8' });
    this.#tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', sandbox.repo, ...shell);
  }

  get text() {
    return this.#tmux('capture-pane', '-p');
  }

  /** With the escape sequences of its colours. */
  get styled() {
    return this.#tmux('capture-pane', '-p', '-e');
  }

  ask(variables) {
    return this.#tmux('display', '-p', variables).trim();
  }

  /** Keys by tmux's names for them. */
  press(...keys) {
    this.#tmux('send-keys', ...keys);
  }

  type(text) {
    this.#tmux('send-keys', '-l', '--', text);
  }

  run(line) {
    this.type(line);
    this.press('Enter');
  }

  /** Copies all output to a file, including what is later drawn over. */
  record(path) {
    this.#tmux('pipe-pane', `cat >'${path}'`);
  }

  paste(text) {
    this.#tmux('set-buffer', text, ';', 'paste-buffer', '-p');
  }

  resize(columns, rows) {
    this.#tmux('resize-window', '-x', String(columns), '-y', String(rows));
  }

  async until(what, condition) {
    if (!(await waitUntil(condition, PATIENCE_MS, 50))) throw new Error(`Gave up waiting for ${what}. The screen:\n${this.text}`);
  }

  shows(wanted: string | RegExp) {
    return this.until(String(wanted), () => (typeof wanted === 'string' ? this.text.includes(wanted) : wanted.test(this.text)));
  }

  close() {
    if (!this.#isClosed) this.#tmux('kill-server');
    this.#isClosed = true;
  }
}
