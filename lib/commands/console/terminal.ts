import { createInterface, emitKeypressEvents, type Key as Keypress } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { oneLine, printable } from '../../base/text.ts';
import type { Key } from './keys.ts';
import type { Size } from './layout.ts';

/** The alternate screen, no cursor, no wrapping (terminals disagree on the width of emoji), and marked pastes. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export type Input = Key | 'resize' | { signal: (typeof SIGNALS)[number] };

/** The full screen and the keyboard. Input waits in a queue, so nothing typed during a commit is lost. */
export class Terminal {
  readonly #queue: Input[] = [];
  readonly #reader = createInterface({ input: process.stdin, terminal: false, escapeCodeTimeout: 50 });
  #wake = (): void => {};
  #shown: string[] = [];
  #paste?: string;
  #isOpen = false;

  constructor() {
    emitKeypressEvents(process.stdin, this.#reader);
    process.stdin.on('keypress', (_, key: Keypress) => this.#read(key));
    process.stdout.on('resize', () => this.#push('resize'));
    for (const signal of SIGNALS) process.on(signal, () => this.#push({ signal }));
    for (const event of ['close', 'error']) this.#reader.on(event, () => this.#push({ signal: 'SIGHUP' }));
    process.on('exit', () => this.#leave());
    this.#enter();
  }

  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  get hasInput(): boolean {
    return this.#queue.length > 0;
  }

  async next(): Promise<Input> {
    for (;;) {
      const input = this.#queue.shift();
      if (input === 'resize') this.forgetScreen();
      if (input) return input;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  /** Writes only the lines that changed. */
  paint(frame: string): void {
    const lines = (process.env.NO_COLOR ? stripVTControlCharacters(frame) : frame).split('\n');
    const screen = Array.from({ length: this.size.rows }, (_, row) => lines[row] ?? '');
    process.stdout.write(screen.map((line, row) => (line === this.#shown[row] ? '' : `\x1b[${row + 1}H\x1b[2K${line}`)).join(''));
    this.#shown = screen;
  }

  forgetScreen(): void {
    this.#shown = [];
  }

  /** Gives the terminal back as it was found, for an editor or the shell. */
  async lend<T>(use: () => T | Promise<T>): Promise<T> {
    this.#leave();
    try {
      return await use();
    } finally {
      this.#enter();
    }
  }

  close(): void {
    this.#leave();
    this.#reader.close();
  }

  #enter(): void {
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER);
    this.#isOpen = true;
    this.forgetScreen();
  }

  #leave(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false);
  }

  /** A paste is one key, so that its letters are never taken for decisions. */
  #read({ name = '', sequence = '', ctrl, meta, shift }: Keypress): void {
    if (name === 'paste-start') this.#paste = '';
    else if (name === 'paste-end') {
      this.#push({ name: 'paste', text: oneLine(this.#paste ?? '') });
      this.#paste = undefined;
    } else if (this.#paste !== undefined) this.#paste += sequence;
    else if (name === 'return' || name === 'enter') this.#push({ name: 'enter' });
    else if (name === 'tab') this.#push({ name: shift ? 'shift-tab' : 'tab' });
    else if (sequence !== '' && printable(sequence) === sequence) this.#push({ name: sequence, text: sequence });
    else this.#push({ name: ctrl ? `ctrl-${name}` : meta && name !== 'escape' ? `alt-${name}` : name });
  }

  #push(input: Input): void {
    this.#queue.push(input);
    this.#wake();
  }
}
