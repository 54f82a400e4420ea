import { join, relative } from 'node:path';
import { stat } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { type Flag, listFlagged, readFlag, setFlag } from './flags.ts';

// A repository can hold several projects. They share one side ref and one store, and each has a sessions folder of its own.

/** The project's folder from the top of the worktree; `''` for most. */
export const placeOf = ({ repository, workFolder }: Project): string => (repository ? relative(repository.top, workFolder) : '');

export function recordHome(project: Project, id: string): void {
  if (placeOf(project) !== '' && readFlag(project, 'home', id) === undefined) setFlag(project, 'home', id, placeOf(project));
}

export const homeOf = (project: Project, id: string): string => readFlag(project, 'home', id) ?? '';

/** A session whose project has been moved or deleted is anybody's. */
export function belongsElsewhere(project: Project, id: string): boolean {
  const home = homeOf(project, id);
  return home !== placeOf(project) && stat(join(project.repository?.top ?? '', home, '.clawlike/context')) !== undefined;
}

export function listFlaggedHere(project: Project, flag: Flag): string[] {
  return listFlagged(project, flag).filter((id) => !belongsElsewhere(project, id));
}
