import { soundsLikeCorrection } from '../learning/extract/pushback.ts';
import { isPersonsWord } from '../sessions/turn-marks.ts';
import type { SkillUse } from './uses.ts';

/** What can be counted without a model. */
export interface Counts {
  uses: number;
  typed: number;
  toolCalls: number;
  failedCalls: number;
  rejectedCalls: number;
  followUps: number;
  /** The follow-up prompts that read as a correction, by a list of words that misses many. */
  corrections: number;
}

export function measure(uses: SkillUse[]): Counts {
  const calls = uses.flatMap((use) => use.calls);
  const followUps = uses.flatMap(({ turns }) => turns.slice(1).filter(isPersonsWord));
  return {
    uses: uses.length,
    typed: uses.filter(({ by }) => by === 'user').length,
    toolCalls: calls.length,
    failedCalls: calls.filter(({ error }) => error !== undefined).length,
    rejectedCalls: calls.filter(({ rejected }) => rejected).length,
    followUps: followUps.length,
    corrections: followUps.filter(({ body }) => soundsLikeCorrection(body)).length,
  };
}
