import type { LessonContent } from '../lessons/lesson.ts';
import type { Session } from '../sessions/session-file.ts';
import type { ToolUse } from '../sessions/tool-use.ts';
import { useOfSubject } from '../sessions/tool-use.ts';
import { type ToolCall, toolCallsOf } from '../sessions/turn-body.ts';
import { type Call, firingTrigger, matchingError, readCall } from './match.ts';

export type CallOutcome = 'succeeded' | 'failed' | 'stopped';

/** A tool call of a past session. */
export interface PastCall extends ToolCall {
  session: string;
  /** When the turn that made it began, and when the next one did. */
  at: string;
  until: string | undefined;
  outcome: CallOutcome;
  rewound?: boolean;
  read: () => Call;
}

export function pastCalls({ id, turns }: Session, folder: string): PastCall[] {
  return turns.flatMap((turn, index) =>
    toolCallsOf(turn).map((call) => ({
      ...call,
      session: id,
      at: turn.at,
      until: turns[index + 1]?.at,
      outcome: outcomeOf(call),
      rewound: turn.rewound,
      read: lazyCall(useOfSubject(call.tool, call.subject), folder),
    })),
  );
}

export function lazyCall(use: ToolUse, folder: string): () => Call {
  let call: Call | undefined;
  return () => {
    call ??= readCall(use, folder, [folder]);
    return call;
  };
}

export function firesOn(lesson: LessonContent, call: Pick<PastCall, 'read'>): boolean {
  return firingTrigger(lesson, call.read()) !== undefined;
}

export function knowsErrorOf(lesson: LessonContent, call: PastCall): boolean {
  return call.outcome === 'failed' && matchingError(lesson, call.tool, call.error ?? '') !== undefined;
}

function outcomeOf({ rejected, error }: ToolCall): CallOutcome {
  if (rejected || error?.includes(STOPPED) || /^PreToolUse:|Project memory asks before/.test(error ?? '')) return 'stopped';
  return error === undefined ? 'succeeded' : 'failed';
}

/** Opens the reason for a denial, by which a session file tells a stopped call from a failed one. */
export const STOPPED = 'Stopped by project memory.';
