import type { LessonContent } from '../../lessons/lesson.ts';
import { textField } from '../../markdown/frontmatter.ts';
import type { Session } from '../../sessions/session-file.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { useOfSubject } from '../../sessions/tool-use.ts';
import { type ToolCall, toolCallsOf } from '../../sessions/turn-body.ts';
import { type Call, readCall } from '../call.ts';
import { firing, matchingError } from '../match.ts';
import { addDeeds, deedsOf, noProgress, type Progress } from '../progress.ts';
import { NOTHING_KNOWN, type Situation } from '../situation.ts';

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
  /** What the session had done before the call and, if it is its turn's last, by the end of that turn. */
  before: Situation;
  atTurnEnd?: Situation;
}

export function pastCalls({ id, turns, fields }: Session, folder: string): PastCall[] {
  const calls: PastCall[] = [];
  const progressAt = replayProgress(calls);
  const situationAt = (count: number): Situation => ({
    ...NOTHING_KNOWN,
    // A session file has only the branch on which it ended.
    branch: () => textField(fields.branch),
    progress: (needs) => progressAt(count, needs),
  });
  for (const [index, turn] of turns.entries()) {
    const own = toolCallsOf(turn);
    for (const call of own) {
      calls.push({
        ...call,
        session: id,
        at: turn.at,
        until: turns[index + 1]?.at,
        outcome: call.rejected || wasStopped(call.error ?? '') ? 'stopped' : call.error === undefined ? 'succeeded' : 'failed',
        rewound: turn.rewound,
        read: lazyCall(useOfSubject(call.tool, call.subject), folder),
        before: situationAt(calls.length),
        atTurnEnd: call === own.at(-1) ? situationAt(calls.length + 1) : undefined,
      });
    }
  }
  return calls;
}

/** The progress after a session's first calls. Questions mostly come in order, so each goes on from the last. */
function replayProgress(calls: PastCall[]): (count: number, needs: string[]) => Progress {
  const states = new Map<string, { done: number; time: number; progress: Progress }>();
  return (count, needs) => {
    const last = states.get(needs.join('\0'));
    const state = last && last.done <= count ? last : { done: 0, time: 1, progress: noProgress() };
    states.set(needs.join('\0'), state);
    for (; state.done < count; state.done++) {
      const { read, outcome } = calls[state.done] as PastCall;
      if (calls[state.done - 1]?.atTurnEnd) state.progress.prompted[''] = state.time++;
      if (outcome !== 'stopped')
        addDeeds(
          state.progress,
          deedsOf(read(), { ...NOTHING_KNOWN, needs }),
          state.time,
          outcome === 'failed' ? 'failed' : 'ok',
        );
      state.time += read().shell.steps.length + 1;
    }
    return state.progress;
  };
}

export function lazyCall(use: ToolUse, folder: string): () => Call {
  let call: Call | undefined;
  return () => {
    call ??= readCall(use, folder, [folder]);
    return call;
  };
}

/** On the call itself, or on the end of the turn that it was the last of. */
export function firesOn(lesson: LessonContent, { read, before, atTurnEnd }: Pick<PastCall, 'read'> & Partial<PastCall>): boolean {
  if (firing(lesson, read(), before)) return true;
  return (
    atTurnEnd !== undefined &&
    lesson.guards.some(({ finish }) => finish) &&
    firing(lesson, { roots: read().roots }, atTurnEnd) !== undefined
  );
}

export function knowsErrorOf(lesson: LessonContent, call: PastCall): boolean {
  return call.outcome === 'failed' && matchingError(lesson, call.tool, call.error ?? '') !== undefined;
}

/** Opens the reason for a denial, by which a session file tells a stopped call from a failed one. */
export const STOPPED = 'Stopped by project memory.';

export const wasStopped = (error: string): boolean =>
  error.includes(STOPPED) || /^PreToolUse:|Project memory asks before/.test(error);
