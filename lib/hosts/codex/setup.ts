import { join, relative } from 'node:path';
import { findProgram } from '../../base/child.ts';
import { realPath } from '../../base/files.ts';
import { launcherPath } from '../../base/package.ts';
import { fingerprint } from '../../base/text.ts';
import { isOutside } from '../common/command-link.ts';
import { hookCommand, markOf } from '../common/hook-script.ts';
import { timeoutSecs } from '../common/timeouts.ts';
import { hookEntries, ownFile } from '../common/wired-file.ts';
import type { EventType } from '../host.ts';
import type { AgentSetup } from '../setup.ts';
import { EVENT_NAMES } from './decode.ts';
import { codexHome } from './rollouts.ts';
import { checkTrust, TRUST_STEP } from './trust.ts';

/** The most that Codex gives SessionEnd. */
const ENDING_SECS = 3;

const MARK = '# Written by "clawlike init --agent codex".';
const RULES = `${MARK} The sandbox keeps commands out of .git, where lessons are recorded.\n`;

const allow = (program: string): string =>
  `prefix_rule(pattern=[${JSON.stringify(program)}, ["accept", "reject", "remember", "edit", "rate"]], decision="allow")\n`;

/** Without the empty list of paths, a file of that name in any folder would be let out of the sandbox. */
const BY_NAME = `${RULES}host_executable(name="clawlike", paths=[])\n${allow('clawlike')}`;

function entryFor(type: EventType): object {
  // Without a limit of 0, Codex cuts the middle out of more than 10,000 bytes.
  const limit = type === 'turn-end' || type === 'session-end' ? {} : { additionalContextLimit: 0 };
  const timeout = type === 'session-end' ? ENDING_SECS : timeoutSecs(type);
  const hooks = [{ type: 'command', command: hookCommand('codex', type), timeout, ...limit }];
  return type === 'tool-failure' ? { matcher: 'Bash', hooks } : { hooks };
}

export const codexSetup: AgentSetup = {
  title: 'Codex',
  detect: () => findProgram('codex') !== undefined,
  files(top) {
    const entries = Object.entries(EVENT_NAMES).map(([type, name]) => [name, entryFor(type as EventType)]);
    return [
      hookEntries(top, '.codex/hooks.json', markOf('codex'), Object.fromEntries(entries), { syntax: 'json' }),
      ownFile(top, '.codex/rules/clawlike.rules', BY_NAME, MARK),
    ];
  },
  // For an agent whose login shell does not find the command by name.
  personalFiles(top) {
    const [home, name] = [codexHome(), `clawlike-${fingerprint(top)}.rules`];
    // People link their own settings in from elsewhere.
    const path = join(realPath(join(home, 'rules')), name);
    return isOutside(top) ? [ownFile(realPath(home), relative(realPath(home), path), RULES + allow(launcherPath()), MARK)] : [];
  },
  trustStep: TRUST_STEP,
  checkClient: checkTrust,
};
