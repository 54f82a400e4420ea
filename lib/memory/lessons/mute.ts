import { parseDuration } from '../../base/dates.ts';
import { failure, usageError } from '../../base/errors.ts';
import { writeState } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { clip, oneLine, shellWord, timestamp, unique } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { narrowingHint } from '../../guards/describe.ts';
import { findLesson } from '../../lessons/find.ts';
import { isGuard, type Lesson } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';
import type { Mute } from '../../recall/mutes.ts';
import {
  describeMute,
  isInForce,
  listMutes,
  mutesSinceDecision,
  OFTEN_MUTED,
  readMuteCounts,
  readMuteRecords,
  removeMutes,
  writeMute,
} from '../../recall/mutes.ts';
import type { Memory } from '../open.ts';
import { write } from '../write.ts';
import { guessSession } from './guess-session.ts';
import { readLessons } from './read.ts';

export interface MuteChange extends Pick<Lesson, 'id' | 'text'> {
  changed: boolean;
  /** The mute that was made. */
  muted?: Mute;
  /** It was for one call, and that is the call which made it. */
  usedUp: boolean;
  /** How often the lesson has been muted in this clone. */
  timesMuted: number;
  /** Its guard keeps being muted, so it may be too wide. */
  isOften?: boolean;
}

const LONGEST_MS = 366 * DAY;

/** Switches lessons off in this clone. `span` is `once`, `session` or a duration; with none, it holds until they are unmuted. */
export function muteLessons(memory: Memory, ids: string[], span: string | undefined, dryRun: boolean): Promise<MuteChange[]> {
  const { project, actor } = memory;
  const lessons = readLessons(memory);
  const planned = unique(ids.map((typed) => findLesson(lessons, typed))).map((lesson) => ({
    lesson,
    mute: planMute(memory, lesson, span?.trim().toLowerCase()),
  }));

  const apply = (): MuteChange[] => {
    const [records, counts] = [readMuteRecords(project), readMuteCounts(project)];
    const changes = planned.map(({ lesson, mute }): MuteChange => {
      const { id, text } = lesson;
      const own = records.filter((record) => record.lesson === id);
      // Some clients do not tell a command its session.
      const isThisCalls = ({ spent, session }: Mute): boolean => spent === true && session === (actor.session?.id ?? session);
      const usedUp = mute.span === 'once' && actor.by === 'agent' && own.some(isThisCalls);
      const changed = usedUp || !own.some((other) => JSON.stringify(other) === JSON.stringify(mute));
      counts.set(id, (counts.get(id) ?? 0) + Number(changed && !dryRun));
      if (changed && !dryRun) replace(project, mute, usedUp, isThisCalls);
      const isOften = changed && isGuard(lesson) && mutesSinceDecision(project)(id) + 1 >= OFTEN_MUTED;
      return { id, text, changed, muted: mute, usedUp, timesMuted: counts.get(id) ?? 0, isOften };
    });
    if (!dryRun) writeState(storePath(project, 'mute-counts.json'), [...counts]);
    return changes;
  };
  return change(memory, apply, dryRun);
}

/** Ends every mute of these lessons, whichever session it is for. */
export function unmuteLessons(memory: Memory, ids: string[], dryRun: boolean): Promise<MuteChange[]> {
  const { project } = memory;
  const all = readLessons(memory);
  const lessons = unique(ids.map((typed) => findLesson(all, typed)));
  const apply = (): MuteChange[] => {
    const [mutes, counts] = [listMutes(project), readMuteCounts(project)];
    if (!dryRun) removeMutes(project, (mute) => lessons.some(({ id }) => id === mute.lesson));
    return lessons.map(({ id, text }) => {
      const changed = mutes.some(({ lesson }) => lesson === id);
      return { id, text, changed, usedUp: false, timesMuted: counts.get(id) ?? 0 };
    });
  };
  return change(memory, apply, dryRun);
}

/** Both in the command's output and in the notice that the user gets of an agent's. */
export function describeMuteChange(
  { id, text, changed, muted, usedUp, timesMuted, isOften }: MuteChange,
  dryRun: boolean,
): string {
  const lesson = `${clip(oneLine(text), 300)} (${id})`;
  if (!muted) return `${!changed ? 'Was not muted' : dryRun ? 'Would unmute' : 'Unmuted'}: ${lesson}`;
  const verb = !changed ? 'Already muted' : dryRun ? 'Would mute' : 'Muted';
  const often = isOften && !dryRun ? ` That makes ${timesMuted} times. ${narrowingHint(id)}` : '';
  if (usedUp) return `${verb} for this call alone: ${lesson}${often}`;
  return `${verb} ${describeMute(muted)}: ${lesson}${often}${changed && !dryRun ? ` Undo: clawlike unmute ${shellWord(id)}` : ''}`;
}

function change(memory: Memory, apply: () => MuteChange[], dryRun: boolean): Promise<MuteChange[]> {
  return write(memory, {
    apply: async () => (dryRun ? apply() : withLock(storePath(memory.project, 'locks', 'mutes'), apply)),
    changed: (changes) => !dryRun && changes.some(({ changed }) => changed),
    notice: (changes) => changes.flatMap((one) => (one.changed ? describeMuteChange(one, false) : [])).join(' '),
  });
}

/** A new mute takes the place of the lesson's earlier ones, except those of other sessions. */
function replace(project: Project, mute: Mute, usedUp: boolean, isThisCalls: (record: Mute) => boolean): void {
  const isReplaced = (old: Mute): boolean =>
    old.spent ? isThisCalls(old) : (old.session ?? mute.session) === mute.session && (!usedUp || old.span === 'once');
  removeMutes(project, (old) => (old.lesson === mute.lesson && isReplaced(old)) || (!old.spent && !isInForce(old)));
  if (!usedUp) writeMute(project, mute);
}

function planMute(memory: Memory, lesson: Lesson, span: string | undefined): Mute {
  const { id, status } = lesson;
  if (status !== 'active') {
    const way = status === 'candidate' ? `is a candidate; "clawlike reject ${shellWord(id)}" drops it` : `is ${status} already`;
    throw failure(`Only an active lesson can be muted, and ${id} ${way}.`, 'refused');
  }
  const session = memory.actor.session?.id;
  if (span === undefined) return { lesson: id, span: 'indefinite' };
  if (span === 'session') return { lesson: id, span, session: session ?? guessSession(memory, id) };
  if (span === 'once') {
    if (!isGuard(lesson)) throw usageError(`${id} has no guard, so no call would use it up. Try --for session, or --for 2h.`);
    return { lesson: id, span, session };
  }
  const length = parseDuration(span) ?? 0;
  if (length < 1_000 || length > LONGEST_MS) {
    throw usageError(
      `--for takes once, session, or a duration of up to a year such as 30m, 2h or 3d, and not "${clip(oneLine(span), 40)}". Leave it out to mute until "clawlike unmute".`,
    );
  }
  return { lesson: id, span: 'timed', until: timestamp(Date.now() + length + 999) };
}
