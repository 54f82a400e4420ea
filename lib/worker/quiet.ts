import { countWaiting, owedFolder } from '../git/waiting-commits.ts';
import { TYPED_LINES } from '../hosts/claude/transcript/read.ts';
import { CUES } from '../learning/extract/cues.ts';
import { listOffered, offersFolder } from '../learning/raise-queue.ts';
import { dropCache, scanTime } from '../project/cache.ts';
import { watch, writeNote } from '../project/late.ts';
import { hasNotices, noticesFolder } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import { areCurrent, settingsPaths } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';

/** A cue in a line of JSON, where a line end is a backslash and a letter. */
export const CUE_IN_JSON = String.raw`([^a-z_]|\\[bfnrt]|u00..)(${CUES})[^a-z_]`;

/** Tells hooks/stop.sh whether a turn with no cue can end with nothing to raise, commit or tell, and until what changes. */
export function noteQuiet(project: Project, settings: Settings): void {
  // Such a worktree shares the main checkout's cache, and does not see what is owed there.
  if (project.borrowed) return;
  const asOf = scanTime();
  const watched = watch([offersFolder(project), owedFolder(project), noticesFolder(project), ...settingsPaths(project)]);
  const hasWork = listOffered(project).length > 0 || countWaiting(project) > 0 || hasNotices(project);
  const alwaysWaits = settings['classifier.wait'] === 'always' || settings['git.sessions'] === 'branch';
  if (hasWork || alwaysWaits || !areCurrent(project, settings)) dropCache(project, 'quiet');
  else writeNote(project, 'quiet', [TYPED_LINES, CUE_IN_JSON], watched, asOf);
}
