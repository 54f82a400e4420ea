import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../lib/base/wait.ts';

const PATIENCE_MS = 60_000;

/** A program in a tmux server of its own, driven from the keyboard. */
export class Terminal {
  #tmux;
  #prompt;

  constructor({ dir, env, repo }, command, prompt = '❯') {
    this.#prompt = prompt;
    const socket = join(dir, `${randomUUID().slice(0, 8)}.sock`);
    this.#tmux = (...args) => execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env, encoding: 'utf8' });
    this.#tmux('new-session', '-d', '-x', '200', '-y', '100', '-c', repo, ...command, ';', 'set', 'remain-on-exit', 'on');
  }

  get screen() {
    return this.#tmux('capture-pane', '-p', '-J').replace(/\n\s*\n/g, '\n');
  }

  async until(what, condition) {
    if (!(await waitUntil(condition, PATIENCE_MS))) throw new Error(`Gave up waiting for ${what}. The screen:\n${this.screen}`);
  }

  shows(text) {
    return this.until(`"${text}"`, () => this.screen.includes(text));
  }

  /** An Enter that arrives together with the text counts as part of a paste, so it waits for the echo. */
  async type(text, pauseMs = 0) {
    this.#tmux('send-keys', '-l', text);
    await this.until(`the echo of "${text}"`, () => this.#input.includes(text));
    await sleep(pauseMs);
    this.#tmux('send-keys', 'Enter');
  }

  press(key) {
    this.#tmux('send-keys', key);
  }

  /** Waits until the reply is on screen and the turn's hooks have finished. */
  answered(reply) {
    return this.until(`the turn to end with "${reply}"`, () => {
      const { screen } = this;
      return screen.includes(reply) && !screen.includes('esc to interrupt');
    });
  }

  async exit() {
    await this.type('/exit');
    await this.until('the exit', () => this.#hasExited);
  }

  async close() {
    if (!this.#hasExited) {
      try {
        process.kill(Number(this.#ask('pane_pid')), 'SIGTERM');
      } catch (error) {
        // It may just have ended by itself.
        if (error.code !== 'ESRCH') throw error;
      }
      await waitUntil(() => this.#hasExited, PATIENCE_MS);
    }
    this.#tmux('kill-server');
  }

  /** The last line that opens with the prompt's sign, and those straight above it, for a box that has it on every line. */
  get #input() {
    const lines = this.screen.split('\n');
    const isInput = (line) => line.trimStart().startsWith(this.#prompt.trimStart());
    const last = lines.findLastIndex(isInput);
    return lines.slice(lines.findLastIndex((line, index) => index < last && !isInput(line)) + 1, last + 1).join('\n');
  }

  get #hasExited() {
    return this.#ask('pane_dead') === '1';
  }

  #ask(variable) {
    return this.#tmux('display', '-p', `#{${variable}}`).trim();
  }
}
