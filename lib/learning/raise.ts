import { join } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { stat } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { clip, shellWord, timestamp } from '../base/text.ts';
import { editTextFile } from '../base/text-file.ts';
import { loadContext, MEMORY } from '../context/files.ts';
import { addPending, readPending, removePending } from '../context/pending.ts';
import { lessonsLock } from '../curation/apply-decision.ts';
import { commitMessage } from '../curation/commit-message.ts';
import { type ContextLine, contradictedLines } from '../curation/curator.ts';
import { commitChange, commitWaiting, countWaiting } from '../git/waiting-commits.ts';
import { describeTriggers } from '../guards/describe.ts';
import { type Lesson, lessonId, lessonLine } from '../lessons/lesson.ts';
import { loadLessons } from '../lessons/store.ts';
import { inertText } from '../markdown/prose.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { claimRaise, listRaisable, standingCandidate } from './raise-queue.ts';

/** A hook gives up on the lock sooner than a command does. What it leaves is done at the next Stop. */
const LOCK_WAIT_MS = 2_000;

/** Raises at most one candidate, and returns what to tell the agent. */
export async function raiseCandidate(project: Project, settings: Settings, session: string): Promise<string | undefined> {
  const ids = settings['lessons.accept'] === 'review' ? listRaisable(project, session) : [];
  if (ids.length === 0) return undefined;
  const raise = async (): Promise<string | undefined> => {
    const lessons = loadLessons(project);
    for (const id of ids) {
      const lesson = standingCandidate(lessons, id);
      if (!claimRaise(project, id) || !lesson) continue;
      await writePendingLine(project, settings, lesson).catch((error) => logError(project, 'raise', messageOf(error)));
      return askAgent(
        lesson,
        lessons.filter((other) => lesson.supersedes.includes(other.id)),
        contradictedLines(lesson.text, loadContext(project).files),
      );
    }
    return undefined;
  };
  return withLock(lessonsLock(project), raise, LOCK_WAIT_MS);
}

/** Commits pending lines that are still unsettled, and whatever else is owed. Returns why something is still owed. */
export async function settleWaiting(project: Project, settings: Settings): Promise<string | undefined> {
  if (countWaiting(project) === 0 || settings['git.lessons'] === 'leave') return undefined;
  const settle = async (): Promise<string | undefined> => {
    await withdrawPersonalLines(project, settings);
    const last = (await commitWaiting(project)).at(-1);
    return last?.state === 'left' ? last.reason : undefined;
  };
  return withLock(lessonsLock(project), settle, LOCK_WAIT_MS);
}

async function writePendingLine(project: Project, settings: Settings, lesson: Lesson): Promise<void> {
  const path = join(project.context, MEMORY);
  if (project.borrowed || !stat(path)) return;
  const { id, text, target, reason } = lesson;
  const change = { paths: [], incidental: [path], message: commitMessage('Propose', id, lesson), later: true };
  await commitChange(project, settings, change, () =>
    editTextFile(path, (memory) => addPending(memory, { id, at: timestamp(), text, target, reason })),
  );
}

/** A preference is personal, so its line must not reach the team's history. The candidate stays. */
async function withdrawPersonalLines(project: Project, settings: Settings): Promise<void> {
  const memory = loadContext(project).files.find(({ name }) => name === MEMORY);
  const listed = readPending(memory?.body ?? '', lessonId).map(({ id }) => id);
  const personal = loadLessons(project).filter(
    ({ id, kind, scope }) => listed.includes(id) && kind === 'preference' && scope === 'personal',
  );
  if (!memory || personal.length === 0) return;
  const change = { paths: [], incidental: [memory.path], message: 'Update the pending lessons\n', later: true };
  await commitChange(project, settings, change, () =>
    editTextFile(memory.path, (text) =>
      removePending(
        text,
        personal.map(({ id }) => id),
        lessonId,
      ),
    ),
  );
}

function askAgent(lesson: Lesson, replaced: Lesson[], opposed: ContextLine[]): string {
  const id = shellWord(lesson.id);
  const triggers = describeTriggers(lesson);
  const lines = [
    'clawlike noticed something the user said that may be worth remembering.',
    `Lesson: ${lessonLine(lesson)}`,
    `Their words: "${lesson.source.quote}"`,
    lesson.target && `It would be loaded with ${lesson.target} in every session.`,
    triggers && `It would also act as a guard: ${triggers}.`,
    ...replaced.map((old) => `It would replace: ${lessonLine(old, 200)} (${old.id})`),
    ...opposed.map(({ name, text }) => `It contradicts a line of ${name}, which accepting does not change: ${clip(text, 200)}`),
    'Settle it now with one command, then tell the user in a sentence what you did:',
    `  clawlike accept ${id}  (it is right, and will hold in later sessions)`,
    `  clawlike accept ${id} --text "…"  (it needs better words)`,
    `  clawlike reject ${id}  (it was about this task only, or is wrong)`,
    `If you cannot tell, ask the user. "clawlike edit ${id} --help" shows what else can change.`,
  ];
  return inertText(lines.filter(Boolean).join('\n'));
}
