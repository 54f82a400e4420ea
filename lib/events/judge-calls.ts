import { isInside, realPath, stat } from '../base/files.ts';
import { ancestors } from '../base/repository.ts';
import { unique } from '../base/text.ts';
import { findProject } from '../context/find-project.ts';
import { type Call, folderOf, readsOf, writesOf } from '../guards/call.ts';
import { findGuards, type GuardMatch, strictestFirst } from '../guards/find-guards.ts';
import { DISK, situationIn } from '../guards/in-project.ts';
import type { Situation } from '../guards/situation.ts';
import type { HostEvent } from '../hosts/host.ts';
import type { LessonIndex } from '../lessons/index-file.ts';
import { hasMemory, type Project } from '../project/project.ts';
import { offSwitch } from '../project/store.ts';
import { loadIndex } from '../recall/load-index.ts';
import type { Transcripts } from '../recording/transcripts.ts';

/** A guard that fires, and the project that has it. */
export type Judged = GuardMatch & { project: Project };

const MAX_FOLDERS = 50;

export function situationAt(project: Project, transcripts: Transcripts, event: HostEvent): Situation {
  return situationIn(project, (needs, isHere) => {
    const { readProgress }: typeof import('../recording/progress.ts') = require('../recording/progress.ts');
    const call = event.type === 'tool-use' ? event.call : undefined;
    return readProgress(
      project,
      transcripts,
      { session: event.session, cwd: event.cwd ?? project.workFolder, call, time: event.time, isHere },
      needs,
    );
  });
}

/** By the session's own guards, and by those of any other memory that the calls act in: a nested one, or another repository's. */
export function judgeCalls(
  project: Project,
  index: LessonIndex,
  calls: Call[],
  situationOf: (project: Project) => Situation,
): Judged[] {
  const judged = findGuards(index, calls, situationOf(project)).map((match) => ({ ...match, project }));
  for (const other of otherProjects(project, calls)) {
    const theirs = calls.map((call) => ({ ...call, roots: [other.workFolder, other.root] }));
    const isNew = ({ lesson, entry }: GuardMatch): boolean =>
      !(entry?.tool && !entry.paths) && !judged.some((one) => one.lesson.id === lesson.id);
    const matches = findGuards(loadIndex(other, 'quick'), theirs, { ...situationOf(other), isHere: () => false });
    judged.push(...matches.filter(isNew).map((match) => ({ ...match, project: other })));
  }
  return strictestFirst(judged);
}

/** Merely reading another repository does not let its lessons speak to the agent. hooks/prefilter.sh looks for the same folders. */
function otherProjects(project: Project, calls: Call[]): Project[] {
  const places = calls.flatMap((call) => [
    ...[...writesOf(call, DISK), ...readsOf(call, DISK).filter(({ path }) => isInside(project.workFolder, path))].map(
      ({ path }) => path,
    ),
    ...call.shell.steps.filter(({ words }) => words[0] !== 'cd').map((step) => folderOf(step, call)),
  ]);
  const roots = unique(places)
    .slice(0, MAX_FOLDERS)
    .flatMap((place) => ancestors(realPath(place)).find(hasMemory) ?? []);
  return unique(roots)
    .filter((root) => root !== project.root && !project.above.includes(root))
    .flatMap((root) => findProject(root) ?? [])
    .filter((other) => !stat(offSwitch(other)));
}
