import { join } from 'node:path';
import { startMockModel } from '../mock-model.ts';
import { DUMMY_KEY, installed } from './common.ts';

export const opencode = {
  id: 'opencode',
  title: 'OpenCode',
  differs: { ask: 'denies' },
  program: () => join(installed('', 'opencode'), 'bin/opencode'),
  startApi: startMockModel,
  /** A model whose name holds gpt-5 edits with patches. */
  configure(box, model = 'main', more = {}) {
    // The client would fetch updates, a list of models, language servers and an npm package. The mock refuses the last.
    Object.assign(box.env, {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_registry: box.api.url,
      HTTPS_PROXY: new URL(box.api.url).origin,
      NO_PROXY: '127.0.0.1,localhost',
    });
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: box.api.url, apiKey: DUMMY_KEY },
      models: { [model]: { limit: { context: 200_000, output: 8000 } } },
    };
    const settings = { model: `mock/${model}`, enabled_providers: ['mock'], share: 'disabled', provider: { mock }, ...more };
    box.write(join(box.home, '.config/opencode/opencode.json'), JSON.stringify(settings));
  },
  isTurn: (body) => body.tools?.length > 0,
  headless: (prompt) => ['run', prompt],
  terminal: { args: [], prompt: '┃', compacted: 'Compaction ·' },
  shell: (command) => ({ tool: 'bash', input: { command } }),
  write: (filePath, line) => [{ tool: 'write', input: { filePath, content: `${line}\n` } }],
  edit: (filePath, oldString, newString) => [{ tool: 'edit', input: { filePath, oldString, newString } }],
  read: (filePath) => ({ tool: 'read', input: { filePath } }),
  delegate: (prompt) => [{ tool: 'task', input: { description: 'Help', prompt, subagent_type: 'general' } }],
};
