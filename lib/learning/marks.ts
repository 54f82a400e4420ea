import { readState, remove, writeState } from '../base/files.ts';
import { fingerprint, oneLine } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import type { Turn } from '../sessions/session-file.ts';

/** How far learning has got in one session. It is written under the session's lock for learning. */
export interface Marks {
  /** Turns that the classifier has seen. */
  classified: number;
  /** Turns that built-in extraction has seen, or need not see. */
  extracted: number;
  /** When the classifier last ran, for the cooldown. */
  lastRun: number;
  /** The start of a prompt that was read before the transcript had it, as a fingerprint. */
  ahead?: string;
}

export const marksPath = (project: Project, session: string): string => storePath(project, 'marks', `${session}.json`);

export function readMarks(project: Project, session: string): Marks {
  return { classified: 0, extracted: 0, lastRun: 0, ...readState<Marks>(marksPath(project, session)) };
}

export function writeMarks(project: Project, session: string, marks: Marks): void {
  writeState(marksPath(project, session), marks);
}

export function resetMarks(project: Project, session: string): void {
  remove(marksPath(project, session));
}

/** In milliseconds. */
export function coolingLeft({ lastRun }: Marks, settings: Settings): number {
  const since = Date.now() - lastRun;
  return since >= 0 ? Math.max(0, settings['classifier.cooldownSecs'] * 1000 - since) : 0;
}

/** A host may add to a prompt as it records it, such as the text that was pasted. */
export const keyOfWords = (body: string): string => fingerprint(oneLine(body).slice(0, 200));

export const isSameWords = (one: string, other: string): boolean => keyOfWords(one) === keyOfWords(other);

/** The marks once the prompt that was read ahead has come, or another has come in its place. */
export function caughtUp(marks: Marks, turns: Turn[]): Marks {
  const next = turns.findIndex(({ role }, index) => index >= marks.extracted && role === 'user');
  if (!marks.ahead || next === -1) return marks;
  const read = keyOfWords(turns[next]?.body ?? '') === marks.ahead ? { classified: next + 1, extracted: next + 1 } : {};
  return { ...marks, ...read, ahead: undefined };
}
