import { readState, remove, writeState } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

/** How far learning has got in one session. Only the worker writes it. */
export interface Marks {
  /** Turns that the classifier has seen. */
  classified: number;
  /** Turns that built-in extraction has seen, or need not see. */
  extracted: number;
  /** When the classifier last ran, for the cooldown. */
  lastRun: number;
}

export function readMarks(project: Project, session: string): Marks {
  return { classified: 0, extracted: 0, lastRun: 0, ...readState<Marks>(storePath(project, 'marks', `${session}.json`)) };
}

export function writeMarks(project: Project, session: string, marks: Marks): void {
  writeState(storePath(project, 'marks', `${session}.json`), marks);
}

export function resetMarks(project: Project, session: string): void {
  remove(storePath(project, 'marks', `${session}.json`));
}
