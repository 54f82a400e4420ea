import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Writes a transcript the way Claude Code does, a line for each step. */
export class Transcript {
  version = '2.1.358';
  branch = 'main';
  usage = { input_tokens: 100, output_tokens: 20 };
  lastReply: string | undefined;

  constructor(
    readonly path: string,
    readonly session: string,
    readonly cwd: string,
    public time = Date.now(),
  ) {
    mkdirSync(dirname(path), { recursive: true });
  }

  line(fields) {
    this.time += 1000;
    const { cwd, version, session: sessionId, branch: gitBranch } = this;
    const timestamp = new Date(this.time).toISOString();
    return JSON.stringify({ parentUuid: null, uuid: randomUUID(), timestamp, cwd, sessionId, version, gitBranch, ...fields });
  }

  add(fields) {
    appendFileSync(this.path, `${this.line(fields)}\n`);
    return this;
  }

  user(content) {
    return this.add({ type: 'user', origin: { kind: 'human' }, message: { role: 'user', content } });
  }

  assistant(text) {
    this.lastReply = text;
    return this.#block({ type: 'text', text });
  }

  /** A call and its result: `{ output }`, `{ error }` or `{ rejected: reason }`. */
  tool(name, input, { output = 'ok', error, rejected, id = `toolu_${randomUUID()}` } = {}) {
    const refusal = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${rejected}`;
    const failure = rejected === undefined ? error : refusal;
    const result = { type: 'tool_result', tool_use_id: id, content: failure ?? output, is_error: failure !== undefined };
    return this.#block({ type: 'tool_use', id, name, input }).add({ type: 'user', message: { role: 'user', content: [result] } });
  }

  #block(block) {
    const message = { id: `msg_${randomUUID()}`, role: 'assistant', content: [block], usage: this.usage };
    return this.add({ type: 'assistant', message });
  }
}
