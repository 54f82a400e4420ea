import { join } from 'node:path';
import { PACKAGE } from '../../support/sandbox.ts';
import { startMockModel } from '../mock-model.ts';
import { DUMMY_KEY } from './common.ts';

export const gemini = {
  id: 'gemini',
  title: 'Gemini CLI',
  differs: { ask: 'in the terminal', subagents: 'guards only', raising: 'next prompt' },
  program: () => join(PACKAGE, 'test/conformance/node_modules/@google/gemini-cli/bundle/gemini.js'),
  startApi: startMockModel,
  configure(box) {
    Object.assign(box.env, {
      GEMINI_API_KEY: DUMMY_KEY,
      GOOGLE_GEMINI_BASE_URL: new URL(box.api.url).origin,
      METADATA_SERVER_DETECTION: 'none',
    });
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-pro' },
    };
    box.write(join(box.home, '.gemini/settings.json'), JSON.stringify(settings));
  },
  trust: (box) => box.write(join(box.home, '.gemini/trustedFolders.json'), JSON.stringify({ [box.repo]: 'TRUST_FOLDER' })),
  isTurn: (body) => body.tools?.some(({ functionDeclarations }) => functionDeclarations?.length > 0),
  headless: (prompt) => ['-p', prompt, '--yolo'],
  terminal: {
    args: ['--yolo'],
    prompt: ' * ',
    compact: '/compress',
    question: 'Allow once',
    compacted: 'Chat history compressed',
  },
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  write: (path, line) => [{ tool: 'write_file', input: { file_path: path, content: `${line}\n` } }],
  edit: (path, before, after) => [
    { tool: 'replace', input: { file_path: path, instruction: 'Change it', old_string: before, new_string: after } },
  ],
  read: (path) => ({ tool: 'read_file', input: { file_path: path } }),
  delegate: (prompt) => [{ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt } }],
  report: (result) => ({ tool: 'complete_task', input: { result } }),
};
