import { join } from 'node:path';
import { findProgram } from '../../base/child.ts';
import { messageOf } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { type Finding, fault, found } from '../../upkeep/doctor/finding.ts';
import { findWiredCopy } from '../common/command-link.ts';
import { HINT, hookScript } from '../common/hook-script.ts';
import { signed } from '../common/output.ts';
import { ownFile } from '../common/wired-file.ts';
import type { AgentSetup } from '../setup.ts';
import { databasePath, query } from './database.ts';
import { PARTS } from './queries.ts';

const PLUGIN = 'lib/hosts/opencode/plugin.ts';
const MARK = '// Written by "clawlike init --agent opencode".';

/** The client skips a .mjs file, and one that exports anything but functions. */
const LOADER = `${MARK} It loads the plugin of the clawlike that is installed. Without one it only says so.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';

const FIND = '${hookScript('opencode', 'doctor')}';
const NOTICE = '${signed(HINT.notices.join(' '))}';
const CONTEXT = '${HINT.context}';

function hint({ client }) {
  let isTold = false;
  return {
    async 'experimental.chat.system.transform'(_input, { system }) {
      system.push(CONTEXT);
      if (!isTold) client.tui.showToast({ body: { message: NOTICE, variant: 'info', duration: 15000 } }).catch(() => {});
      isTold = true;
    },
  };
}

export const Clawlike = async (input) => {
  try {
    const copy = execFileSync('/bin/sh', ['-c', FIND], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }).trimEnd();
    if (!copy.startsWith('/')) return hint(input);
    const { plugin } = await import(pathToFileURL(\`\${copy}/${PLUGIN}\`).href);
    return plugin(input, copy);
  } catch {
    return {};
  }
};
`;

function checkDatabase(): Finding | undefined {
  try {
    query(databasePath(), PARTS, '', 0);
    return undefined;
  } catch (error) {
    return fault(`${messageOf(error)}.`, 'Update OpenCode and clawlike. Until then its sessions are not saved.');
  }
}

async function checkClient(folder: string): Promise<Finding[]> {
  const copy = await findWiredCopy('opencode', folder);
  return found(
    copy &&
      !stat(join(copy, PLUGIN)) &&
      fault(
        `The clawlike in ${copy} is a vendored copy, which has no plugin for OpenCode.`,
        'Put an installed one first on PATH.',
      ),
    /^(?:1|true)$/i.test(process.env.OPENCODE_PURE ?? '') && fault('OPENCODE_PURE is set.', 'Unset it, or no plugin is loaded.'),
    checkDatabase(),
  );
}

export const opencodeSetup: AgentSetup = {
  title: 'OpenCode',
  detect: () => findProgram('opencode') !== undefined,
  files: (top) => [ownFile(top, '.opencode/plugins/clawlike.js', LOADER, MARK)],
  checkClient,
};
