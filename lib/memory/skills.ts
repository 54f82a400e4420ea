import { failure } from '../base/errors.ts';
import { clip, unique } from '../base/text.ts';
import { DEFAULT_HOST } from '../hosts/registry.ts';
import { SETUPS } from '../hosts/setups.ts';
import type { Improvement } from '../skill-review/improve.ts';
import { applyImprovement } from '../skill-review/improve.ts';
import type { ReviewListener, ReviewRequest, SkillReport } from '../skill-review/report.ts';
import { buildReport } from '../skill-review/report.ts';
import { findSkillSessions } from '../skill-review/sessions.ts';
import type { Skill } from '../skill-review/skill.ts';
import type { SkillFile, Target } from '../skill-review/target.ts';
import { findSkill } from '../skill-review/target.ts';
import type { Memory } from './open.ts';
import { checkedModel } from './setup/settings.ts';
import { tellIfAgent } from './write.ts';

export interface SkillRequest extends ReviewRequest {
  name: string;
  scope?: Skill['scope'];
  /** Also search the transcripts that have not been saved as sessions. */
  deep?: boolean;
  model?: string;
  /** The result is meant to overwrite the skill. */
  apply?: boolean;
}

/** `file` is the skill's own, if it still has one. */
export async function reviewSkill(
  memory: Memory,
  request: SkillRequest,
  listener: ReviewListener,
): Promise<{ report: SkillReport; file?: SkillFile }> {
  const { project } = memory;
  const { name, mode } = request;
  const settings = request.model === undefined ? memory.settings : { ...memory.settings, model: checkedModel(request.model) };
  const skills = SETUPS[DEFAULT_HOST].skills(project);
  const target = findSkill(project, skills, name, request.scope);
  // The judge is Claude Code unless a provider is chosen, and is not shown another vendor's sessions.
  const agents = settings.isProviderDefault ? [DEFAULT_HOST] : undefined;
  const search = findSkillSessions(memory, target.names, request.deep ?? false, agents);
  search.unreadable.forEach(listener.warn);
  if (!target.file && (search.sessions.length === 0 || mode === 'auto-improve')) throw noSuchSkill(name, skills);
  if (request.apply) assertWritable(target);
  return { report: await buildReport(project, settings, target, search, request, listener), file: target.file };
}

/** Returns where the skill's old text is kept. */
export function overwriteSkill(memory: Memory, file: SkillFile, improved: Improvement): string {
  const kept = applyImprovement(memory.project, file, improved);
  tellIfAgent(memory, `The agent rewrote the skill ${file.path}. Its old text is in ${kept}.`);
  return kept;
}

function noSuchSkill(name: string, skills: Skill[]): Error {
  const known = clip(unique(skills.map((skill) => skill.name)).join(', '), 600);
  return failure(
    `No project, user or plugin skill is named "${clip(name, 80)}". ${known ? `There are: ${known}` : 'None is installed.'}`,
  );
}

function assertWritable({ name, file }: Target): void {
  if (!file?.managed) return;
  throw failure(
    `${name} is in Claude Code's plugin cache, which every update replaces. Use --mode auto-improve without --apply, and offer the result to its authors.`,
  );
}
