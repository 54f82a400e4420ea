import { join } from 'node:path';
import { userHome } from '../../base/homes.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import type { Attendance, Caller, Environment } from '../host.ts';

export function attendanceIn(env: Environment): Attendance {
  if (env.CLAUDE_CODE_REMOTE === 'true') return 'cloud';
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED;
  if (attended === '1' || attended === '0') return attended === '1' ? 'attended' : 'headless';
  // Older clients say only how they were started: `sdk-cli` under -p, `sdk-ts` and `sdk-py` from a program.
  return env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-') ? 'headless' : 'unknown';
}

/** The variables are set when the agent runs a command through its Bash tool. */
export function callerIn(env: Environment): Caller {
  const id = env.CLAUDE_CODE_SESSION_ID;
  return {
    isAgent: env.CLAUDECODE === '1',
    session: id ? { host: 'claude', id: safeSessionId(id) } : undefined,
    inCloud: attendanceIn(env) === 'cloud',
  };
}

export function claudeConfigFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(userHome(), '.claude');
}
