import { compareText, fingerprint } from '../base/text.ts';
import type { Session, Turn } from '../sessions/session-file.ts';
import { SKILL_TOOL } from '../sessions/tool-use.ts';
import { type ToolCall, toolCallsOf } from '../sessions/turn-body.ts';
import { standingTurns } from '../sessions/turn-marks.ts';

/** One time that a skill was used. */
export interface SkillUse {
  /** The same for its copy in a fork. */
  key: string;
  session: string;
  at: string;
  by: 'user' | 'agent';
  /** The prompt that led to it, and what followed. */
  turns: Turn[];
  /** The tool calls made from the use on. */
  calls: ToolCall[];
}

/** Nothing marks the end of a skill's work, so it is taken to last until the next command, or for this many more prompts. */
const FOLLOW_UPS = 4;

export function findUses({ id, turns: all }: Session, names: string[]): SkillUse[] {
  const turns = standingTurns(all);
  const isNamed = (call: ToolCall): boolean => call.tool === SKILL_TOOL && names.includes(call.subject.replace(/^\//, ''));
  const isTyped = (turn: Turn | undefined): boolean => names.includes(commandOf(turn) ?? '');
  // The agent may load the skill that the user has just typed, which is one use.
  const isStart = (turn: Turn, index: number): boolean =>
    isTyped(turn) || (toolCallsOf(turn).some(isNamed) && !isTyped(turns[index - 1]));
  const starts = turns.flatMap((turn, index) => (isStart(turn, index) ? { turn, index } : []));
  const origin = fingerprint(`${turns[0]?.at} ${turns[0]?.body}`);

  return starts.map(({ turn, index }, nth): SkillUse => {
    const span = untilDone(turns.slice(index, starts[nth + 1]?.index));
    const calls = span.flatMap(toolCallsOf);
    const byUser = turn.role === 'user';
    return {
      key: turn.at ? `${origin} ${turn.at} ${index}` : `${id} ${index}`,
      session: id,
      at: turn.at,
      by: byUser ? 'user' : 'agent',
      turns: byUser || index === 0 ? span : [...turns.slice(index - 1, index), ...span],
      calls: byUser ? calls : calls.slice(calls.findIndex(isNamed)),
    };
  });
}

/** Of a use and its copies in forks, the one that went on longest. The latest come first. */
export function withoutCopies(uses: SkillUse[]): SkillUse[] {
  const longestLast = uses.toSorted((a, b) => a.turns.length - b.turns.length || a.calls.length - b.calls.length);
  return [...new Map(longestLast.map((use) => [use.key, use])).values()].sort((a, b) => compareText(b.at, a.at));
}

function untilDone(turns: Turn[]): Turn[] {
  let prompts = 0;
  const end = turns.findIndex(
    (turn, index) => index > 0 && turn.role === 'user' && (commandOf(turn) !== undefined || ++prompts > FOLLOW_UPS),
  );
  return end === -1 ? turns : turns.slice(0, end);
}

function commandOf(turn: Turn | undefined): string | undefined {
  return turn?.role === 'user' ? /^\/([^\s/]+)(?:\s|$)/.exec(turn.body)?.[1] : undefined;
}
