import { readState, writeState } from '../../base/files.ts';
import { isRecord } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { fingerprint, oneLine } from '../../base/text.ts';
import type { Compiled } from '../../guards/compile/compile.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';

/** What lets a later run look only at the lines that have changed. */
export interface EnforceRecord {
  /** By the key of a rule's words. */
  answers: Record<string, Compiled>;
  /** The keys of the rules whose guards a person saw and did not pick. */
  passedOver: string[];
}

export const keyOf = (words: string): string => fingerprint(oneLine(words));

const pathOf = (project: Project): string => `${storePath(project, 'enforce')}.json`;

export function loadRecord(project: Project): EnforceRecord {
  const { answers, passedOver } = readState<Partial<EnforceRecord>>(pathOf(project)) ?? {};
  const isWhole = (answer: unknown): boolean => isRecord(answer) && Array.isArray(answer.guards) && Array.isArray(answer.faults);
  return {
    answers: Object.fromEntries(Object.entries(answers ?? {}).filter(([, answer]) => isWhole(answer))),
    passedOver: Array.isArray(passedOver) ? passedOver : [],
  };
}

export function updateRecord(project: Project, change: (record: EnforceRecord) => unknown): Promise<void> {
  return withLock(storePath(project, 'locks', 'enforce'), () => {
    const record = loadRecord(project);
    change(record);
    writeState(pathOf(project), record);
  });
}
