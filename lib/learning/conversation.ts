import { clip, clipMiddle, count, oneLine } from '../base/text.ts';
import { inertText } from '../markdown/prose.ts';
import type { Turn } from '../sessions/session-file.ts';
import { proseOf, toolCallsOf } from '../sessions/turn-body.ts';

export interface TurnLimits {
  user: number;
  assistant: number;
  calls: number;
}

/** A turn as a model is shown it. Errors are left out: they are tool output, which anybody may have written. */
export function showTurn(turn: Turn, limits: TurnLimits, isNew?: boolean): string {
  const calls = toolCallsOf(turn);
  const shown = calls.slice(Math.max(0, calls.length - limits.calls)).map(({ tool, subject, error, rejected }) => {
    const outcome = rejected ? ', rejected by the user' : error ? ', failed' : '';
    return `[${tool}: ${clip(oneLine(subject), 160)}${outcome}]`;
  });
  const earlier = calls.length > shown.length ? `[${count(calls.length - shown.length, 'earlier tool call')}]` : '';
  const text = [clipMiddle(proseOf(turn), limits[turn.role]), earlier, ...shown].filter(Boolean).join('\n');
  return `<turn role="${turn.role}"${isNew ? ' new="true"' : ''}>\n${inertText(text)}\n</turn>`;
}
