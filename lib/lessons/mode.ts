import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';

/** A cloud sandbox is thrown away with its journal, so there a lesson lasts only on the branch. */
export function lessonsMode({ repository, inCloud }: Project, settings: Settings): Settings['git.lessons'] {
  const mode = settings['git.lessons'];
  return mode === 'side' && (inCloud || !repository) ? 'commit' : mode;
}
