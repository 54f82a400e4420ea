import { type Call, type Disk, folderOf, readsOf, writesOf } from './call.ts';
import { gitArguments } from './shell/git-steps.ts';
import { isGatedBy, type Step } from './shell/read-shell.ts';
import { runs } from './shell/run-pattern.ts';

// What a session has done, as far as guards care: for each kind of deed and each subject, when it last happened. That stays
// small however long the session is, and holds no command's text.

/** `hidden`: a needed command ran, and the line did not show whether it worked. */
export type DeedKind = 'changed' | 'read' | 'passed' | 'failed' | 'hidden' | 'committed' | 'prompted';

/** Times only put deeds in order. The subject is a path, or a pattern of `needs`. */
export type Progress = Record<DeedKind, Record<string, number>>;

/** A transcript gives the second, which orders a subagent's deeds among its parent's. The ticks order those within it. */
export const TICKS_A_SECOND = 1_000_000;

export interface Deed {
  kind: DeedKind;
  subject: string;
  /** From the start of the call. */
  moment: number;
  /** The outcome of the call without which it did not happen. */
  onlyIf?: 'ok' | 'failed';
}

export interface Watch {
  /** The patterns whose runs are noted. */
  needs: string[];
  /** A check that ran in another repository says nothing of this one. */
  isHere(folder: string): boolean;
  disk: Disk;
}

export const noProgress = (): Progress => ({
  changed: {},
  read: {},
  passed: {},
  failed: {},
  hidden: {},
  committed: {},
  prompted: {},
});

export const timeOf = (progress: Progress, kind: DeedKind, subject: string = ''): number =>
  Object.hasOwn(progress[kind], subject) ? (progress[kind][subject] as number) : 0;

/** With `before`, what a call will have done when it comes to that step. */
export function deedsOf(call: Call, { needs, isHere, disk }: Watch, before?: Step): Deed[] {
  const { steps, proven } = call.shell;
  const earlier = steps.filter((step) => !before || step.moment < before.moment);
  const isProven = (step: Step): boolean => (before ? isGatedBy(before, step) : proven.includes(step));
  // A list that fails does not say which of its commands did.
  const deciding = new Set(
    proven.filter(({ words }) => !/^(?:cd|set|export|source)$/.test(words[0] ?? '')).map(({ moment }) => moment),
  );
  const checks = earlier.flatMap((step) =>
    needs.filter((need) => runs(need, step) && isHere(folderOf(step, call))).map((subject) => ({ step, subject })),
  );
  const ofChecks = checks.flatMap(({ step, subject }): Deed[] => {
    const { moment } = step;
    if (!isProven(step)) return [{ kind: 'hidden', subject, moment }];
    const passed: Deed = { kind: 'passed', subject, moment, onlyIf: 'ok' };
    return deciding.size === 1 ? [passed, { kind: 'failed', subject, moment, onlyIf: 'failed' }] : [passed];
  });
  // What a check itself writes, such as its log, undoes nothing.
  const isCounted = (step: Step | undefined): boolean =>
    step ? (!before || step.moment < before.moment) && !checks.some((check) => check.step.moment === step.moment) : !before;
  const ofFiles = [
    ...writesOf(call, disk).map((touch) => ['changed', touch] as const),
    ...readsOf(call, disk).map((touch) => ['read', touch] as const),
  ]
    .filter(([, { step }]) => isCounted(step))
    .map(([kind, { path, step }]): Deed => ({ kind, subject: path, moment: step?.moment ?? 0, onlyIf: step ? undefined : 'ok' }));
  const commits = earlier
    .filter((step) => gitArguments(step, 'commit'))
    .map(({ moment }): Deed => ({ kind: 'committed', subject: '', moment, onlyIf: 'ok' }));
  return [...ofChecks, ...ofFiles, ...commits];
}

export function addDeeds(progress: Progress, deeds: Deed[], start: number, outcome: 'ok' | 'failed'): Progress {
  for (const { kind, subject, moment, onlyIf = outcome } of deeds) {
    if (onlyIf === outcome) progress[kind][subject] = Math.max(timeOf(progress, kind, subject), start + moment);
  }
  return progress;
}

export function mergeProgress(...all: Progress[]): Progress {
  const deeds = all.flatMap((progress) =>
    Object.entries(progress).flatMap(([kind, times]) =>
      Object.entries(times).map(([subject, moment]): Deed => ({ kind: kind as DeedKind, subject, moment })),
    ),
  );
  return addDeeds(noProgress(), deeds, 0, 'ok');
}

/** A time after every deed. */
export const nextTime = (progress: Progress): number =>
  Object.values(progress).reduce((latest, times) => Object.values(times).reduce((a, b) => Math.max(a, b), latest), 0) + 1;

export const changedSince = (progress: Progress, time: number): string[] =>
  Object.entries(progress.changed).flatMap(([path, at]) => (at > time ? path : []));
