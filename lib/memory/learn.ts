import { failure, usageError } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { count } from '../base/text.ts';
import { DAY } from '../base/units.ts';
import { MAX_WAITING } from '../curation/curator.ts';
import { DEFAULT_HOST, hostAccess } from '../hosts/registry.ts';
import { SETUPS } from '../hosts/setups.ts';
import { widenHorizon } from '../learning/ledger.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { loadLessons } from '../lessons/store.ts';
import { countCalls } from '../model/reader.ts';
import { takeNotices } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import { offSwitch } from '../project/store.ts';
import type { PastTranscript } from '../recording/transcripts.ts';
import { candidatesAmong, findNewNotes, offerNotes } from '../transfer/import/host-notes.ts';
import type { JudgedSource } from '../transfer/import/judge.ts';
import type { Drained } from '../worker/drain.ts';
import { learnFromHistory } from '../worker/learn-from-history.ts';
import type { LearningPlan } from '../worker/past-sessions.ts';
import {
  FIRST_LOOK_DAYS,
  findProjects,
  findTranscripts,
  MAX_SESSIONS,
  namedTranscripts,
  planLearning,
  usualHorizon,
} from '../worker/past-sessions.ts';
import type { Job } from '../worker/queue.ts';
import type { Actor, Memory } from './open.ts';
import { memoryOf } from './open.ts';
import { checkedModel } from './setup/settings.ts';
import { write } from './write.ts';

export interface LearnRequest {
  /** Transcripts, or folders of them, to read in place of the project's own. */
  paths: string[];
  days?: number;
  maxSessions?: number;
  /** Only this one, by the start of its id. */
  session?: string;
  habits?: boolean;
  force?: boolean;
  /** In place of the one in the settings. */
  model?: string;
  dryRun?: boolean;
}

interface Learned extends Drained {
  /** What was not there before. */
  lessons: Lesson[];
}

export interface LearnReport {
  project: Project;
  plan: LearningPlan;
  /** The most model calls that the plan takes. */
  calls: number;
  /** How many new notes of the host's own memory become candidates. */
  notes: number;
  /** Absent in a dry run. */
  learned?: Learned & { isFull: boolean };
}

/** The memories, other than those switched off, in which an agent has been used lately. */
export function memoriesInUse(cwd: string, actor: Actor, days: number = FIRST_LOOK_DAYS): Memory[] {
  const projects = findProjects(hostAccess().transcripts, Date.now() - days * DAY);
  return projects.filter((project) => !stat(offSwitch(project))).map((project) => memoryOf(project, cwd, actor));
}

export async function learnFromPast(
  memory: Memory,
  request: LearnRequest,
  onSession: (id: string, planned: number) => void,
): Promise<LearnReport> {
  const { project, transcripts } = memory;
  const { paths, days, session, force = false } = request;
  const settings = { ...memory.settings, 'learn.habits': memory.settings['learn.habits'] || (request.habits ?? false) };
  const model = request.model === undefined ? undefined : checkedModel(request.model);
  if (model !== undefined && settings.provider === 'none')
    throw usageError('No model is called while the provider is "none". Run "clawlike config set provider NAME" first.');
  const since = days ? Date.now() - days * DAY : usualHorizon(project);
  const found = paths.length > 0 ? namedTranscripts(transcripts, paths) : findTranscripts(memory, session ? 0 : since);
  const limit = request.maxSessions ?? (paths.length > 0 ? found.length : MAX_SESSIONS);
  const plan = planLearning(memory, session ? [oneSession(found, session)] : found, limit, force);
  const report = { project, plan, calls: countCalls(settings, plan.picked) };
  const readsAll = paths.length === 0 && !session;
  const newNotes = async (): Promise<JudgedSource[]> =>
    readsAll ? findNewNotes(project, SETUPS[DEFAULT_HOST].files, { since, force }) : [];
  if (request.dryRun) return { ...report, notes: candidatesAmong(await newNotes()).length };

  if (readsAll) widenHorizon(project, since);
  let notes = 0;
  const learn = async (): Promise<Learned> => {
    const before = new Set(loadLessons(project).map(({ id }) => id));
    const onJob = (job: Job): void => onSession(job.session.id, plan.picked.length);
    const drained = await learnFromHistory(memory, settings, plan.picked, { force, model }, onJob);
    // After the sessions, so that the user's own words come before the agent's note of them.
    notes = candidatesAmong(await offerNotes(project, await newNotes())).length;
    return { ...drained, lessons: loadLessons(project).filter(({ id }) => !before.has(id)) };
  };
  const learned = await write(memory, {
    apply: learn,
    changed: ({ lessons }) => lessons.length > 0,
    notice: ({ lessons }) =>
      `The agent ran "clawlike learn", which found ${count(lessons.length, 'lesson')}. See "clawlike review".`,
  });
  const isFull = loadLessons(project).filter(({ status }) => status === 'candidate').length >= MAX_WAITING;
  return { ...report, notes, learned: { ...learned, isFull } };
}

/** The lines that wait for the user. Once taken, they are not given again, so an agent gets none. */
export const takeWaitingNotices = ({ project, actor }: Pick<Memory, 'project' | 'actor'>): string[] =>
  actor.by === 'agent' ? [] : takeNotices(project);

function oneSession(found: PastTranscript[], typed: string): PastTranscript {
  const matches = found.filter(({ id }) => id.startsWith(typed));
  const only = matches.find(({ id }) => id === typed) ?? (matches.length === 1 ? matches[0] : undefined);
  if (only) return only;
  if (matches.length > 1) throw failure(`"${typed}" starts the ids of ${matches.length} sessions. Type more of it.`, 'ambiguous');
  const home = SETUPS[DEFAULT_HOST].files.home();
  throw failure(
    `This project has no transcript of session "${typed}" in ${home}, or with another agent. Name the file instead.`,
    'not-found',
  );
}
