import { listFolder, readState, remove, writeState } from '../base/files.ts';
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

/** A session that has started and has not been summarised since. */
export interface OpenSession {
  session: string;
  transcript: string;
  folder: string;
  /** The Claude Code process that runs it. */
  pid?: number;
}

export function readMarks(project: Project, session: string): Marks {
  return { classified: 0, extracted: 0, lastRun: 0, ...readState<Marks>(storePath(project, 'marks', `${session}.json`)) };
}

export function writeMarks(project: Project, session: string, marks: Marks): void {
  writeState(storePath(project, 'marks', `${session}.json`), marks);
}

const openFile = (project: Project, session: string): string => storePath(project, 'open', `${session}.json`);

export function markOpen(project: Project, open: OpenSession): void {
  if (JSON.stringify(readOpen(project, open.session)) !== JSON.stringify(open)) writeState(openFile(project, open.session), open);
}

export function markClosed(project: Project, session: string): void {
  remove(openFile(project, session));
}

export function readOpen(project: Project, session: string): OpenSession | undefined {
  return readState<OpenSession>(openFile(project, session));
}

export function listOpen(project: Project): OpenSession[] {
  return listFolder(storePath(project, 'open'), '.json').flatMap(
    (name) => readOpen(project, name.slice(0, -'.json'.length)) ?? [],
  );
}

export function resetMarks(project: Project, session: string): void {
  remove(storePath(project, 'marks', `${session}.json`));
}
