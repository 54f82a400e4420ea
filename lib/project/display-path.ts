import { relative } from 'node:path';
import { isInside } from '../base/files.ts';
import type { Project } from './project.ts';

/** A path as a person in this project would type it. */
export function displayPath(project: Project, path: string): string {
  return isInside(project.workFolder, path) ? relative(project.workFolder, path) : path;
}

/** A path that can be opened from where the command was run. */
export function pathFromHere(project: Project, path: string): string {
  return isInside(project.workFolder, path) ? relative(process.cwd(), path) : path;
}
