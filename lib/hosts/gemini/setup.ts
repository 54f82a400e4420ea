import { dirname, join } from 'node:path';
import { findProgram } from '../../base/child.ts';
import { isInside, realPath } from '../../base/files.ts';
import { geminiHome } from '../../base/homes.ts';
import { recordOf } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { type Finding, fault, found, warning } from '../../upkeep/doctor/finding.ts';
import { HINT, hintIfMissing, hintScript, hookScript, markOf } from '../common/hook-script.ts';
import { timeoutSecs } from '../common/timeouts.ts';
import { hookEntries } from '../common/wired-file.ts';
import type { EventType } from '../host.ts';
import type { AgentSetup } from '../setup.ts';
import { EVENT_NAMES } from './decode.ts';

const SETTINGS = '.gemini/settings.json';
const NAME = 'clawlike';
const TRUST_STEP =
  'Start "gemini" at the top of the repository, and trust the folder. Started in a subfolder, it runs none of the hooks.';

const entryFor = (type: EventType, command: string = hookScript('gemini', type)): object => ({
  hooks: [{ type: 'command', name: NAME, command, timeout: 1000 * timeoutSecs(type) }],
});

/** Like the envelope, the model's half of the hint comes with a prompt: see bare-context.ts. The user is told once. */
const ENTRIES = {
  SessionStart: entryFor('session-start', hintScript('gemini', 'session-start', { notices: HINT.notices })),
  ...Object.fromEntries(Object.entries(EVENT_NAMES).map(([type, name]) => [name, entryFor(type as EventType)])),
  BeforeAgent: entryFor(
    'prompt',
    `${hookScript('gemini', 'prompt')}; ${hintIfMissing('gemini', 'prompt', { context: HINT.context })}`,
  ),
};

/** The longest rule that covers the folder decides. */
function isTrusted(top: string, settings: Record<string, unknown>): boolean {
  if (process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || recordOf(recordOf(settings.security).folderTrust).enabled === false)
    return true;
  const rules = readJsonFile(process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), 'trustedFolders.json'));
  const [decisive] = Object.entries(rules)
    .filter(([path, level]) => isInside(realPath(level === 'TRUST_PARENT' ? dirname(path) : path), top))
    .sort(([a], [b]) => b.length - a.length);
  return decisive?.[1] === 'TRUST_FOLDER' || decisive?.[1] === 'TRUST_PARENT';
}

function checkSettings(folder: string, top: string): Finding[] {
  const own = join(geminiHome(), 'settings.json');
  const files = [own, join(top, SETTINGS)];
  const switches = (file: string): Record<string, unknown> => recordOf(readJsonFile(file).hooksConfig);
  const decisive = files.findLast((file) => typeof switches(file).enabled === 'boolean');
  const naming = files.find((file) => [switches(file).disabled].flat().includes(NAME));
  return found(
    !isTrusted(top, readJsonFile(own)) && fault('Gemini CLI has not been told to trust this folder.', TRUST_STEP),
    decisive &&
      !switches(decisive).enabled &&
      fault(`"hooksConfig.enabled" is false in ${decisive}.`, 'Remove it, or no hook runs.'),
    naming && fault(`The hooks are switched off in ${naming}.`, `Type "/hooks enable ${NAME}" in Gemini CLI.`),
    folder !== top &&
      !JSON.stringify(readJsonFile(own)).includes(markOf('gemini')) &&
      warning(
        'Gemini CLI runs none of the hooks if it is started in this subfolder.',
        `Start it in ${top}, or copy "hooks" from ${SETTINGS} there into ${own}.`,
      ),
  );
}

export const geminiSetup: AgentSetup = {
  title: 'Gemini CLI',
  detect: () => findProgram('gemini') !== undefined,
  files: (top) => [hookEntries(top, SETTINGS, markOf('gemini'), ENTRIES, { syntax: 'commented' })],
  trustStep: TRUST_STEP,
  checkClient: checkSettings,
};
