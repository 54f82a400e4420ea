import type { EventFacts, EventType, Reply } from '../host.ts';
import { messageOfNotices, printed } from './output.ts';

// The protocol of Claude Code's hooks, as far as Codex has taken it over.

export const EVENT_NAMES: Record<EventType, string> = {
  'session-start': 'SessionStart',
  'subagent-start': 'SubagentStart',
  prompt: 'UserPromptSubmit',
  'tool-use': 'PreToolUse',
  permission: 'PermissionRequest',
  'tool-failure': 'PostToolUseFailure',
  'turn-end': 'Stop',
  'session-end': 'SessionEnd',
};

export function startOf(source: string = 'startup'): EventFacts['session-start'] {
  return { start: source === 'startup' || source === 'clear' ? 'new' : source === 'resume' ? 'resumed' : 'continued' };
}

/** Any key that Codex does not know voids the whole output, a denial included. */
export function encodeReply(hookEventName: string | undefined, { context, notices, continueWith, stop }: Reply): string {
  return printed({
    ...(continueWith && { decision: 'block', reason: continueWith }),
    ...((context || stop) && {
      hookSpecificOutput: {
        hookEventName,
        // Never `allow`: that would grant a permission which the user has not.
        permissionDecision: stop?.action,
        permissionDecisionReason: stop?.reason,
        additionalContext: context,
      },
    }),
    systemMessage: messageOfNotices(notices),
  });
}
