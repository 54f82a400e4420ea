import { join } from 'node:path';
import { listTracked } from '../git/objects.ts';
import { listRefSessions, SIDE_REF } from '../git/side-ref.ts';
import type { Project } from '../project/project.ts';
import { belongsElsewhere } from './home.ts';

/** The blob of each of this project's sessions on the side ref. */
export async function listRecorded(project: Project): Promise<Map<string, string>> {
  const recorded = project.repository ? await listRefSessions(project.repository, SIDE_REF) : [];
  return new Map([...recorded].filter(([id]) => !belongsElsewhere(project, id)));
}

/** The paths of the session files that git tracks, in the main checkout and in this one. */
export function listTrackedSessions({ repository, sessions, workFolder }: Project): Set<string> {
  if (!repository) return new Set();
  return new Set([
    ...listTracked(repository.mainTop, sessions),
    ...listTracked(repository.top, join(workFolder, '.clawlike/sessions')),
  ]);
}
