import { usageError } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import type { Decision } from '../../curation/apply-decision.ts';
import { edit, remember } from '../../curation/decide.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import { SETUPS } from '../../hosts/setups.ts';
import type { Scope } from '../../lessons/lesson.ts';
import { type EnforcePlan, type EnforceRequest, type Offer, planEnforcement } from '../../transfer/enforce/plan.ts';
import { keyOf, updateRecord } from '../../transfer/enforce/record.ts';
import type { Memory } from '../open.ts';
import { modelFor } from '../setup/agents.ts';
import { write } from '../write.ts';
import { sourceOf } from './decide.ts';

export type { EnforcePlan, Offer };

export interface Enforced {
  guards: Decision[];
  retired: Decision[];
}

export function previewEnforcement(memory: Memory, request: EnforceRequest & { noModel?: boolean }): Promise<EnforcePlan> {
  const model = modelFor(memory);
  return planEnforcement(
    memory.project,
    request.noModel ? { ...model, provider: 'none' } : model,
    SETUPS[DEFAULT_HOST].files,
    request,
  );
}

/** The offers at these places, each `FILE:LINE` or the start of an id. */
export function offersAt({ offers }: EnforcePlan, places: string[]): Offer[] {
  const isAt = ({ rule }: Offer, place: string): boolean =>
    rule.place === place.replace(/^\.\//, '') || (place !== '' && rule.id.startsWith(place));
  const stray = places.find((place) => !offers.some((offer) => isAt(offer, place)));
  if (stray !== undefined)
    throw usageError(`Nothing was changed: no guard is offered for "${stray}". "clawlike enforce --dry-run" lists them.`);
  return offers.filter((offer) => places.some((place) => isAt(offer, place)));
}

/** A guard that a person has seen and not picked is not offered again while its words stay. */
export function passOver({ project }: Memory, offers: Offer[]): Promise<void> {
  return updateRecord(project, ({ passedOver }) => passedOver.push(...offers.map(({ rule }) => keyOf(rule.text))));
}

/** One decision for each guard, so that each can be traced and taken back. */
export function enforce(
  memory: Memory,
  { offers, outdated, history }: EnforcePlan,
  scope?: Scope,
  onProgress?: (done: number) => void,
): Promise<Enforced> {
  const { project, settings } = memory;
  const request = { project, settings, history };
  const apply = async (): Promise<Enforced> => {
    const done: Enforced = { guards: [], retired: [] };
    const source = { ...(await sourceOf(memory)), by: 'enforce' };
    for (const { id } of outdated) done.retired.push(await edit(request, id, { status: 'archived' }));
    for (const { rule, lesson } of offers) {
      const { guards, examples, enforces, cites } = lesson;
      done.guards.push(
        await (rule.lesson
          ? edit(request, lesson.id, { guards, examples })
          : remember(request, lesson.text, { guards, examples, enforces, cites, source, scope: scope ?? lesson.scope })),
      );
      onProgress?.(done.guards.length);
    }
    return done;
  };
  return write(memory, {
    apply,
    changed: ({ guards, retired }) => guards.length + retired.length > 0,
    notice: ({ guards, retired }) =>
      `The agent ran "clawlike enforce", which added ${count(guards.length, 'guard')}${retired.length > 0 ? ` and retired ${retired.length}` : ''}. See "clawlike lessons".`,
  });
}
