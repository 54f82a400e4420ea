import { relative } from 'node:path';
import { isInside, readState, writeState } from '../../base/files.ts';
import { fingerprint } from '../../base/text.ts';
import type { WiredFile } from '../../hosts/setup.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';

/** One wiring serves every memory in a repository. Two would both run. */
export const topOf = ({ repository, workFolder }: Project): string => repository?.top ?? workFolder;

export const namesOf = (files: { path: string }[], top: string): string[] =>
  files.map(({ path }) => (isInside(top, path) ? relative(top, path) : path));

export const dueAmong = (files: WiredFile[]): WiredFile[] => files.filter((file) => file.state() !== 'current');

export function isPresent(file: WiredFile): boolean {
  try {
    return file.state() !== 'absent';
  } catch {
    // It is damaged, which checking it will say.
    return true;
  }
}

/** It outlasts `uninstall`, since "git restore" can bring the wiring back. */
const framePath = (project: Project, { path }: WiredFile): string =>
  storePath(project, 'wired', `${fingerprint(relative(topOf(project), path))}.json`);

export function addFiles(project: Project, files: WiredFile[], dryRun: boolean): 'already' | 'planned' | 'done' {
  const due = dueAmong(files);
  for (const file of dryRun ? [] : due) {
    if (file.frame && file.state() === 'absent') writeState(framePath(project, file), file.frame());
    file.add();
  }
  return due.length === 0 ? 'already' : dryRun ? 'planned' : 'done';
}

/** Returns those that held something of ours. */
export function removeFiles(project: Project, files: WiredFile[], dryRun: boolean): WiredFile[] {
  const present = files.filter((file) => file.state() !== 'absent');
  for (const file of dryRun ? [] : present) {
    const frame = readState(framePath(project, file));
    file.remove(Array.isArray(frame) ? frame : undefined);
  }
  return present;
}
