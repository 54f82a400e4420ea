import { readState } from '../base/files.ts';
import { count, timestamp } from '../base/text.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import { placePath } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import { overlaySummary } from './journal/overlay.ts';

/** How far this clone has been told of what others did. */
export interface Heard {
  /** The latest commits of the default branch and HEAD that were looked at. The first is what the team had then. */
  tips: string[];
  /** The changes that were announced, which a rebase or a squash brings again. */
  told: string[];
}

export const heardFile = ({ repository, place }: Project): string | undefined =>
  repository && placePath(repository, place, 'heard.json');

export const readHeard = (project: Project): Heard | undefined => readState<Heard>(heardFile(project) ?? '');

/** Whether git has moved in a way that the journal or the user has yet to hear of. Most often this costs no process. */
export function hasNews(project: Project): boolean {
  const { tips, lags } = overlaySummary(project);
  const heard = tips.length > 0 ? readHeard(project)?.tips : [];
  return lags || tips.some((tip) => !heard?.includes(tip));
}

export function remindToPublish(project: Project): void {
  const { waiting } = overlaySummary(project);
  if (waiting === 0) return;
  leaveNoticeOnce(
    project,
    `unpublished ${timestamp().slice(0, 10)}`,
    `${count(waiting, 'team lesson change is', 'team lesson changes are')} in this clone only. "clawlike publish" offers ${waiting === 1 ? 'it' : 'them'} to the team.`,
  );
}
