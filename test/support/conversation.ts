import { Transcript } from './transcript.ts';

/** The text that hook outputs add to the model's context. Like the host, it delivers no part over 10,000 characters. */
export function contextOf(outputs) {
  const parts = outputs.flatMap((output) => output.hookSpecificOutput?.additionalContext ?? []);
  return parts.filter((part) => part.length <= 10_000).join('\n');
}

/** A transcript that can also fire its session's hooks. */
export class Conversation extends Transcript {
  #box;

  constructor(box, ...transcript) {
    super(...transcript);
    this.#box = box;
  }

  /** What the model is given at the start. */
  async start(source = 'startup') {
    return contextOf(await this.#box.hook('SessionStart', this, { source }));
  }

  /** What PreToolUse prints for a shell command. */
  bash(command, fields = {}) {
    return this.#box.hook('PreToolUse', this, { tool_name: 'Bash', tool_input: { command }, ...fields });
  }

  /** A prompt and its reply. Returns what Stop prints. */
  turn(prompt, reply = 'Done.') {
    return this.user(prompt).assistant(reply).stop();
  }

  /** The same, and then `clawlike sync`. */
  async settledTurn(prompt, reply?) {
    const outputs = await this.turn(prompt, reply);
    await this.#box.sync({ cwd: this.cwd });
    return outputs;
  }

  stop({ continued = false } = {}) {
    return this.#box.hook('Stop', this, { stop_hook_active: continued });
  }

  /** SessionEnd, and then `clawlike sync`, whose report it returns. */
  async end() {
    await this.#box.hook('SessionEnd', this);
    return this.#box.sync({ cwd: this.cwd });
  }

  /** The session file. */
  get saved() {
    return this.#box.read(`.clawlike/sessions/${this.session}.md`);
  }

  /** The session as the side ref has it. */
  get committed() {
    return this.#box.git(['show', `refs/clawlike/sessions:sessions/${this.session.slice(0, 2)}/${this.session}.md`]);
  }
}
