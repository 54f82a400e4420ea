import { count } from '../base/text.ts';
import { isUnfinished, type Redaction, redactSessions } from '../upkeep/redact-sessions.ts';
import { planRedaction, type RedactionPlan } from '../upkeep/redaction-plan.ts';
import type { Memory } from './open.ts';
import { write } from './write.ts';

/** What today's rules would take out of the stored sessions, and whether there is anything to do. */
export async function previewRedaction({ project }: Memory): Promise<RedactionPlan & { hasWork: boolean }> {
  const plan = await planRedaction(project);
  return { ...plan, hasWork: plan.sessions.length > 0 || isUnfinished(project) };
}

export function redactMemory(memory: Memory, plan: RedactionPlan): Promise<Redaction> {
  return write(memory, {
    apply: () => redactSessions(memory.project, memory.settings, plan),
    changed: () => plan.sessions.length > 0,
    notice: () => `The agent took secrets out of ${count(plan.sessions.length, 'stored session')}, with "clawlike redact".`,
  });
}
