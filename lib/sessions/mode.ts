import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';

/** A cloud sandbox loses whatever is not pushed, and may push nothing but its working branch. */
export function sessionMode(project: Project, settings: Settings): Settings['git.sessions'] {
  const chosen = settings['git.sessions'];
  return project.inCloud && settings.share && chosen !== 'off' ? 'branch' : chosen;
}
