import { resolve } from 'node:path';
import { realPath } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { clip, shellWord } from '../base/text.ts';
import { loadContext, loadInherited } from '../context/files.ts';
import { curate, isSameMessage, type Knowledge, type Original, type Verdict } from '../curation/curator.ts';
import type { WrittenLine } from '../curation/written-lines.ts';
import { guardHint } from '../guards/describe.ts';
import { withPending } from '../lessons/find.ts';
import { type Feedback, withFeedback } from '../lessons/fired.ts';
import { lessonPath, lessonsLock } from '../lessons/folders.ts';
import { memoryField, routeLesson } from '../lessons/home.ts';
import { isGuard, type LessonContent, lessonLine } from '../lessons/lesson.ts';
import { loadLessons, writeLesson } from '../lessons/store.ts';
import { listField } from '../markdown/frontmatter.ts';
import { logInfo } from '../project/log.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { updateSession } from '../recording/save.ts';
import { agentOf } from '../sessions/agent.ts';
import { loadCatalog } from '../sessions/catalog.ts';
import type { Session } from '../sessions/session-file.ts';
import { offerToRaise } from './raise-queue.ts';

/** A project, and a way to what its agents are told by other files. */
export interface Learner {
  project: Project;
  writtenLines(project: Project, host: string): Promise<WrittenLine[]>;
}

/** What the agent noted in this very session comes from the person's words, which make the better lesson. */
export async function writtenFor({ project, writtenLines }: Learner, { id, fields }: Session): Promise<WrittenLine[]> {
  const edited = listField(fields.files).map((path) => realPath(resolve(project.workFolder, path)));
  const lines = await writtenLines(project, agentOf(fields));
  return lines.filter(({ note }) => !note || (note.session !== id && !edited.includes(note.path)));
}

export function loadKnowledge(project: Project, written?: WrittenLine[]): Knowledge {
  const { files } = loadContext(project);
  const threshold = loadSettings(project)['lessons.duplicateThreshold'];
  return {
    files: [...loadInherited(project), ...files],
    lessons: withPending(project, loadLessons(project), files),
    written,
    threshold,
  };
}

/** Hands proposals to the curator, and keeps those that it lets through as personal candidates. */
export async function submitProposals(
  project: Project,
  proposals: LessonContent[],
  more: Pick<Knowledge, 'endOf' | 'written'> = {},
): Promise<Verdict[]> {
  if (proposals.length === 0) return [];
  return withLock(lessonsLock(project), () => {
    const verdicts = curate(proposals, { ...loadKnowledge(project), ...more });
    for (const verdict of verdicts) {
      const memory = verdict.lesson.memory ?? memoryField(project, project.place);
      if (verdict.outcome === 'candidate')
        writeLesson(lessonPath(project, 'personal', verdict.id), { ...verdict.lesson, memory });
      if (verdict.outcome !== 'known') logInfo(project, 'curator', describeVerdict(verdict));
    }
    return verdicts;
  });
}

/** The same for a session's proposals: one in the user's words is offered for raising, and a repeat reinforces the original. */
export async function submitFromSession(
  learner: Learner,
  settings: Settings,
  session: Session,
  proposals: LessonContent[],
  raise: boolean,
): Promise<void> {
  if (proposals.length === 0) return;
  const { project } = learner;
  const routed = proposals.map((proposal) => routeLesson(project, session, proposal));
  const verdicts = await submitProposals(project, routed, {
    endOf: raise ? undefined : sessionEnds(project),
    written: await writtenFor(learner, session),
  });
  for (const verdict of verdicts.filter(({ lesson }) => lesson.source.by === 'user')) {
    // Words from the past may be out of date, so they replace nothing unasked.
    const automatic = settings['lessons.accept'] === 'auto' && verdict.lesson.supersedes.length === 0;
    if (verdict.outcome === 'candidate' && (raise || automatic)) offerToRaise(project, verdict.id, session.id);
    if (verdict.outcome === 'known' && raise && verdict.original?.status === 'candidate')
      offerToRaise(project, verdict.original.id, session.id);
    if (verdict.outcome === 'known' && raise && verdict.original) offerGuard(project, verdict.original, verdict.lesson);
    if (verdict.outcome === 'known' && raise && verdict.line) offerEnforcing(project, verdict.line, verdict.lesson);
  }
  await reinforce(project, session, verdicts);
}

/** An agent that saves a rule at once gets there before the classifier, and often leaves out the guard. */
function offerGuard(project: Project, original: Original, proposal: LessonContent): void {
  const hint = original.status === 'active' && !isGuard(original) && guardHint(original.id, proposal);
  if (hint) leaveNoticeOnce(project, `guard ${original.id}`, `Nothing enforces "${lessonLine(original, 120)}" ${hint}`);
}

/** The person has had to say what a file says already. */
function offerEnforcing(project: Project, { name, text }: WrittenLine, proposal: LessonContent): void {
  const file = name.replace(/:\d+$/, '');
  const isProjects = file !== name && !/^[~/]/.test(file);
  if (
    isGuard(proposal) &&
    isProjects &&
    !loadLessons(project).some(({ enforces, cites }) => enforces && cites[0]?.startsWith(file))
  )
    leaveNoticeOnce(
      project,
      `enforce ${file}`,
      `${name} says "${clip(text, 120)}", and nothing enforces it. To have it checked: clawlike enforce ${shellWord(file)}`,
    );
}

/** Counts each known lesson that this session said again in its favour. A fork repeats the very message, and adds nothing. */
export async function reinforce(project: Project, session: Session, verdicts: Verdict[]): Promise<void> {
  const repeats = verdicts.flatMap((verdict): Feedback[] => {
    const original = verdict.outcome === 'known' ? verdict.original : undefined;
    if (!original || original.source.session === session.id) return [];
    if (isSameMessage(original.source, verdict.lesson.source)) return [];
    return [{ lesson: original.id, verdict: 'helpful', from: 'repeat' }];
  });
  if (repeats.length === 0) return;
  await updateSession(project, session.id, (stored) => ({ ...stored, fields: withFeedback(stored.fields, repeats) }));
  logInfo(project, 'curator', `session ${session.id} reinforces ${repeats.map(({ lesson }) => lesson).join(', ')}`);
}

/** The sessions are listed only if a contradiction calls for it. */
function sessionEnds(project: Project): Knowledge['endOf'] {
  let ends: Map<string, string> | undefined;
  return (session) => {
    ends ??= new Map(loadCatalog(project).map(({ id, ended }) => [id, ended]));
    return ends.get(session);
  };
}

function describeVerdict(verdict: Verdict & { outcome: 'candidate' | 'refused' }): string {
  if (verdict.outcome === 'refused')
    return `refused a proposal from session ${verdict.lesson.source.session ?? 'unknown'}: ${verdict.reason}`;
  const { supersedes } = verdict.lesson;
  return `new candidate ${verdict.id}${supersedes.length > 0 ? `, which contradicts ${supersedes.join(', ')}` : ''}`;
}
