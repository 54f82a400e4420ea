import { usageError } from '../../base/errors.ts';
import type { Changes } from '../../curation/decide.ts';
import { failingExamples } from '../../guards/examples.ts';
import { writeGuards } from '../../learning/write-guards.ts';
import { type Guard, withFlags } from '../../lessons/guard.ts';
import { hasTriggerLists, newLesson, withChanges } from '../../lessons/lesson.ts';
import { redactMessage } from '../../redact/redact.ts';
import type { Memory } from '../open.ts';
import { modelFor } from '../setup/agents.ts';
import type { CleanChanges } from './clean-changes.ts';
import { lookUpLesson } from './read.ts';

export interface GuardRequest {
  /** Compile its guards from its words. */
  guard?: boolean;
  /** Events and conditions to give it, or with an empty list to take away. */
  guardFlags?: Guard;
}

/** The changes, with the `guards` that a request comes to for the lesson `id`, or for a new one. */
export async function planGuards(
  memory: Memory,
  { guard, guardFlags = {} }: GuardRequest,
  id: string | undefined,
  changes: Changes,
): Promise<CleanChanges> {
  const isAsked = guard || Object.keys(guardFlags).length > 0;
  if (!isAsked && !changes.unless) return { changes, warnings: [] };
  const lesson = withChanges(id === undefined ? newLesson({ text: '' }) : lookUpLesson(memory, id), changes);
  if (!isAsked && lesson.guards.length === 0) return { changes, warnings: [] };

  const compiled = guard ? await writeGuards(memory.project, modelFor(memory), redactMessage(lesson.text)) : undefined;
  if (compiled?.guards.length === 0) {
    const why = `no guard could be made of its words${compiled.faults[0] ? `, since ${compiled.faults[0]}` : ''}`;
    const way = 'To write one yourself, use flags such as --run and --write';
    if (id === undefined)
      return {
        changes: { ...changes, action: hasTriggerLists(lesson) ? changes.action : undefined },
        warnings: [`the lesson stays words: ${why}. ${way}`],
      };
    throw usageError(`Nothing was changed: ${why}. ${way}.`);
  }

  // `--unless` is for whichever kind of guard the lesson has.
  const earlier = compiled?.guards ?? lesson.guards;
  const hasEntries = withFlags(earlier, guardFlags).some(({ finish }) => !finish);
  const flags =
    changes.unless && hasEntries ? { ...guardFlags, unless: changes.unless.filter((item) => item.trim() !== '') } : guardFlags;
  const guards = withFlags(earlier, flags).map((entry) => ({ ...entry, action: changes.action ?? entry.action }));
  const planned = { ...changes, guards, unless: hasEntries && !hasTriggerLists(lesson) ? undefined : changes.unless };

  // The person has changed what the guard is meant to do, so the examples follow.
  const { stop = [], pass = [] } = (compiled ? compiled.examples : lesson.examples) ?? {};
  const failing = failingExamples(withChanges(lesson, planned), { stop, pass });
  const examples = {
    stop: stop.filter((line) => !failing.stop.includes(line)),
    pass: pass.filter((line) => !failing.pass.includes(line)),
  };
  const dropped = guards.length > 0 ? [...failing.stop, ...failing.pass] : [];
  const action = guards.length === 0 && !hasTriggerLists(lesson) ? 'warn' : changes.action;
  return {
    changes: { ...planned, examples, action },
    warnings: dropped.map((line) => `the example \`${line}\` no longer holds, and is dropped`),
  };
}
