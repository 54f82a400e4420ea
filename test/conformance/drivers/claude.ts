import { join } from 'node:path';
import { startMockApi } from '../../support/mock-api.ts';
import { installed } from './common.ts';

// The default, auto mode, asks the API about each tool call.
const FLAGS = ['--permission-mode', 'default', '--allowedTools', 'Bash,Edit,Write,Read,Agent'];

export const claude = {
  id: 'claude',
  title: 'Claude Code',
  differs: {},
  program: () => join(installed('@anthropic-ai', 'claude-code', 'test/node_modules'), 'claude'),
  startApi: startMockApi,
  configure(box) {
    Object.assign(box.env, {
      ANTHROPIC_BASE_URL: box.api.url,
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_AUTOUPDATER: '1',
    });
    const firstRunAnswers = {
      hasCompletedOnboarding: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY.slice(-20)] },
      projects: { [box.repo]: { hasTrustDialogAccepted: true } },
    };
    box.write(join(box.env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(firstRunAnswers));
  },
  isTurn: (body) => body.tools?.some(({ name }) => name === 'Bash'),
  headless: (prompt) => ['-p', prompt, ...FLAGS],
  terminal: { args: FLAGS, prompt: '❯', question: 'Do you want to proceed?', compacted: 'Compacted' },
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  write: (path, line) => [{ tool: 'Write', input: { file_path: path, content: `${line}\n` } }],
  edit: (path, before, after) => [
    { tool: 'Read', input: { file_path: path } },
    { tool: 'Edit', input: { file_path: path, old_string: before, new_string: after } },
  ],
  read: (path) => ({ tool: 'Read', input: { file_path: path } }),
  delegate: (task) => [
    { tool: 'Agent', input: { description: 'Help', prompt: task, subagent_type: 'general-purpose', run_in_background: false } },
  ],
};
