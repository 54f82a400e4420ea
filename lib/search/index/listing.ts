import { stampOf, stat } from '../../base/files.ts';
import type { Project } from '../../project/project.ts';
import { listSessionFiles } from '../../sessions/store.ts';
import type { Listing } from './plan.ts';

/** The session files, with their stamps as they are now. */
export function listSessions(project: Project): Listing {
  const files = listSessionFiles(project);
  const numbers = new Map<string, number>();
  const stamps = files.map(({ id, path }, number) => {
    numbers.set(id, number);
    return stampOf(stat(path));
  });
  return { files, stamps, numbers };
}
