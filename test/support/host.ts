import './loopback-only.ts';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { startMockApi } from './mock-api.ts';
import { PACKAGE, Sandbox } from './sandbox.ts';
import { Terminal } from './terminal.ts';

/** npm ran no install script, so the binary is still in the package for this platform. */
function findClaude() {
  if (process.env.TEST_CLAUDE) return process.env.TEST_CLAUDE;
  const scope = join(PACKAGE, 'test/node_modules/@anthropic-ai');
  const platform = `claude-code-${process.platform}-${process.arch}`;
  const name = readdirSync(scope).find((folder) => folder.startsWith(platform));
  if (!name) throw new Error(`${platform} is not installed. Run "npm run test:host".`);
  return join(scope, name, 'claude');
}

/** Links a program into the sandbox, whose PATH has only the system's folders. */
export function lend(sandbox, program) {
  const path = execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();
  if (!existsSync(join(sandbox.bin, program))) symlinkSync(path, join(sandbox.bin, program));
}

const LISTS = Object.fromEntries(['keywords', 'situations', 'errors', 'cites', 'supersedes'].map((name) => [name, []]));
const EMPTY_PROPOSAL = { ...LISTS, reason: '', kind: 'rule', owner: null, contradicts: '', check: null };

/** A sandbox with the published Claude Code on its PATH, and a scripted API as the only model. */
export class Host extends Sandbox {
  /** What the classifier proposes when it is shown a lesson's quote. */
  proposals = [];
  classifierMs = 0;
  /** Passed to every session. Without it, a session has only what is installed. */
  flags = [];
  #terminals = [];
  #sessionFolders = new Set<string>();

  constructor(readonly api) {
    super();
    symlinkSync(findClaude(), join(this.bin, 'claude'));
    Object.assign(this.env, {
      ANTHROPIC_BASE_URL: api.url,
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      // `print` stands in for a person, as a terminal takes much longer.
      CLAWLIKE_LEARN_FROM_SCRIPTS: '1',
      DISABLE_AUTOUPDATER: '1',
      SHELL: '/bin/bash',
      TERM: 'xterm-256color',
    });
    const firstRunAnswers = {
      hasCompletedOnboarding: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [this.env.ANTHROPIC_API_KEY.slice(-20)] },
      projects: { [this.repo]: { hasTrustDialogAccepted: true } },
    };
    this.write(join(this.env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(firstRunAnswers));
    api.route = (body) => this.#answerBackgroundCall(body);
  }

  /** The requests of the agent loop, as opposed to clawlike's own calls and the host's housekeeping. */
  get turns() {
    return this.api.requests.filter(({ body }) => body.tools?.some(({ name }) => name === 'Bash'));
  }

  get classifierCalls() {
    return this.api.requests.filter(({ body }) => Object.keys(fieldsAskedFor(body) ?? {}).join() === 'lessons');
  }

  /** The conversation as the model last received it. */
  get received() {
    return textOf(this.turns.at(-1));
  }

  get toolResults() {
    const blocks = this.turns.at(-1).body.messages.flatMap(({ content }) => content);
    return blocks.filter(({ type }) => type === 'tool_result').map(({ content }) => flatten(content));
  }

  /** The session files, once the worker has finished. */
  async savedSessions() {
    await this.clawlike(['sync']);
    const names = readdirSync(join(this.repo, '.clawlike/sessions')).filter((name) => name.endsWith('.md'));
    return names.map((name) => this.read(`.clawlike/sessions/${name}`));
  }

  async succeed(program, args, options?) {
    const result = await this.run(program, args, options);
    if (result.code !== 0) throw new Error(`${program} ${args.join(' ')}: ${result.stderr}${result.stdout}`);
    return result;
  }

  claude(args, options?) {
    return this.succeed('claude', args, options);
  }

  print(prompt, args = [], { cwd = this.repo } = {}) {
    this.#sessionFolders.add(cwd);
    return this.claude(['-p', prompt, ...this.#sessionFlags(), ...args], { cwd });
  }

  /** Starts a session, and says whether the model was given the envelope. */
  async hasMemory(cwd = this.repo) {
    await this.print('Hello', [], { cwd });
    return this.received.includes('<persistent-memory');
  }

  async interactive(args = []) {
    lend(this, 'tmux');
    const terminal = new Terminal(this, ['claude', ...this.#sessionFlags(), ...args]);
    this.#terminals.push(terminal);
    await terminal.shows('❯');
    return terminal;
  }

  async close() {
    try {
      for (const terminal of this.#terminals) await terminal.close();
      // The host hands no pipe on to its hooks, so only sync can wait for their workers. Each clone has its own.
      for (const cwd of new Set([this.repo, ...this.#sessionFolders]))
        if (existsSync(cwd)) await this.clawlike(['sync'], { cwd });
      await super.close();
    } finally {
      this.api.close();
    }
  }

  // The default, auto mode, asks the API about each tool call and opens a dialog when a mock answers.
  #sessionFlags() {
    return ['--permission-mode', 'default', ...this.flags];
  }

  #answerBackgroundCall(body) {
    const fields = fieldsAskedFor(body);
    if (!fields) return undefined;
    // Older clients go on until the model ends its turn.
    if ([body.messages.at(-1).content].flat().some(({ type, is_error }) => type === 'tool_result' && !is_error)) return 'Done.';
    const lessons = this.proposals
      .filter(({ quote }) => textOf({ body }).includes(quote))
      .map((proposal) => ({ ...EMPTY_PROPOSAL, ...proposal }));
    return {
      delayMs: fields.lessons && this.classifierMs,
      tool: 'StructuredOutput',
      input: fields.summary ? summaryWith(fields) : { lessons },
    };
  }
}

/** A host with nothing set up, which is removed when the test ends. */
export async function bareHost(test) {
  const host = new Host(await startMockApi());
  test.after(() => host.close());
  return host;
}

/** A host with an initialised memory, whose sessions load the plugin from the working tree. */
export async function hostWithMemory(test) {
  const host = await bareHost(test);
  host.flags = ['--plugin-dir', PACKAGE];
  return host.init();
}

export function bash(command) {
  return { tool: 'Bash', input: { command } };
}

export function textOf({ body }) {
  return flatten(body.messages);
}

export function occurrences(text, part) {
  return text.split(part).length - 1;
}

function fieldsAskedFor(body) {
  return body.tools?.find(({ name }) => name === 'StructuredOutput')?.input_schema.properties;
}

function flatten(content) {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? flatten(block.content ?? '')).join('\n');
}

/** The host checks the answer against its schema, in which every field is required. */
function summaryWith(fields) {
  return { ...Object.fromEntries(Object.keys(fields).map((name) => [name, []])), summary: 'A scripted summary.' };
}
