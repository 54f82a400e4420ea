import { stat } from '../base/files.ts';
import { findProject } from '../context/find-project.ts';
import type { WrittenLine } from '../curation/written-lines.ts';
import type { Delivery } from '../envelope/delivery.ts';
import type { Project } from '../project/project.ts';
import type { Transcripts } from '../recording/transcripts.ts';

/** A project, with what the layers below the hosts need of them. */
export interface Workspace {
  project: Project;
  transcripts: Transcripts;
  delivery: Delivery;
  /** What the agent is told by files that are not clawlike's. */
  writtenLines(project: Project, host: string): Promise<WrittenLine[]>;
}

/** The workspace in the first of `folders` that still exists and still belongs to the store. */
export function findInStore(
  own: Omit<Workspace, 'project'>,
  folders: string[],
  { store, inCloud }: Pick<Project, 'store' | 'inCloud'>,
): Workspace | undefined {
  const project = folders
    .filter((folder) => stat(folder))
    .map((folder) => findProject(folder))
    .find((found) => found?.store === store);
  return project && { ...own, project: { ...project, inCloud } };
}
