import assert from 'node:assert/strict';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lend } from '../support/host.ts';
import { PACKAGE, Sandbox } from '../support/sandbox.ts';
import { Terminal } from '../support/terminal.ts';

/** Each only notes in the repository that it ran, since a sandbox lets it write nowhere else. */
const PROGRAMS = ['npm', 'deploy', 'migrate', 'reindex', 'harmless', 'checks', 'release'];
const LOG = 'ran.log';

/** A sandbox with one published client on its PATH, and a scripted API as the only model. */
export class Client extends Sandbox {
  #terminal;
  /** The brief of a subagent, and what that then does. */
  subagent = { brief: undefined, script: [], requests: [] };

  constructor(
    readonly driver,
    readonly api,
  ) {
    super();
    Object.assign(this.env, { SHELL: '/bin/bash', TERM: 'xterm-256color', CLAWLIKE_NODE: join(this.bin, 'noted-node') });
    symlinkSync(driver.program(), join(this.bin, driver.command ?? driver.id));
    // Some clients run commands in a login shell, for which the system resets PATH.
    this.write(join(this.home, '.bash_profile'), `PATH=${this.env.PATH}\n`);
    this.write('.git/info/exclude', `${LOG}\n`);
    this.write(LOG, '');
    const log = join(this.repo, LOG);
    for (const name of PROGRAMS) this.program(name, `echo ${name} >>'${log}'`);
    // The worker reads descriptor 3 to its end, so only Node may keep that open.
    this.program(
      'noted-node',
      `exec 5<&0; node "$@" <&5 & exec 3>&-; wait $!; status=$?\nfor word; do case $word in *.cjs) echo "$\{word##*/}" >>'${log}' ;; esac; done\nexit $status`,
    );
    driver.configure(this);
    api.route = (body) => this.#answerAside(body);
    this.useHookScripts();
  }

  program(name, script) {
    this.write(join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** The programs above that have run, and each of clawlike's that Node has run to its end, in order. */
  get ran() {
    return this.read(LOG).split('\n').filter(Boolean);
  }

  get programs() {
    return this.ran.filter((name) => !name.endsWith('.cjs'));
  }

  /** All the text of the main agent's latest request. */
  get received() {
    return textOf(
      this.api.requests.findLast(({ body }) => this.driver.isTurn(body) && !this.subagent.requests.includes(body)).body,
    );
  }

  putOnPath() {
    symlinkSync(join(PACKAGE, 'bin/clawlike'), join(this.bin, 'clawlike'));
  }

  /** What a user does: installs the command, runs `init`, commits, and answers the client's questions. */
  async wire({ trusted = true } = {}) {
    this.putOnPath();
    await this.ok(['init', '--agent', this.driver.id]);
    this.commitAll();
    if (trusted) await this.driver.trust?.(this);
    return this;
  }

  commitAll() {
    this.git(['add', '-A']);
    this.git(['commit', '-q', '--allow-empty', '-m', 'Set up']);
  }

  /** A lesson that is in no envelope and no commit, so that only a hook can bring it to the model. */
  teach(text, ...flags) {
    return this.json(['remember', text, '--target', 'none', '--scope', 'personal', ...flags]);
  }

  /** Runs the client headless, with a model that does these things. Returns what it printed. */
  async print(prompt, ...steps) {
    this.api.script = steps.flat();
    const { code, stdout, stderr } = await this.run(this.driver.command ?? this.driver.id, this.driver.headless(prompt));
    assert.equal(code, 0, stderr + stdout);
    assert.deepEqual(this.api.script, [], 'the client ended before the script did');
    return stdout;
  }

  async openTerminal() {
    lend(this, 'tmux');
    const { args, prompt } = this.driver.terminal;
    this.#terminal = new Terminal(this, [this.driver.command ?? this.driver.id, ...args], prompt);
    await this.#terminal.shows(prompt);
    return this.#terminal;
  }

  /** Types a prompt, and waits until the model has done these things and the hook at the turn's end has answered. */
  async say(prompt, ...steps) {
    this.api.script = steps.flat();
    const last = this.api.script.pop();
    let before = Infinity;
    this.api.script.push(() => {
      before = this.ran.length;
      return last;
    });
    await this.type(prompt);
    await this.#terminal.until(`the turn to end with "${last}"`, () => this.ran.slice(before).includes('stop.cjs'));
    await this.#terminal.answered(last);
  }

  async type(text) {
    // A client drops keys while it starts or tidies up, and takes an Enter close behind others as part of a paste.
    await sleep(500);
    await this.#terminal.type(text, 500);
  }

  /** Takes the first answer to the client's question, which allows a call once. */
  async confirm() {
    await sleep(500);
    this.#terminal.press('Enter');
  }

  /** The session files, once the worker has finished. */
  async sessions() {
    await this.sync();
    const folder = join(this.repo, '.clawlike/sessions');
    return readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? this.read(join(folder, name)) : []));
  }

  async close() {
    try {
      await this.#terminal?.close();
      // A client hands no pipe on to its hooks, so only sync can wait for their workers.
      if (existsSync(join(this.repo, '.clawlike'))) await this.clawlike(['sync']);
      await super.close();
    } finally {
      this.api.close();
    }
  }

  #answerAside(body) {
    if (!this.driver.isTurn(body)) return 'OK';
    const { brief, parent, script, requests } = this.subagent;
    if (!brief || !textOf(body).includes(brief) || textOf(body).includes(parent)) return undefined;
    requests.push(body);
    return script.shift() ?? 'OK';
  }
}

export async function bareClient(test, driver) {
  const client = new Client(driver, await driver.startApi());
  test.after(() => client.close());
  return client;
}

/** Every string in a request, whatever the API. */
export function textOf(value) {
  return typeof value === 'string'
    ? value
    : Object.values(value ?? {})
        .map(textOf)
        .join('\n');
}
