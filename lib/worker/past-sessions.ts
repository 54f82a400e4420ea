import { readdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { failure } from '../base/errors.ts';
import { isInside, realPath, stat } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import { findRepository } from '../base/repository.ts';
import { timestamp, unique } from '../base/text.ts';
import { DAY } from '../base/units.ts';
import { findProject } from '../context/find-project.ts';
import { listWorktrees } from '../git/worktrees.ts';
import { soundsLikeCorrection } from '../learning/extract/pushback.ts';
import { extractRules } from '../learning/extract/rules.ts';
import { extractTagged } from '../learning/extract/tags.ts';
import { isLearned, readHorizon } from '../learning/ledger.ts';
import type { Project } from '../project/project.ts';
import { firstHeardFrom } from '../recording/off-spells.ts';
import { isLive, readOpen } from '../recording/open-sessions.ts';
import type { PastTranscript, Transcripts } from '../recording/transcripts.ts';
import { hasFlag } from '../sessions/flags.ts';
import type { Workspace } from './workspace.ts';

export const FIRST_LOOK_DAYS = 14;
export const MAX_SESSIONS = 25;

export interface Picked extends PastTranscript {
  prompts: number;
  /** When it ended, which a copy's file time does not say. */
  ended: string;
  /** How much it is likely to teach. */
  promise: number;
}

export interface LearningPlan {
  picked: Picked[];
  /** New ones beyond the limit, which a later run takes. */
  left: number;
  /** Those already learned from, still running, purged, held with memory off, or with no conversation. */
  skipped: number;
}

/** How far back `learn` looks unless it is told. */
export const usualHorizon = (project: Project): number => readHorizon(project) ?? Date.now() - FIRST_LOOK_DAYS * DAY;

/** This project's transcripts, from its subfolders and worktrees too. */
export function findTranscripts({ project, transcripts }: Workspace, since: number): PastTranscript[] {
  const { repository, workFolder } = project;
  const tops = repository ? [...listWorktrees(repository).values()] : [];
  const folders = unique([workFolder, ...tops.map((top) => join(top, relative(repository?.top ?? '', workFolder)))]);
  return transcripts.list(since, folders).filter(({ cwd }) => {
    if (cwd === undefined || !folders.some((folder) => isInside(folder, realPath(cwd)))) return false;
    // A call of ours that was killed may have left a transcript, and the cache may lie in a project.
    if (isInside(realPath(cacheHome()), realPath(cwd))) return false;
    if (!stat(cwd)) return true;
    // A repository or a project inside this one has a memory of its own, or none. Before `init` this one has none yet.
    const owner = findProject(cwd);
    if (owner && folders.some((folder) => isInside(folder, owner.workFolder))) return owner.sessions === project.sessions;
    return findRepository(realPath(cwd))?.commonDir === repository?.commonDir;
  });
}

/** The transcripts at the paths that somebody typed, and in the folders among them. */
export function namedTranscripts(transcripts: Transcripts, paths: string[]): PastTranscript[] {
  const files = paths
    .map((path) => resolve(path))
    .flatMap((path) => {
      if (stat(path)?.isFile()) return path;
      if (!stat(path)?.isDirectory())
        throw failure(`${path} is not a file or a folder. Name an agent's transcript (.jsonl), or a folder of them.`);
      return readdirSync(path, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.jsonl'))
        .sort()
        .map((name) => join(path, name));
    });
  return unique(files)
    .filter((path) => stat(path)?.isFile())
    .flatMap((path) => transcripts.describe(path) ?? []);
}

/** The initialised projects in which an agent has been used since a time. */
export function findProjects(transcripts: Transcripts, since: number): Project[] {
  const folders = unique(transcripts.list(since).flatMap(({ cwd }) => (cwd && stat(cwd) ? cwd : [])));
  return [
    ...new Map(folders.flatMap((folder) => findProject(folder) ?? []).map((project) => [project.sessions, project])).values(),
  ];
}

/** The transcripts that hold something new, the most telling first. */
export function planLearning(
  { project, transcripts }: Workspace,
  found: PastTranscript[],
  limit: number,
  force: boolean,
): LearningPlan {
  const isNew = (past: PastTranscript): boolean => {
    const open = readOpen(project, past.id);
    const isDone = (): boolean => hasFlag(project, 'cleaned', past.id) || isLearned(project, past.id, transcripts.revision(past));
    return !hasFlag(project, 'purged', past.id) && (force || !(isDone() || (open && isLive(transcripts, open))));
  };
  const reach = (past: PastTranscript): number => transcripts.revision(past)?.position ?? 0;
  const largest = new Map(found.toSorted((a, b) => reach(a) - reach(b)).map((one) => [one.id, one]));
  const worthwhile = [...largest.values()]
    .filter(isNew)
    .flatMap((past) => weigh({ project, transcripts }, past))
    .sort((a, b) => b.promise - a.promise || b.changed - a.changed);
  const picked = worthwhile.slice(0, limit);
  return { picked, left: worthwhile.length - picked.length, skipped: found.length - worthwhile.length };
}

function weigh({ project, transcripts }: Pick<Workspace, 'project' | 'transcripts'>, transcript: PastTranscript): Picked[] {
  let [events, prompts, scripted, signs, failures] = [0, 0, 0, 0, 0];
  let ended = timestamp(transcript.changed);
  try {
    const from = firstHeardFrom(project, transcripts, transcript);
    if (from === Infinity) return [];
    const reader = transcripts.read(transcript);
    reader.skipTo(from);
    for (const event of reader.events((text) => text)) {
      if (event.type !== 'gap') events++;
      ended = event.at || ended;
      if (event.type === 'prompt') {
        prompts++;
        if (event.scripted) scripted++;
        signs +=
          10 * (extractTagged(event.text).length + extractRules(event.text).length) + (soundsLikeCorrection(event.text) ? 2 : 0);
      } else if (event.type === 'result' && event.outcome === 'rejected') signs += 3;
      else if (event.type === 'result' && event.outcome === 'failed') failures++;
    }
  } catch {
    // Its job will meet the same fault, report it and try again.
    events++;
  }
  // Scripts' runs come after every person's session.
  const promise = prompts > 0 && scripted === prompts ? -1 : signs + Math.log2(1 + failures) + Math.log2(1 + prompts);
  return events === 0 ? [] : [{ ...transcript, prompts, ended, promise }];
}
