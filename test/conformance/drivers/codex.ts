import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runChild } from '../../../lib/base/child.ts';
import { startMockModel } from '../mock-model.ts';
import { addingPatch, DUMMY_KEY, installed, updatingPatch } from './common.ts';

/** The default models have one tool, whose JavaScript calls the others. */
const call = (tool, input) => ({ tool: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}));` });
const settingsOf = (box) => join(box.home, '.codex/config.toml');

export const codex = {
  id: 'codex',
  title: 'Codex',
  differs: { ask: 'denies' },
  program() {
    const vendor = join(installed('@openai', 'codex'), 'vendor');
    return join(vendor, readdirSync(vendor)[0], 'bin/codex');
  },
  startApi: startMockModel,
  configure(box) {
    box.env.MOCK_API_KEY = DUMMY_KEY;
    // The scratch home is under /tmp, which the sandbox would otherwise leave writable.
    const settings = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.daemon_auto_start = false
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "${box.api.url}"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`;
    box.write(settingsOf(box), settings);
  },
  /** What the user's answers to the two questions store. */
  async trust(box) {
    appendFileSync(settingsOf(box), `\n[projects."${box.repo}"]\ntrust_level = "trusted"\n`);
    const input = `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
${JSON.stringify({ id: 2, method: 'hooks/list', params: { cwds: [box.repo] } })}\n`;
    const answerIn = (stdout) => /^\{"id":2,.*\n/m.exec(stdout)?.[0];
    const options = { cwd: box.repo, env: box.env, input, isAnswered: answerIn, timeoutMs: 60_000 };
    const { stdout } = await runChild(join(box.bin, 'codex'), ['app-server'], options);
    for (const { key, currentHash } of JSON.parse(answerIn(stdout)).result.data[0].hooks)
      appendFileSync(settingsOf(box), `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  },
  // The terminal asks for a title on the side, and for a compaction's summary, with tools on offer.
  isTurn: (body) =>
    !body.text?.format?.schema?.properties?.title && !JSON.stringify(body.input.at(-1)).includes('CHECKPOINT COMPACTION'),
  headless: (prompt) => ['exec', prompt],
  terminal: { args: ['--no-alt-screen'], prompt: '›', compacted: 'ompacted' },
  shell: (cmd) => call('exec_command', { cmd }),
  write: (path, line) => [call('apply_patch', addingPatch(path, line))],
  edit: (path, before, after) => [call('apply_patch', updatingPatch(path, before, after))],
  read: (path) => call('view_image', { path }),
  delegate: (message) => [
    { tool: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'help', message, fork_turns: 'none' } },
    { tool: 'wait_agent', namespace: 'collaboration' },
  ],
};
