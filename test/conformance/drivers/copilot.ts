import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch.ts';
import { startMockModel } from '../mock-model.ts';
import { addingPatch, DUMMY_KEY, installed, updatingPatch } from './common.ts';

/** The executable unpacks itself on first use, so the sandboxes share one copy. */
let unpacked: string | undefined;

export const copilot = {
  id: 'copilot',
  title: 'Copilot CLI',
  differs: { raising: 'next prompt' },
  runsClaudesHooks: true,
  program: () => join(installed('@github', 'copilot'), 'copilot'),
  startApi: startMockModel,
  configure(box) {
    unpacked ??= scratchFolder();
    Object.assign(box.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      // This model edits with patches. The others' tools are in test/hosts/recordings.test.ts.
      COPILOT_MODEL: 'gpt-5.4',
      COPILOT_PROVIDER_WIRE_API: 'responses',
      COPILOT_PROVIDER_BASE_URL: box.api.url,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      COPILOT_CACHE_HOME: unpacked,
    });
  },
  trust: (box) => box.write(join(box.home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [box.repo] })),
  isTurn: (body) => body.tools?.length > 0 && body.tool_choice !== 'none',
  headless: (prompt) => ['-p', prompt, '--allow-all-tools', '--silent'],
  terminal: { args: ['--allow-all-tools'], prompt: '❯', question: 'Do you want to', compacted: 'Compaction completed' },
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  write: (path, line) => [{ tool: 'apply_patch', input: addingPatch(path, line) }],
  edit: (path, before, after) => [{ tool: 'apply_patch', input: updatingPatch(path, before, after) }],
  read: (path) => ({ tool: 'view', input: { path } }),
  delegate: (prompt) => [
    { tool: 'task', input: { prompt, agent_type: 'general-purpose', description: 'Help', name: 'help', mode: 'sync' } },
  ],
};
