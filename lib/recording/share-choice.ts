import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { clearFlag, hasFlag, setFlag } from '../sessions/flags.ts';
import { findSessionFile } from '../sessions/store.ts';
import { readCursor } from './cursor.ts';

/** Sharing covers a session only if it was on for all of it: what was said before was said in private. */
export function decideSharing(project: Project, settings: Settings, id: string, carriesOn: boolean = false): void {
  if (!project.repository) return;
  if (!settings.share) clearFlag(project, 'shared', id);
  else if (!hasFlag(project, 'shared', id) && !hasFlag(project, 'unshared', id)) {
    // The cursor outlasts a `git clean` of the file.
    const hasBegun = carriesOn || findSessionFile(project, id) || readCursor(project, id);
    setFlag(project, hasBegun ? 'unshared' : 'shared', id);
  }
}
