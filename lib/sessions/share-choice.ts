import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { readCursor } from './cursor.ts';
import { clearFlag, hasFlag, setFlag } from './flags.ts';
import { findSessionFile } from './store.ts';

/** Sharing covers a session only if it was on for all of it: what was said before was said in private. */
export function noteSharing(project: Project, settings: Settings, id: string, carriesOn: boolean = false): void {
  if (!project.repository) return;
  if (!settings.share) clearFlag(project, 'shared', id);
  else if (!hasFlag(project, 'shared', id) && !hasFlag(project, 'unshared', id)) {
    // The cursor outlasts a `git clean` of the file.
    const hasBegun = carriesOn || findSessionFile(project, id) || readCursor(project, id);
    setFlag(project, hasBegun ? 'unshared' : 'shared', id);
  }
}
