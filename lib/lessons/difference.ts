import { oneLine } from '../base/text.ts';
import { guardFields } from './guard.ts';
import type { LessonContent } from './lesson.ts';
import { ACTIONS, isGuard, TRIGGER_LISTS } from './lesson.ts';

export interface Difference {
  kind: 'added' | 'reworded' | 'stronger' | 'weaker' | 'removed';
  /** In a few words. */
  how?: string;
}

const DOES = { warn: 'warns', ask: 'asks', deny: 'denies' };

/** What a change means for the agent that gets the lesson. Nothing, if it is only about keywords, sources and the like. */
export function compareLessons(old: LessonContent | undefined, now: LessonContent | undefined): Difference | undefined {
  if (old?.status !== 'active') {
    if (now?.status !== 'active') return undefined;
    return old?.status === 'disabled' ? { kind: 'stronger', how: 'switched on' } : { kind: 'added' };
  }
  if (now?.status === 'disabled') return { kind: 'weaker', how: 'now disabled' };
  if (now?.status !== 'active') return { kind: 'removed', how: now?.status === 'archived' ? 'replaced' : undefined };

  const strength = (lesson: LessonContent): number => (isGuard(lesson) ? ACTIONS.indexOf(lesson.action) : -1);
  if (strength(now) > strength(old)) return { kind: 'stronger', how: `now ${DOES[now.action]}` };
  if (strength(now) < strength(old))
    return { kind: 'weaker', how: isGuard(now) ? `now only ${DOES[now.action]}` : 'no longer a guard' };

  const [had, has, spared, spares] = [reachOf(old), reachOf(now), exceptionsOf(old), exceptionsOf(now)];
  if (had.some((piece) => !has.includes(piece)) || spares.some((one) => !spared.includes(one)))
    return { kind: 'weaker', how: has.every((piece) => had.includes(piece)) ? 'applies to less' : 'applies to other calls' };
  if (has.length > had.length || spares.length < spared.length) return { kind: 'stronger', how: 'applies to more' };
  if (!old.target !== !now.target)
    return now.target ? { kind: 'stronger', how: 'now always loaded' } : { kind: 'weaker', how: 'no longer always loaded' };
  return oneLine(old.text) === oneLine(now.text) ? undefined : { kind: 'reworded' };
}

const exceptionsOf = ({ unless, guards }: LessonContent): string[] => [
  ...unless,
  ...guards.flatMap((guard) => guard.unless ?? []),
];

function reachOf(lesson: LessonContent): string[] {
  const entries = lesson.guards.flatMap(({ unless: _unless, run, write, read, tool, needs, ...conditions }) =>
    (run ?? write ?? read ?? tool ?? ['']).flatMap((subject) =>
      (needs ?? ['']).map((need) => JSON.stringify([run && 'run', write && 'write', subject, need, guardFields(conditions)])),
    ),
  );
  return [
    ...TRIGGER_LISTS.flatMap((name) => (name === 'unless' ? [] : lesson[name].map((pattern) => `${name} ${pattern}`))),
    ...entries,
  ];
}
