import { join } from 'node:path';
import { userHome } from '../../base/homes.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import type { Attendance, Caller, Environment } from '../host.ts';

export function attendanceIn(env: Environment): Attendance {
  if (env.CLAUDE_CODE_REMOTE === 'true') return 'cloud';
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED;
  return attended === '1' ? 'attended' : attended === '0' ? 'headless' : 'unknown';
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
