import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { failure } from '../base/errors.ts';
import { isInside, realPath, stat } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { listWorktrees } from '../git/worktrees.ts';
import { describeTranscript, encodeFolder, listTranscripts, type PastTranscript } from '../hosts/claude/transcript/files.ts';
import { readTranscript, startReading } from '../hosts/claude/transcript/read.ts';
import { soundsLikeCorrection } from '../learning/extract/pushback.ts';
import { extractRules } from '../learning/extract/rules.ts';
import { extractTagged } from '../learning/extract/tags.ts';
import { isLearned } from '../learning/ledger.ts';
import { readOpen } from '../learning/marks.ts';
import { findProject, type Project } from '../project/project.ts';
import { hasFlag } from '../sessions/flags.ts';
import { isLive } from './catch-up.ts';

export const FIRST_LOOK_DAYS = 14;
export const MAX_SESSIONS = 25;

export interface Picked extends PastTranscript {
  prompts: number;
  /** How much it is likely to teach. */
  promise: number;
}

export interface LearningPlan {
  picked: Picked[];
  /** New ones beyond the limit, which a later run takes. */
  left: number;
  /** Those already learned from, still running, purged, or with no conversation. */
  skipped: number;
}

/** This project's transcripts, from its subfolders and worktrees too. */
export function findTranscripts(project: Project, since: number): PastTranscript[] {
  const { repository, workFolder } = project;
  const tops = repository ? [...listWorktrees(repository).values()] : [];
  const folders = unique([workFolder, ...tops.map((top) => join(top, relative(repository?.top ?? '', workFolder)))]);
  return listTranscripts(since, folders).filter(({ cwd, path }) => {
    const home = folders.find((folder) => encodeFolder(folder) === basename(dirname(path)));
    // `/a/b` and `/a-b` share a folder. Any other `cwd` in it is from before the project was moved.
    if (home !== undefined && (cwd === undefined || encodeFolder(cwd) !== encodeFolder(home))) return true;
    if (cwd === undefined || !folders.some((folder) => isInside(folder, realPath(cwd)))) return false;
    // A repository or a project inside this one has a memory of its own, or none.
    return !stat(cwd) || findProject(cwd)?.sessions === project.sessions;
  });
}

/** The transcripts at the paths that somebody typed, and in the folders among them. */
export function namedTranscripts(paths: string[]): PastTranscript[] {
  const files = paths
    .map((path) => resolve(path))
    .flatMap((path) => {
      if (stat(path)?.isFile()) return path;
      if (!stat(path)?.isDirectory())
        throw failure(`${path} is not a file or a folder. Name a Claude Code transcript (.jsonl), or a folder of them.`);
      return readdirSync(path, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.jsonl'))
        .sort()
        .map((name) => join(path, name));
    });
  return unique(files)
    .filter((path) => stat(path)?.isFile())
    .map(describeTranscript);
}

/** The initialised projects in which Claude Code has been used since a time. */
export function findProjects(since: number): Project[] {
  const folders = unique(listTranscripts(since).flatMap(({ cwd }) => (cwd && stat(cwd) ? cwd : [])));
  return [
    ...new Map(folders.flatMap((folder) => findProject(folder) ?? []).map((project) => [project.sessions, project])).values(),
  ];
}

/** The transcripts that hold something new, the most telling first. */
export function planLearning(project: Project, transcripts: PastTranscript[], limit: number, force: boolean): LearningPlan {
  const isNew = ({ session, path }: PastTranscript): boolean => {
    const open = readOpen(project, session);
    return (
      !hasFlag(project, 'purged', session) &&
      (force || !(hasFlag(project, 'cleaned', session) || isLearned(project, session, path) || (open && isLive(open))))
    );
  };
  const largest = new Map(
    transcripts.toSorted((a, b) => (stat(a.path)?.size ?? 0) - (stat(b.path)?.size ?? 0)).map((one) => [one.session, one]),
  );
  const worthwhile = [...largest.values()]
    .filter(isNew)
    .flatMap(weigh)
    .sort((a, b) => b.promise - a.promise || b.changed - a.changed);
  const picked = worthwhile.slice(0, limit);
  return { picked, left: worthwhile.length - picked.length, skipped: transcripts.length - worthwhile.length };
}

function weigh(transcript: PastTranscript): Picked[] {
  let [events, prompts, signs, failures] = [0, 0, 0, 0];
  try {
    for (const event of readTranscript(transcript.path, startReading(), (text) => text)) {
      if (event.type !== 'gap') events++;
      if (event.type === 'prompt') {
        prompts++;
        signs +=
          10 * (extractTagged(event.text).length + extractRules(event.text).length) + (soundsLikeCorrection(event.text) ? 2 : 0);
      } else if (event.type === 'result' && event.outcome === 'rejected') signs += 3;
      else if (event.type === 'result' && event.outcome === 'failed') failures++;
    }
  } catch {
    // Its job will meet the same fault, report it and try again.
    events++;
  }
  return events === 0 ? [] : [{ ...transcript, prompts, promise: signs + Math.log2(1 + failures) + Math.log2(1 + prompts) }];
}
