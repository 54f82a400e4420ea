import { join } from 'node:path';
import { findProgram } from '../../base/child.ts';
import { stat } from '../../base/files.ts';
import { userHome } from '../../base/homes.ts';
import { recordOf, stringOf } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { type Finding, fault, found } from '../../upkeep/doctor/finding.ts';
import { hookCommand, markOf } from '../common/hook-script.ts';
import { timeoutSecs } from '../common/timeouts.ts';
import { hookEntries } from '../common/wired-file.ts';
import type { EventType } from '../host.ts';
import type { AgentSetup } from '../setup.ts';

const HOOKS = '.cursor/hooks.json';

const EVENTS: Record<string, EventType> = {
  sessionStart: 'session-start',
  beforeSubmitPrompt: 'prompt',
  preToolUse: 'tool-use',
  postToolUse: 'tool-failure',
  postToolUseFailure: 'tool-failure',
  stop: 'turn-end',
  sessionEnd: 'session-end',
};

const ENTRIES = Object.fromEntries(
  Object.entries(EVENTS).map(([name, event]) => [name, { command: hookCommand('cursor', event), timeout: timeoutSecs(event) }]),
);

/** One entry that is malformed switches all the hooks off, without a word. */
function checkFile(_folder: string, top: string): Finding[] {
  const { version, hooks } = readJsonFile(join(top, HOOKS));
  const isWhole = (entry: unknown): boolean => Boolean(stringOf(recordOf(entry).command) || stringOf(recordOf(entry).prompt));
  const [broken] = Object.entries(recordOf(hooks)).find(([, list]) => !Array.isArray(list) || !list.every(isWhole)) ?? [];
  return found(
    version === undefined && fault(`${HOOKS} has no "version".`, 'Add "version": 1.'),
    broken &&
      fault(`An entry under "${broken}" in ${HOOKS} has no command.`, 'Mend or remove it, or Cursor runs none of the hooks.'),
  );
}

export const cursorSetup: AgentSetup = {
  title: 'Cursor',
  // The editor need not be on PATH.
  detect: () => ['cursor', 'cursor-agent'].some(findProgram) || stat(join(userHome(), '.cursor')) !== undefined,
  files: (top) => [hookEntries(top, HOOKS, markOf('cursor'), ENTRIES, { required: { version: 1 } })],
  trustStep:
    'Trust the workspace in Cursor, or pass --trust to its CLI. This wiring follows its documents, and has not been tried in it.',
  checkClient: checkFile,
};
