import { writeSync } from 'node:fs';
import { isAtLeast } from './version.ts';

/** The host hands the model a file path in place of anything longer. */
export const MAX_CONTEXT = 10_000;

export interface HookOutput {
  /** Shown to the user, not to the model. */
  systemMessage?: string;
  decision?: 'block';
  reason?: string;
  hookSpecificOutput?: {
    hookEventName: string;
    additionalContext?: string;
    /** Never `allow`: that would grant a permission which the user has not. */
    permissionDecision?: 'deny' | 'ask';
    permissionDecisionReason?: string;
  };
}

export function addContext(event: string, text: string | undefined): HookOutput {
  return text ? { hookSpecificOutput: { hookEventName: event, additionalContext: text } } : {};
}

export function tellUser(lines: string[]): HookOutput {
  return lines.length > 0 ? { systemMessage: lines.map((line) => `clawlike: ${line}`).join('\n') } : {};
}

/** Gives the agent another turn. A block is shown to the user as a problem, so it is for older clients only. */
export function continueTurn(text: string, version: string | undefined): HookOutput {
  return isAtLeast(version, '2.1.163') ? addContext('Stop', text) : { decision: 'block', reason: text };
}

export function stopCall(permissionDecision: 'deny' | 'ask', reason: string, additionalContext?: string): HookOutput {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: reason, additionalContext },
  };
}

/** Setting up `process.stdout` takes milliseconds, so it is used only for what a full pipe will not take at once. */
export function writeOutput(output: HookOutput): void {
  const bytes = Buffer.from(`${JSON.stringify(output)}\n`);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(1, bytes, written);
  } catch {
    process.stdout.on('error', () => {}).write(bytes.subarray(written));
  }
}
