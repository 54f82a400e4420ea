import type { ModelFailure } from '../model/provider.ts';
import { type Advice, findGaps, type Judged, proposeEdits, suggest } from './advise.ts';
import type { Analyst } from './analyst.ts';
import { judgeSession } from './judge.ts';
import type { Edit } from './revise.ts';
import type { SkillSession } from './sessions.ts';

export const MODES = ['suggest', 'gaps', 'report', 'auto-improve'] as const;
export type ReviewMode = (typeof MODES)[number];

export interface Analysis {
  judged: Judged[];
  advice?: Advice;
  edits?: Edit[];
  /** Why it stopped short. The verdicts so far are cached, so a later run goes on from there. */
  failure?: ModelFailure;
}

/** One call for each session, and one more for the advice that `mode` asks for. */
export async function analyse(
  analyst: Analyst,
  skill: string,
  sessions: SkillSession[],
  mode: ReviewMode,
  onSession: (index: number) => void,
): Promise<Analysis> {
  const judged: Judged[] = [];
  for (const [index, session] of sessions.entries()) {
    onSession(index);
    const answer = await judgeSession(analyst, skill, session);
    if (!answer.ok) return { judged, failure: answer };
    judged.push({ id: session.id, verdict: answer.value });
  }
  if (mode === 'report' || judged.length === 0) return { judged };
  if (mode === 'auto-improve') {
    const answer = await proposeEdits(analyst, skill, judged);
    return answer.ok ? { judged, edits: answer.value } : { judged, failure: answer };
  }
  const answer = await (mode === 'gaps' ? findGaps : suggest)(analyst, skill, judged);
  return answer.ok ? { judged, advice: answer.value } : { judged, failure: answer };
}
