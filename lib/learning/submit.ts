import { withLock } from '../base/lock.ts';
import { logInfo } from '../base/log.ts';
import type { Project } from '../base/project.ts';
import { loadContext } from '../context/files.ts';
import { curate, type Memory, type Verdict } from '../lessons/curator.ts';
import { lessonsLock } from '../lessons/decide.ts';
import { withPending } from '../lessons/find.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { lessonPath, loadLessons, writeLesson } from '../lessons/store.ts';

export function loadMemory(project: Project): Memory {
  const { files } = loadContext(project);
  return { files, lessons: withPending(project, loadLessons(project), files) };
}

/** Hands proposals to the curator, and keeps those that it lets through as personal candidates. */
export async function submitProposals(project: Project, proposals: LessonContent[]): Promise<Verdict[]> {
  if (proposals.length === 0) return [];
  return withLock(lessonsLock(project), () => {
    const verdicts = curate(proposals, loadMemory(project));
    for (const verdict of verdicts) {
      if (verdict.outcome === 'candidate') writeLesson(lessonPath(project, 'personal', verdict.id), verdict.lesson);
      logInfo(project, 'curator', describeVerdict(verdict));
    }
    return verdicts;
  });
}

function describeVerdict(verdict: Verdict): string {
  if (verdict.outcome === 'candidate') return `new candidate ${verdict.id}`;
  const origin = `a proposal from session ${verdict.lesson.source.session ?? 'unknown'}`;
  return verdict.outcome === 'known' ? `${origin} is already known, as ${verdict.as}` : `refused ${origin}: ${verdict.reason}`;
}
