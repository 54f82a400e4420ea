import { withLock } from '../base/lock.ts';
import { logInfo } from '../base/log.ts';
import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { loadContext } from '../context/files.ts';
import { curate, type Memory, type Verdict } from '../lessons/curator.ts';
import { lessonsLock } from '../lessons/decide.ts';
import { withPending } from '../lessons/find.ts';
import { type Feedback, withFeedback } from '../lessons/fired.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { lessonPath, loadLessons, writeLesson } from '../lessons/store.ts';
import { updateSession } from '../sessions/save.ts';
import type { Session } from '../sessions/session-file.ts';
import { offerToRaise } from './raise-queue.ts';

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
      if (verdict.outcome !== 'known') logInfo(project, 'curator', describeVerdict(verdict));
    }
    return verdicts;
  });
}

/** The same for a session's proposals: one in the user's words is offered for raising, and a repeat reinforces the original. */
export async function submitFromSession(
  project: Project,
  settings: Settings,
  session: Session,
  proposals: LessonContent[],
  raise: boolean,
): Promise<void> {
  const repeats: Feedback[] = [];
  for (const verdict of await submitProposals(project, proposals)) {
    const offered = verdict.lesson.source.by === 'user' && (raise || settings['lessons.accept'] === 'auto');
    if (verdict.outcome === 'candidate' && offered) offerToRaise(project, verdict.id, session.id);
    const original = verdict.outcome === 'known' ? verdict.original : undefined;
    if (original && original.source.session !== session.id)
      repeats.push({ lesson: original.id, verdict: 'helpful', from: 'repeat' });
  }
  if (repeats.length === 0) return;
  await updateSession(project, session.id, (stored) => ({ ...stored, fields: withFeedback(stored.fields, repeats) }));
  logInfo(project, 'curator', `session ${session.id} reinforces ${repeats.map(({ lesson }) => lesson).join(', ')}`);
}

function describeVerdict(verdict: Verdict & { outcome: 'candidate' | 'refused' }): string {
  if (verdict.outcome === 'refused')
    return `refused a proposal from session ${verdict.lesson.source.session ?? 'unknown'}: ${verdict.reason}`;
  const { supersedes } = verdict.lesson;
  return `new candidate ${verdict.id}${supersedes.length > 0 ? `, which contradicts ${supersedes.join(', ')}` : ''}`;
}
