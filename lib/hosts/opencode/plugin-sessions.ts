import { spawn } from 'node:child_process';
import { parseObject, stringOf } from '../../base/json.ts';
import { signed } from '../common/output.ts';
import { timeoutSecs } from '../common/timeouts.ts';
import type { EventType, Reply } from '../host.ts';
import { databasePath } from './database.ts';
import { isScriptsSession } from './protocol.ts';

// The plugin's side of a session: what it remembers of one, and how it fires the hooks for it.

/** As much of OpenCode's client as the plugin uses. */
export interface Client {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string; permission?: unknown } }>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
  tui: { showToast(request: { body: object }): Promise<unknown> };
}

export interface Session {
  id: string;
  /** For a subagent, the session that it serves. */
  root: string;
  isHeadless: boolean;
  /** How the context that has yet to get its envelope began. */
  start: 'new' | 'resumed' | 'continued';
  envelope?: Promise<string | undefined>;
  window?: number;
  /** The command that is about to become a prompt. */
  command?: string;
  /** The turn that is running. Another one needs its `settings`, or it would leave plan mode. */
  turn?: { settings: object; continued: boolean };
}

export class Sessions {
  readonly #known = new Map<string, Promise<Session>>();
  readonly created = new Set<string>();

  constructor(
    readonly client: Client,
    readonly folder: string,
    readonly copy: string,
  ) {}

  get(id: string): Promise<Session> {
    const session = this.#known.get(id) ?? this.#lookUp(id);
    this.#known.set(id, session);
    return session;
  }

  has(id: string): boolean {
    return this.#known.has(id);
  }

  all(): Promise<Session[]> {
    return Promise.all(this.#known.values());
  }

  /** Shows the reply's notices. Whatever goes wrong, the reply is empty. */
  async fire(event: EventType, { id, root, isHeadless, window }: Session, facts: object = {}): Promise<Reply> {
    const ofAgent = id === root ? { window } : { agent_id: id };
    const payload = { session_id: root, cwd: this.folder, transcript_path: databasePath(), headless: isHeadless, ...ofAgent };
    const output = parseObject(await this.#run(event, JSON.stringify({ ...payload, ...facts }))) ?? {};
    const reply: Reply = output;
    // The scripts' own complaints, such as that Node is missing, are in Claude Code's form.
    const lines = [...(reply.notices ?? []).map(signed), stringOf(output.systemMessage)].filter(Boolean);
    if (lines.length > 0)
      await this.client.tui.showToast({ body: { message: lines.join('\n'), variant: 'info', duration: 15_000 } }).catch(() => {});
    return reply;
  }

  async #lookUp(id: string): Promise<Session> {
    const { parentID, permission } = (await this.client.session.get({ path: { id } }).catch(() => undefined))?.data ?? {};
    const parent = parentID ? await this.get(parentID) : undefined;
    // `run --attach` is served by a process that people use too.
    const isHeadless = process.argv.includes('run') || (process.argv.includes('serve') && isScriptsSession(permission));
    return { id, root: parent?.root ?? id, isHeadless, start: this.created.has(id) ? 'new' : 'resumed' };
  }

  /** The client sets a plugin no time limit. */
  #run(event: EventType, input: string): Promise<string> {
    const env = process.versions.bun ? { ...process.env, CLAWLIKE_OPENCODE: process.execPath } : process.env;
    const args = [`${this.copy}/hooks/agent.sh`, 'opencode', event];
    const child = spawn('bash', args, { cwd: this.folder, env, stdio: ['pipe', 'pipe', 'ignore'] });
    child.stdin.on('error', () => {}).end(input);
    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      const end = (): void => {
        clearTimeout(deadline);
        child.kill();
        resolve(Buffer.concat(chunks).toString());
      };
      const deadline = setTimeout(end, 1000 * timeoutSecs(event));
      child.on('error', end).on('close', end);
      child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    });
  }
}
