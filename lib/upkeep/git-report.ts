import { activeBackoff } from '../base/backoff.ts';
import { timestamp } from '../base/text.ts';
import { resolveObjects } from '../git/objects.ts';
import { SHARED_REF } from '../git/side-ref.ts';
import { listChanges, readBranchState } from '../git/state.ts';
import { countDue } from '../lessons/journal/due.ts';
import { lessonsMode } from '../lessons/mode.ts';
import { countProgress } from '../lessons/standing.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { listFlaggedHere } from '../sessions/home.ts';
import { sessionMode } from '../sessions/mode.ts';
import { listRecorded } from '../sessions/recorded.ts';
import { listSessionFiles } from '../sessions/store.ts';
import { openRemote } from '../sharing/exchange.ts';
import { type Reading, readingOf } from '../sharing/reading.ts';
import { readShareState } from '../sharing/share-state.ts';

export interface GitReport {
  branch: string | null;
  /** Why nothing can be committed on the branch now. */
  obstacle: string | null;
  sessions: Settings['git.sessions'];
  lessons: Settings['git.lessons'];
  sessionsOnRef: number;
  owedCommits: number;
  uncommitted: string[];
  /** The decisions that the default branch lacks, by how far they have got. */
  unpublished: number;
  inReview: number;
  conflicts: number;
}

export interface SharingReport {
  remote: string | null;
  branch: string | null;
  lastPush: string | null;
  /** Shared sessions have changed since the last push. */
  unpushed: boolean;
  teammatesSessions: number;
  /** Why pushing or fetching is paused or held back. */
  trouble: string[];
}

export interface TeamReport {
  reading: Reading;
  remote: string | null;
  sessions: number;
  /** By clawlike. The user's own fetches are not dated. */
  lastFetch: string | null;
  /** Why fetching in the background is paused. */
  paused: string | null;
}

export async function gatherGit(project: Project, settings: Settings): Promise<GitReport | undefined> {
  const { repository } = project;
  if (!repository) return undefined;
  const { branch, obstacle } = await readBranchState(repository);
  return {
    branch: branch?.replace('refs/heads/', '') ?? null,
    obstacle: obstacle ?? null,
    ...countProgress(project),
    sessions: sessionMode(project, settings),
    lessons: lessonsMode(project, settings),
    sessionsOnRef: (await listRecorded(project)).size,
    owedCommits:
      countDue(project) + (sessionMode(project, settings) === 'branch' ? listFlaggedHere(project, 'unpublished').length : 0),
    uncommitted: await listChanges(project.root, ['.clawlike']),
  };
}

export async function gatherSharing(project: Project, settings: Settings): Promise<SharingReport | undefined> {
  const { repository } = project;
  if (!repository || !settings.share) return undefined;
  const { clone, pushed, pushedAt, heldBack } = readShareState(project);
  const [tip] = await resolveObjects(repository.top, [SHARED_REF]);
  const pauses = ['push', 'fetch'].flatMap((direction) => activeBackoff(project.store, direction) ?? []);
  return {
    remote: (await openRemote(repository, settings))?.name ?? null,
    branch: clone ? `clawlike-sessions/${clone}` : null,
    lastPush: pushedAt ? timestamp(pushedAt) : null,
    unpushed: tip !== undefined && !pushed?.endsWith(tip),
    teammatesSessions: listSessionFiles(project).filter(({ teammates }) => teammates).length,
    trouble: [
      ...pauses.map(({ reason, until }) => `${reason} (backing off until ${timestamp(until)})`),
      ...(heldBack ? [`not pushed: ${heldBack}`] : []),
    ],
  };
}

export async function gatherTeam(project: Project, settings: Settings): Promise<TeamReport | undefined> {
  if (!project.repository) return undefined;
  const reading = readingOf(settings);
  const { fetchedAt } = readShareState(project);
  const pause = reading === 'background' ? activeBackoff(project.store, 'fetch') : undefined;
  return {
    reading,
    remote: (await openRemote(project.repository, settings))?.name ?? null,
    sessions: listSessionFiles(project).filter(({ teammates }) => teammates).length,
    lastFetch: fetchedAt ? timestamp(fetchedAt) : null,
    paused: pause ? `${pause.reason} (backing off until ${timestamp(pause.until)})` : null,
  };
}
