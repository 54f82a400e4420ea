import { basename } from 'node:path';
import { writeAtomic } from '../../base/files.ts';
import type { ContextFile } from '../../context/files.ts';
import { curate, type Knowledge, MAX_WAITING, type Verdict } from '../../curation/curator.ts';
import { submitProposals } from '../../learning/submit.ts';
import type { LessonContent } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import type { SourcePlan } from './plan.ts';

/** `deferred`: there is no room for it until some candidates are settled. */
export type Outcome = Verdict | { outcome: 'deferred'; lesson: LessonContent };

export interface JudgedSource extends SourcePlan {
  /** One for each proposal. */
  outcomes: Outcome[];
}

/** An import leaves a fifth of the curator's room to what the user teaches next. */
export const MAX_WAITING_AFTER_IMPORT = MAX_WAITING * 0.8;

/** What the curator would say, with the context files that the import makes already in place. */
export function judge(plans: SourcePlan[], memory: Knowledge): JudgedSource[] {
  const added = plans.flatMap(({ copy }): ContextFile[] =>
    copy?.isContext && copy.markdown ? [{ name: basename(copy.path), path: copy.path, contract: '', body: copy.markdown }] : [],
  );
  const verdicts = curate(
    plans.flatMap(({ proposals }) => proposals),
    { ...memory, files: [...memory.files, ...added] },
  );
  let room = MAX_WAITING_AFTER_IMPORT - memory.lessons.filter(({ status }) => status === 'candidate').length;
  const outcomes = verdicts.map((verdict): Outcome => {
    const isFull = verdict.outcome === 'refused' && verdict.forLackOfRoom;
    return isFull || (verdict.outcome === 'candidate' && room-- <= 0) ? { outcome: 'deferred', lesson: verdict.lesson } : verdict;
  });
  return plans.map((plan) => ({ ...plan, outcomes: outcomes.splice(0, plan.proposals.length) }));
}

/** Writes the files and submits the candidates. The curator judges these again, as the memory may have changed meanwhile. */
export async function applyImport(project: Project, sources: JudgedSource[]): Promise<JudgedSource[]> {
  for (const { copy } of sources) if (copy?.markdown) writeAtomic(copy.path, copy.markdown);
  const passed = sources.flatMap(({ proposals, outcomes }) =>
    proposals.filter((_, index) => outcomes[index]?.outcome === 'candidate'),
  );
  const verdicts = await submitProposals(project, passed);
  return sources.map((source) => ({
    ...source,
    outcomes: source.outcomes.map((planned) => (planned.outcome === 'candidate' && verdicts.shift()) || planned),
  }));
}
