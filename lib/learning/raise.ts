import { join } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { assertNoSymlink, createOnce } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { clip, count, oneLine, shellWord, timestamp } from '../base/text.ts';
import { editedBytes, readBytes } from '../base/text-file.ts';
import { MEMORY } from '../context/files.ts';
import { addPending } from '../context/pending.ts';
import { recordChange } from '../curation/record.ts';
import { CONFLICT } from '../curation/written-lines.ts';
import { describeTriggers } from '../guards/describe.ts';
import { HOOK_LOCK_WAIT_MS, lessonsLock } from '../lessons/folders.ts';
import { homeOfLesson } from '../lessons/home.ts';
import { type Lesson, lessonLine, usualScope } from '../lessons/lesson.ts';
import { lessonsMode } from '../lessons/mode.ts';
import { loadLessons } from '../lessons/store.ts';
import { listField } from '../markdown/frontmatter.ts';
import { inertText, withoutFences } from '../markdown/prose.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { claimRaise, listRaisable, standingCandidate } from './raise-queue.ts';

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
      const replaced = lessons.filter((other) => lesson.supersedes.includes(other.id));
      return askAgent(lesson, session, replaced);
    }
    return undefined;
  };
  return withLock(lessonsLock(project), raise, HOOK_LOCK_WAIT_MS);
}

/** Whether a reply waits for an answer. Another turn would bury its question. Options or a closing line may follow that. */
export function asksUser(reply: string): boolean {
  const paragraphs = withoutFences(reply)
    .trim()
    .split(/\n\s*\n/);
  const isOptions = (paragraph: string): boolean => /^\s*(?:[-*•|]|\d+[.)]|\**\(?[A-Za-z][.)]|\**Option\b)/.test(paragraph);
  const ending = paragraphs.slice(
    Math.max(
      0,
      paragraphs.findLastIndex((paragraph) => !isOptions(paragraph)),
    ),
  );
  return /[?？؟][)*_"'”]*(?:\s|$)|？/.test(ending.join('\n').replace(/`[^`]*`/g, ''));
}

/** What will be personal is never written where git could pick it up. */
async function writePendingLine(project: Project, settings: Settings, lesson: Lesson): Promise<void> {
  const path = join(project.context, MEMORY);
  const before = readBytes(path);
  const isOwn = homeOfLesson(project, lesson).root === project.root && !project.borrowed;
  if (!before || !isOwn || usualScope(lesson) !== 'team' || lessonsMode(project, settings) === 'side') return;
  assertNoSymlink(path);
  const { id, text, target, reason } = lesson;
  const after = editedBytes(before, (memory) => addPending(memory, { id, at: timestamp(), text, target, reason }));
  createOnce(storePath(project, 'proposed', id));
  await recordChange(project, {
    files: new Map(),
    pending: { files: new Map([[path, after]]), of: { verb: 'Propose', id } },
    message: '',
  });
}

/** The host shows this to the user too, so it is two lines. The notice that follows an `accept` is the one report of it. */
function askAgent(lesson: Lesson, session: string, replaced: Lesson[]): string {
  const id = shellWord(lesson.id);
  const triggers = describeTriggers(lesson);
  const where = (lesson.memory ?? '.') === '.' ? '' : ` for ${oneLine(lesson.memory ?? '')}/`;
  const notes = [
    usualScope(lesson) === 'team' ? `It would be a team lesson${where}.` : 'It would be a personal lesson.',
    lesson.source.session !== session && lesson.source.quote && `Said earlier: "${clip(oneLine(lesson.source.quote), 120)}"`,
    triggers && `Guard: ${triggers}.`,
    ...replaced.map((old) => `It would replace: ${lessonLine(old, 80)}`),
    lesson.source.occasions && `It was asked for in ${count(listField(lesson.source.occasions).length, 'session')}.`,
    lesson.reason?.startsWith(CONFLICT) && `I${lesson.reason.slice(1)}`,
  ];
  return inertText(
    `Lesson: ${lessonLine(lesson)} [${notes.filter(Boolean).join(' ')}]\n` +
      `Run clawlike accept ${id} if it will hold in later sessions, or else clawlike reject ${id}. No need to ask or report.`,
  );
}
