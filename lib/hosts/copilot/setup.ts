import { join } from 'node:path';
import { findProgram } from '../../base/child.ts';
import { isInside, realPath } from '../../base/files.ts';
import { copilotHome } from '../../base/homes.ts';
import { stringOf } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { type Finding, fault, found } from '../../upkeep/doctor/finding.ts';
import { hookScript, markOf, type WiredEvent } from '../common/hook-script.ts';
import { timeoutSecs } from '../common/timeouts.ts';
import { hookEntries } from '../common/wired-file.ts';
import type { AgentSetup } from '../setup.ts';

const TRUST_STEP =
  'Start "copilot" here, and trust the folder for later sessions too. Until then "copilot -p" skips the hooks without a word.';

const EVENTS: Record<string, WiredEvent> = {
  SessionStart: 'session-start',
  SubagentStart: 'subagent-start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'tool-use',
  PostToolUse: 'tool-failure',
  PostToolUseFailure: 'tool-failure',
  PreCompact: 'compaction',
  Stop: 'turn-end',
  SessionEnd: 'session-end',
};

/** A hook that cannot be run denies every call, so Windows gets one that does nothing. */
const ENTRIES = Object.fromEntries(
  Object.entries(EVENTS).map(([name, event]) => [
    name,
    { type: 'command', bash: hookScript('copilot', event), powershell: 'exit 0', timeoutSec: timeoutSecs(event) },
  ]),
);

function checkSettings(folder: string, top: string): Finding[] {
  const own = ['config.json', 'settings.json'].map((name) => join(copilotHome(), name));
  const files = [...own, ...['settings.json', 'settings.local.json'].map((name) => join(top, '.github/copilot', name))];
  const trusted = own
    .map((file) => readJsonFile(file))
    .flatMap(({ trustedFolders, trusted_folders }) => [trustedFolders, trusted_folders].flat());
  const decisive = files.findLast((file) => typeof readJsonFile(file).disableAllHooks === 'boolean');
  return found(
    !trusted.some((path) => stringOf(path) && isInside(realPath(stringOf(path)), folder)) &&
      fault('Copilot CLI has not been told to trust this folder.', TRUST_STEP),
    decisive &&
      readJsonFile(decisive).disableAllHooks === true &&
      fault(`"disableAllHooks" is set in ${decisive}.`, 'Remove it, or no hook runs.'),
  );
}

export const copilotSetup: AgentSetup = {
  title: 'Copilot CLI',
  detect: () => findProgram('copilot') !== undefined,
  files: (top) => [
    hookEntries(top, '.github/hooks/clawlike.json', markOf('copilot'), ENTRIES, { required: { version: 1 }, syntax: 'json' }),
  ],
  trustStep: TRUST_STEP,
  checkClient: checkSettings,
};
