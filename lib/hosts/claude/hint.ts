import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../base/package.ts';
import { hookEntries, ownFile } from '../common/wired-file.ts';
import type { WiredFile } from '../setup.ts';

// A committed `enabledPlugins` installs nothing for a teammate, and shows nothing. A hook in the same file does run.

/** Under .claude/, where the model cannot write without a person's approval. */
const SCRIPT = '.claude/clawlike-hint.sh';

/** A checkout may have converted the script's line ends, which sh cannot read. */
const COMMAND = `sh -c "$(tr -d '\\r' <"$CLAUDE_PROJECT_DIR/${SCRIPT}")" 2>/dev/null || true`;

export function hintFiles(root: string): WiredFile[] {
  const SessionStart = { matcher: 'startup|clear|compact', hooks: [{ type: 'command', command: COMMAND, timeout: 10 }] };
  return [
    ownFile(root, SCRIPT, readFileSync(join(packageRoot(), 'hooks/hint.sh'), 'utf8'), '"clawlike init --hint"'),
    hookEntries(root, '.claude/settings.json', SCRIPT, { SessionStart }),
  ];
}
