/** Where Claude Code is running, which decides how much a hook does before it returns. */
export type HostMode = 'attended' | 'print' | 'cloud' | 'unknown';

export function hostMode(): HostMode {
  if (process.env.CLAUDE_CODE_REMOTE === 'true') return 'cloud';
  const attended = process.env.CLAUDE_CODE_SESSION_ATTENDED;
  return attended === '1' ? 'attended' : attended === '0' ? 'print' : 'unknown';
}

export function sessionFolder(): string | undefined {
  return process.env.CLAUDE_PROJECT_DIR || undefined;
}

export function hostPid(): number | undefined {
  return Number(process.env.CLAUDE_PID) || undefined;
}

/** Set when the agent runs a command through its Bash tool. */
export function currentSession(): string | undefined {
  return process.env.CLAUDE_CODE_SESSION_ID || undefined;
}

export function isRunByAgent(): boolean {
  return process.env.CLAUDECODE === '1';
}
